/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "catalogue/store.h"

#include <string.h>

#include "history/sql.h"

/* Times are seconds since the epoch. An id is never used twice. */
static const lb_store_kind_t kind = {
	.noun = "catalogue",
	.application_id = 1279411009, /* "LBCA" */
	.version = 1,
	.schema =
		"CREATE TABLE state (revision INTEGER);"
		"INSERT INTO state VALUES (random());"
		"CREATE TABLE grants (role TEXT, is_group INTEGER, id INTEGER,"
		" name TEXT, PRIMARY KEY (role, is_group, id));"
		/* description is JSON, from catalogue/description.h. */
		"CREATE TABLE apps (id INTEGER PRIMARY KEY AUTOINCREMENT,"
		" name TEXT, version TEXT, description TEXT, uid INTEGER,"
		" publisher TEXT, published_sec INTEGER,"
		" retired INTEGER DEFAULT 0, UNIQUE (name, version));"
		"CREATE TABLE deployments (id INTEGER PRIMARY KEY "
		"AUTOINCREMENT,"
		" app INTEGER, uid INTEGER, deployer TEXT, path TEXT,"
		" probe TEXT, own_build INTEGER, everywhere INTEGER);"
		/* state is unprobed, healthy, failing or retired. */
		"CREATE TABLE places (node TEXT, app INTEGER, deployment "
		"INTEGER,"
		" state TEXT DEFAULT 'unprobed', cause TEXT,"
		" failures INTEGER DEFAULT 0, retry_sec REAL DEFAULT 0,"
		" PRIMARY KEY (node, app)) WITHOUT ROWID;"
		"CREATE INDEX places_by_deployment ON places (deployment);"
		/* The cluster's nodes, and when their probers last asked. */
		"CREATE TABLE nodes (name TEXT PRIMARY KEY, heard_sec REAL,"
		" silent INTEGER DEFAULT 0) WITHOUT ROWID;"};

lb_store_t *lb_catalogue_open(const char *path, bool create, lb_error_t *err)
{
	return lb_sql_open(&kind, path, create, err);
}

void lb_catalogue_touch(lb_store_t *store)
{
	/* No count, which could repeat after a restore. */
	lb_sql_do(store, "UPDATE state SET revision = random()", NULL);
}

int lb_catalogue_revision(lb_store_t *store, int64_t *revision, lb_error_t *err)
{
	*revision = lb_sql_whole(store, "SELECT revision FROM state", NULL);
	return lb_sql_end(store, err);
}

int lb_catalogue_check(lb_store_t *store, int64_t *versions, lb_error_t *err)
{
	sqlite3_stmt *row =
		lb_sql_query(store, "PRAGMA integrity_check(1)", NULL);

	if (lb_sql_next(store, row) && strcmp(lb_sql_text(row, 0), "ok") != 0)
		store->failed = lb_fail(&store->fault, "it is damaged: %s",
					lb_sql_text(row, 0));
	*versions = lb_sql_whole(store, "SELECT count(*) FROM apps", NULL);
	return lb_sql_end(store, err);
}

int lb_catalogue_forget_health(lb_store_t *store, lb_error_t *err)
{
	lb_sql_begin(store, 0);
	lb_sql_do(store,
		  "UPDATE places SET state = 'unprobed', cause = NULL,"
		  " failures = 0, retry_sec = 0 WHERE state != 'retired'",
		  NULL);
	lb_catalogue_touch(store);
	return lb_sql_end(store, err);
}

int lb_catalogue_copy(lb_store_t *from, lb_store_t *to, lb_error_t *err)
{
	sqlite3_backup *copy =
		sqlite3_backup_init(to->db, "main", from->db, "main");
	int rc = copy ? sqlite3_backup_step(copy, -1) : sqlite3_errcode(to->db);

	sqlite3_backup_finish(copy);
	if (rc != SQLITE_DONE)
		return lb_fail(err, "cannot copy %s to %s: %s", from->path,
			       to->path, sqlite3_errstr(rc));
	return 0;
}
