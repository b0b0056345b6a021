/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The history's tables. */

#include <stdio.h>

#include "history/sql.h"

#define APPLICATION_ID 1279412303 /* "LBHO" */
#define FORMAT_VERSION 1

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

lb_store_t *lb_store_open(const char *path, bool create, lb_error_t *err)
{
	static const lb_store_kind_t kind = {"history", APPLICATION_ID,
					     FORMAT_VERSION, schema};

	return lb_sql_open(&kind, path, create, err);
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
