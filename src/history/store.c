/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opens the database, and gives a new one its tables. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "history/sql.h"

#define APPLICATION_ID 1279412303 /* "LBHO" */
#define FORMAT_VERSION 1
#define WAIT_MS 30000

#define QUOTED(number) #number
#define SET(pragma, number) "PRAGMA " #pragma " = " QUOTED(number)

/* Times are seconds since the epoch, and NULL is a figure that is not known. */
static const char schema[] =
	"CREATE TABLE state (read_from INTEGER, read_until INTEGER,"
	" most_runs INTEGER, fleet_key INTEGER);"
	"INSERT INTO state VALUES (0, 0, 1000000, 0);"
	"CREATE TABLE users (id INTEGER PRIMARY KEY AUTOINCREMENT,"
	" name TEXT NOT NULL UNIQUE, uid INTEGER UNIQUE,"
	" run_count INTEGER DEFAULT 0, revision INTEGER DEFAULT 0);"
	"CREATE TABLE nodes (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
	" in_fleet INTEGER DEFAULT 0, speed REAL DEFAULT 1,"
	" speed_given INTEGER DEFAULT 0, cpus INTEGER DEFAULT 0,"
	" memory_mb REAL DEFAULT 0, bandwidth_bps REAL DEFAULT 0);"
	"CREATE TABLE diaries (node INTEGER PRIMARY KEY, last_hour INTEGER,"
	" percents BLOB);"
	"CREATE TABLE runs (job INTEGER NOT NULL, task INTEGER NOT NULL,"
	" start_sec INTEGER NOT NULL, user INTEGER NOT NULL,"
	" name TEXT NOT NULL, app TEXT NOT NULL, node INTEGER NOT NULL,"
	" outcome INTEGER, submit_sec REAL, end_sec REAL, elapsed_sec REAL,"
	" limit_sec REAL, cpus INTEGER, node_count INTEGER, memory_mb REAL,"
	" cpu_sec REAL, peak_mb REAL, net_bytes REAL, file_bytes REAL,"
	" disk_bytes REAL, base_speed REAL, disturbed INTEGER, by_work INTEGER,"
	" resumed INTEGER, UNIQUE (job, task, start_sec));"
	"CREATE INDEX runs_by_end ON runs (end_sec);"
	"CREATE INDEX runs_by_user ON runs (user, end_sec);"
	/* What has been forgotten. 0 and '' stand for any. */
	"CREATE TABLE marks (id INTEGER PRIMARY KEY AUTOINCREMENT,"
	" user INTEGER, name TEXT, node INTEGER, until_sec REAL,"
	" UNIQUE (user, node, name));"
	"CREATE TRIGGER run_added AFTER INSERT ON runs BEGIN UPDATE users SET"
	" run_count = run_count + 1, revision = revision + 1"
	" WHERE id = new.user; END;"
	"CREATE TRIGGER run_removed AFTER DELETE ON runs BEGIN UPDATE users SET"
	" run_count = run_count - 1, revision = revision + 1"
	" WHERE id = old.user; END;"
	"CREATE TRIGGER run_changed AFTER UPDATE ON runs BEGIN UPDATE users SET"
	" revision = revision + 1 WHERE id = new.user; END;";

lb_path_t lb_store_path(const lb_config_t *config, const char *state_dir)
{
	lb_path_t path = {""};

	if (*config->history_file)
		snprintf(path.text, sizeof(path.text), "%s",
			 config->history_file);
	else
		snprintf(path.text, sizeof(path.text), "%s/lbhoa.db",
			 state_dir);
	return path;
}

static bool _is_blank(lb_store_t *store)
{
	return !lb_sql_whole(store, "SELECT count(*) FROM sqlite_master",
			     NULL) &&
	       !lb_sql_whole(store, "PRAGMA application_id", NULL);
}

static int _create(lb_store_t *store, lb_error_t *err)
{
	lb_sql_do(store, "PRAGMA auto_vacuum = FULL", NULL);
	lb_sql_begin(store, sizeof(schema));
	/* Another process may have been quicker. */
	if (!_is_blank(store) || store->failed)
		return lb_sql_end(store, err);
	if (sqlite3_exec(store->db, schema, NULL, NULL, NULL))
		store->failed =
			lb_fail(&store->fault, "%s", sqlite3_errmsg(store->db));
	lb_sql_do(store, SET(application_id, APPLICATION_ID), NULL);
	lb_sql_do(store, SET(user_version, FORMAT_VERSION), NULL);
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
	if (application != APPLICATION_ID)
		return lb_fail(err, "%s is not a history of lbhoa",
			       store->path);
	if (version != FORMAT_VERSION)
		return lb_fail(
			err,
			"%s has format %lld, and this version knows only "
			"%d: upgrade lbhoa, or name another file",
			store->path, (long long) version, FORMAT_VERSION);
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

lb_store_t *lb_store_open(const char *path, bool create, lb_error_t *err)
{
	char *found = _find(path, create, err);
	lb_store_t *store = found ? calloc(1, sizeof(*store)) : NULL;

	if (!store) {
		free(found);
		return NULL;
	}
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

int lb_store_state(lb_store_t *store, lb_store_state_t *state, lb_error_t *err)
{
	sqlite3_stmt *row =
		lb_sql_query(store,
			     "SELECT read_from, read_until, most_runs,"
			     " (SELECT sum(run_count) FROM users) FROM state",
			     NULL);

	*state = (lb_store_state_t){0};
	if (lb_sql_next(store, row)) {
		state->read.from_sec = sqlite3_column_int64(row, 0);
		state->read.until_sec = sqlite3_column_int64(row, 1);
		state->most_runs = (uint64_t) sqlite3_column_int64(row, 2);
		state->run_count = (uint64_t) sqlite3_column_int64(row, 3);
		state->full =
			state->run_count >= lb_trimmed_count(state->most_runs);
	}
	return lb_sql_end(store, err);
}
