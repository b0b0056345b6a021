/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds runs, each once, and keeps their number within the limit. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "history/sql.h"

/* With its indexes and the journal. */
#define RUN_BYTES 600
#define LEAST_BYTES 65536

int64_t lb_sql_user(lb_store_t *store, const char *name, uid_t uid)
{
	int64_t id = lb_sql_whole(store, "SELECT id FROM users WHERE name = ?",
				  WITH(TEXT(name)));

	if (!id && uid == LB_NO_UID)
		uid = lb_uid_of(name);
	/* One user may come under a name and under a number. */
	if (!id)
		id = lb_sql_whole(store, "SELECT id FROM users WHERE uid = ?",
				  WITH(WHOLE(uid)));
	if (!id) {
		lb_sql_do(store, "INSERT INTO users (name) VALUES (?)",
			  WITH(TEXT(name)));
		id = sqlite3_last_insert_rowid(store->db);
	}
	if (uid != LB_NO_UID)
		lb_sql_do(store,
			  "UPDATE OR IGNORE users SET uid = ?1,"
			  " revision = revision + 1"
			  " WHERE id = ?2 AND uid IS NOT ?1",
			  WITH(WHOLE(uid), WHOLE(id)));
	return id;
}

int64_t lb_sql_node(lb_store_t *store, const char *name)
{
	int64_t id = lb_sql_whole(store, "SELECT id FROM nodes WHERE name = ?",
				  WITH(TEXT(name)));

	if (id || !*name)
		return id;
	lb_sql_do(store, "INSERT INTO nodes (name) VALUES (?)",
		  WITH(TEXT(name)));
	return sqlite3_last_insert_rowid(store->db);
}

/* A step's figures can reach accounting after its job's end. */
static bool _complete(lb_store_t *store, const lb_run_t *run, int64_t row)
{
	return lb_sql_do(
		store,
		"UPDATE runs SET"
		" cpu_sec = coalesce(max(cpu_sec, ?1), cpu_sec, ?1),"
		" peak_mb = coalesce(max(peak_mb, ?2), peak_mb, ?2),"
		" net_bytes = coalesce(max(net_bytes, ?3), net_bytes, ?3),"
		" file_bytes = coalesce(max(file_bytes, ?4), file_bytes, ?4),"
		" disk_bytes = coalesce(max(disk_bytes, ?5), disk_bytes, ?5)"
		" WHERE rowid = ?6 AND (?1 > ifnull(cpu_sec, -1)"
		" OR ?2 > ifnull(peak_mb, -1) OR ?3 > ifnull(net_bytes, -1)"
		" OR ?4 > ifnull(file_bytes, -1) OR ?5 > ifnull(disk_bytes, "
		"-1))",
		WITH(REAL(run->cpu_sec), REAL(run->peak_mb),
		     REAL(run->net_bytes), REAL(run->file_bytes),
		     REAL(run->disk_bytes), WHOLE(row)));
}

static void _insert(lb_store_t *store, const lb_entry_t *entry, int64_t user,
		    int64_t node, bool resumed)
{
	const lb_run_t *run = &entry->run;

	lb_sql_do(store,
		  "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
		  " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		  WITH(WHOLE(run->id), WHOLE(run->index), WHOLE(run->start_sec),
		       WHOLE(user), TEXT(entry->name), TEXT(entry->app.text),
		       WHOLE(node), WHOLE(run->outcome), REAL(run->submit_sec),
		       REAL(run->end_sec), REAL(run->elapsed_sec),
		       REAL(run->limit_sec), WHOLE(run->cpus),
		       WHOLE(run->node_count), REAL(run->memory_mb),
		       REAL(run->cpu_sec), REAL(run->peak_mb),
		       REAL(run->net_bytes), REAL(run->file_bytes),
		       REAL(run->disk_bytes), REAL(entry->base_speed),
		       WHOLE(entry->disturbed), WHOLE(entry->by_work),
		       WHOLE(resumed)));
}

/*
 * Attempts come in any order. One that completed left nothing to resume: a cron
 * job keeps its id for ever.
 */
static void _add_attempt(lb_store_t *store, const lb_entry_t *entry,
			 int64_t user, int64_t node, lb_additions_t *sum)
{
	const lb_run_t *run = &entry->run;
	const lb_sql_value_t *job = WITH(
		WHOLE(run->id), WHOLE(run->index), WHOLE(run->start_sec),
		WHOLE(user), TEXT(entry->name), WHOLE(LB_MOST_REQUEUE_SEC));
	sqlite3_stmt *before = lb_sql_query(
		store,
		"SELECT rowid, start_sec = ?3, outcome AND user = ?4"
		" AND name = ?5 AND end_sec > ?3 - ?6 FROM runs"
		" WHERE job = ?1 AND task = ?2 AND start_sec <= ?3"
		" ORDER BY start_sec DESC LIMIT 1",
		job);
	bool found = lb_sql_next(store, before);
	int64_t same = found && sqlite3_column_int(before, 1)
			       ? sqlite3_column_int64(before, 0)
			       : 0;
	bool resumed = found && sqlite3_column_int(before, 2);

	sqlite3_reset(before);
	if (same) {
		sum->known++;
		sum->completed += _complete(store, run, same);
		return;
	}
	_insert(store, entry, user, node, resumed);
	sum->added++;
	if (run->outcome != LB_RUN_COMPLETED)
		lb_sql_do(
			store,
			"UPDATE runs SET resumed = 1 WHERE rowid ="
			" (SELECT rowid FROM runs WHERE job = ?1 AND task = ?2"
			" AND start_sec > ?3 ORDER BY start_sec LIMIT 1)"
			" AND user = ?4 AND name = ?5 AND start_sec < ?3 + ?6",
			job);
}

static bool _is_forgotten(lb_store_t *store, const lb_entry_t *entry,
			  int64_t user, int64_t node)
{
	return lb_sql_whole(store,
			    "SELECT 1 FROM marks WHERE user IN (0, ?)"
			    " AND node IN (0, ?) AND name IN ('', ?)"
			    " AND until_sec >= ?",
			    WITH(WHOLE(user), WHOLE(node), TEXT(entry->name),
				 REAL(entry->run.end_sec)));
}

typedef struct {
	int64_t user;
	uint64_t count;
} holding_t;

/* Each user may keep an equal share, and what one leaves goes to the rest. */
uint64_t lb_sql_trim(lb_store_t *store)
{
	uint64_t room = (uint64_t) lb_sql_whole(
		store,
		"SELECT most_runs FROM state"
		" WHERE most_runs < (SELECT sum(run_count) FROM users)",
		NULL);
	lb_vector_t holdings = {0};
	uint64_t removed = 0;
	holding_t *holding;
	sqlite3_stmt *row;

	if (!room)
		return 0;
	room = lb_trimmed_count(room);
	row = lb_sql_query(store,
			   "SELECT id, run_count FROM users WHERE run_count"
			   " ORDER BY run_count, id",
			   NULL);
	while (lb_sql_next(store, row) &&
	       (holding = lb_sql_grow(store, &holdings, sizeof(*holding))))
		*holding = (holding_t){sqlite3_column_int64(row, 0),
				       (uint64_t) sqlite3_column_int64(row, 1)};
	holding = holdings.items;
	for (size_t left = holdings.count; left; left--, holding++) {
		uint64_t share = room / left;

		if (holding->count > share)
			removed += lb_sql_do(
				store,
				"DELETE FROM runs WHERE rowid IN (SELECT rowid"
				" FROM runs WHERE user = ? ORDER BY end_sec"
				" LIMIT ?)",
				WITH(WHOLE(holding->user),
				     WHOLE(holding->count - share)));
		room -= holding->count > share ? share : holding->count;
	}
	free(holdings.items);
	return removed;
}

int lb_store_add(lb_store_t *store, const lb_entry_t *entries, size_t count,
		 const lb_cursor_span_t *read, lb_additions_t *sum,
		 lb_error_t *err)
{
	lb_additions_t more = *sum;
	int64_t user = 0;

	lb_sql_begin(store, LEAST_BYTES + count * RUN_BYTES);
	for (size_t e = 0; e < count && !store->failed; e++) {
		const lb_entry_t *entry = &entries[e];
		int64_t node = lb_sql_node(store, entry->node.text);

		if (!e || strcmp(entry->user.text, entry[-1].user.text) != 0)
			user = lb_sql_user(store, entry->user.text, entry->uid);
		if (!read || !_is_forgotten(store, entry, user, node))
			_add_attempt(store, entry, user, node, &more);
	}
	more.trimmed += lb_sql_trim(store);
	if (read)
		lb_sql_do(store,
			  "UPDATE state SET read_from = ?, read_until = ?",
			  WITH(WHOLE(read->from_sec), WHOLE(read->until_sec)));
	if (lb_sql_end(store, err))
		return -1;
	*sum = more;
	return 0;
}
