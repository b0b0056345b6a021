/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the store holds beside runs: the limit, uids, nodes and their diaries.
 */

#include <stdlib.h>
#include <string.h>

#include "history/sql.h"

#define NODE_BYTES 200
#define LEAST_BYTES 65536

int lb_store_set_limit(lb_store_t *store, uint32_t most_runs, lb_error_t *err)
{
	if (most_runs && lb_sql_whole(store, "SELECT most_runs FROM state",
				      NULL) != most_runs) {
		lb_sql_begin(store, 0);
		lb_sql_do(store, "UPDATE state SET most_runs = ?",
			  WITH(WHOLE(most_runs)));
		lb_sql_trim(store);
	}
	return lb_sql_end(store, err);
}

int lb_store_set_fleet(lb_store_t *store, const lb_machines_t *fleet,
		       lb_error_t *err)
{
	int64_t key = (int64_t) lb_machines_key(fleet);

	if (lb_sql_whole(store, "SELECT fleet_key FROM state", NULL) == key)
		return lb_sql_end(store, err);
	lb_sql_begin(store, LEAST_BYTES + (uint64_t) fleet->count * NODE_BYTES);
	lb_sql_do(store, "UPDATE state SET fleet_key = ?", WITH(WHOLE(key)));
	lb_sql_do(store, "UPDATE nodes SET in_fleet = 0", NULL);
	for (uint32_t n = 0; n < fleet->count; n++) {
		const lb_machine_t *machine = lb_machines_at(fleet, n);
		int64_t node = lb_sql_node(store, lb_machines_name(fleet, n));

		lb_sql_do(store,
			  "UPDATE nodes SET in_fleet = 1, speed = ?,"
			  " speed_given = ?, cpus = ?, memory_mb = ?,"
			  " bandwidth_bps = ? WHERE id = ?",
			  WITH(REAL(machine->speed),
			       WHOLE(machine->speed_given),
			       WHOLE(machine->cpus), REAL(machine->memory_mb),
			       REAL(machine->bandwidth_bps), WHOLE(node)));
	}
	return lb_sql_end(store, err);
}

int lb_store_fleet(lb_store_t *store, lb_machines_t *empty, lb_error_t *err)
{
	sqlite3_stmt *row = lb_sql_query(
		store,
		"SELECT name, speed, speed_given, cpus, memory_mb,"
		" bandwidth_bps FROM nodes WHERE speed > 0 AND (in_fleet"
		" OR (SELECT fleet_key = 0 FROM state)) ORDER BY name",
		NULL);

	while (lb_sql_next(store, row)) {
		lb_machine_t machine = {sqlite3_column_double(row, 1),
					sqlite3_column_int(row, 2),
					(uint32_t) sqlite3_column_int(row, 3),
					sqlite3_column_double(row, 4),
					sqlite3_column_double(row, 5)};

		store->failed = lb_machines_add(empty, lb_sql_text(row, 0),
						&machine, &store->fault);
	}
	return lb_sql_end(store, err);
}

int lb_store_find_uids(lb_store_t *store, lb_error_t *err)
{
	lb_vector_t users = {0};
	int rc = lb_store_users(store, &users, err);

	for (size_t u = 0; u < users.count && !rc; u++) {
		const lb_user_t *user = (const lb_user_t *) users.items + u;
		uid_t uid;

		if (user->uid != LB_NO_UID ||
		    (uid = lb_uid_of(user->name.text)) == LB_NO_UID)
			continue;
		lb_sql_user(store, user->name.text, uid);
		rc = lb_sql_end(store, err);
	}
	free(users.items);
	return rc;
}

int lb_store_save_diaries(lb_store_t *store, const lb_named_diary_t *diaries,
			  size_t count, lb_error_t *err)
{
	lb_sql_begin(store, LEAST_BYTES + 2 * count * sizeof(*diaries));
	for (size_t d = 0; d < count; d++) {
		const lb_diary_t *diary = &diaries[d].diary;
		int64_t node = lb_sql_node(store, diaries[d].node.text);

		/* A backup controller's lbhoad may know less. */
		lb_sql_do(
			store,
			"INSERT OR REPLACE INTO diaries SELECT ?1, ?2, ?3"
			" WHERE NOT EXISTS (SELECT 1 FROM diaries"
			" WHERE node = ?1 AND last_hour - ?2 BETWEEN 1 AND ?4)",
			WITH(WHOLE(node), WHOLE(diary->last_hour),
			     BLOB(diary->percents), WHOLE(LB_DIARY_HOURS)));
	}
	return lb_sql_end(store, err);
}

int lb_store_diaries(lb_store_t *store, lb_vector_t *diaries, lb_error_t *err)
{
	sqlite3_stmt *row = lb_sql_query(
		store,
		"SELECT name, last_hour, percents FROM diaries"
		" JOIN nodes ON id = node WHERE last_hour > 0 ORDER BY name",
		NULL);

	while (lb_sql_next(store, row)) {
		const void *percents = sqlite3_column_blob(row, 2);
		lb_named_diary_t *named;

		if (sqlite3_column_bytes(row, 2) != LB_DIARY_HOURS ||
		    !(named = lb_sql_grow(store, diaries, sizeof(*named))))
			continue;
		named->node = lb_sql_word(row, 0);
		named->diary.last_hour = sqlite3_column_int64(row, 1);
		memcpy(named->diary.percents, percents, LB_DIARY_HOURS);
	}
	return lb_sql_end(store, err);
}
