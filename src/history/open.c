/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opens a database, and gives a new one its tables. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "history/sql.h"

#define WAIT_MS 30000

static bool _is_blank(lb_store_t *store)
{
	return !lb_sql_whole(store, "SELECT count(*) FROM sqlite_master",
			     NULL) &&
	       !lb_sql_whole(store, "PRAGMA application_id", NULL);
}

static int _create(lb_store_t *store, lb_error_t *err)
{
	char marks[96];

	snprintf(marks, sizeof(marks),
		 "PRAGMA application_id = %d; PRAGMA user_version = %d",
		 store->kind->application_id, store->kind->version);
	lb_sql_do(store, "PRAGMA auto_vacuum = FULL", NULL);
	lb_sql_begin(store, strlen(store->kind->schema));
	/* Another process may have been quicker. */
	if (!_is_blank(store) || store->failed)
		return lb_sql_end(store, err);
	if (sqlite3_exec(store->db, store->kind->schema, NULL, NULL, NULL) ||
	    sqlite3_exec(store->db, marks, NULL, NULL, NULL))
		store->failed =
			lb_fail(&store->fault, "%s", sqlite3_errmsg(store->db));
	return lb_sql_end(store, err);
}

static int _prepare(lb_store_t *store, bool create, lb_error_t *err)
{
	int64_t application, version;

	sqlite3_busy_timeout(store->db, WAIT_MS);
	if (create && _is_blank(store) && _create(store, err))
		return -1;
	application = lb_sql_whole(store, "PRAGMA application_id", NULL);
	version = lb_sql_whole(store, "PRAGMA user_version", NULL);
	/* The journal stays SQLite's default, as WAL does not work on NFS. */
	lb_sql_do(store, "PRAGMA secure_delete = ON", NULL);
	lb_sql_do(store, "PRAGMA temp_store = MEMORY", NULL);
	lb_sql_do(store, "PRAGMA cache_size = -32768", NULL);
	if (lb_sql_end(store, err))
		return -1;
	if (application != store->kind->application_id)
		return lb_fail(err, "%s is not a %s of lbhoa", store->path,
			       store->kind->noun);
	if (version != store->kind->version)
		return lb_fail(
			err,
			"%s has format %lld, and this version knows only "
			"%d: upgrade lbhoa, or name another file",
			store->path, (long long) version, store->kind->version);
	return 0;
}

/*
 * Opens no descriptor: closing one would drop the locks that other threads hold
 * on the file. The path is absolute, so that SQLite reads nothing into it.
 */
static char *_find(const char *path, bool create, lb_error_t *err)
{
	struct stat status;

	if ((create && stat(path, &status) && mknod(path, S_IFREG | 0600, 0) &&
	     errno != EEXIST) ||
	    stat(path, &status)) {
		lb_fail(err, "cannot open %s: %m", path);
		return NULL;
	}
	if (!S_ISREG(status.st_mode)) {
		lb_fail(err, "%s is not a file", path);
		return NULL;
	}
	lb_fail(err, "out of memory");
	return realpath(path, NULL);
}

lb_store_t *lb_sql_open(const lb_store_kind_t *kind, const char *path,
			bool create, lb_error_t *err)
{
	char *found = _find(path, create, err);
	lb_store_t *store = found ? calloc(1, sizeof(*store)) : NULL;

	if (!store) {
		free(found);
		return NULL;
	}
	store->kind = kind;
	store->path = found;
	if (sqlite3_open_v2(found, &store->db,
			    SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL))
		lb_fail(err, "cannot open %s: %s", path,
			strerror(sqlite3_system_errno(store->db)));
	else if (!_prepare(store, create, err))
		return store;
	lb_store_close(store);
	return NULL;
}

void lb_store_close(lb_store_t *store)
{
	if (!store)
		return;
	for (size_t c = 0; c < LB_SQL_CACHE; c++)
		sqlite3_finalize(store->cache[c].statement);
	sqlite3_close(store->db);
	free(store->path);
	free(store);
}
