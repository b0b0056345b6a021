/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Removes runs and weeks. A mark stays behind, or the next reading of slurmdbd
 * would bring the latest runs back.
 */

#include <math.h>

#include "formats/config/hostlist.h"
#include "history/sql.h"

/* Bounds the journal, and the time for which others wait. */
#define STEP_ROWS 10000
#define MOST_NODES 100000
/* A user's names are not marked one by one beyond this. */
#define MOST_NAME_MARKS 10000

typedef struct {
	lb_store_t *store;
	int64_t user;
	const char *name;
	double now_sec;
	size_t node_count;
} marker_t;

static void _mark(const marker_t *marker, int64_t node)
{
	lb_sql_do(marker->store,
		  "INSERT OR REPLACE INTO marks (user, name, node, until_sec)"
		  " VALUES (?, ?, ?, ?)",
		  WITH(WHOLE(marker->user), TEXT(marker->name), WHOLE(node),
		       REAL(marker->now_sec)));
	if (!marker->user && !*marker->name)
		lb_sql_do(marker->store,
			  "DELETE FROM diaries WHERE ? IN (0, node)",
			  WITH(WHOLE(node)));
}

static int _mark_node(const char *name, void *arg, lb_error_t *err)
{
	marker_t *marker = arg;
	int64_t node = lb_sql_whole(marker->store,
				    "SELECT id FROM nodes WHERE name = ?",
				    WITH(TEXT(name)));

	if (marker->store->failed)
		return -1;
	if (!node)
		return lb_fail(err, "it has no node '%s'", name);
	if (++marker->node_count > MOST_NODES)
		return lb_fail(err, "more than the limit of %d nodes",
			       MOST_NODES);
	_mark(marker, node);
	return 0;
}

/* Returns the last mark before the new ones. */
static int64_t _mark_all(marker_t *marker, const lb_selection_t *selection)
{
	lb_store_t *store = marker->store;
	int64_t before = lb_sql_whole(store, "SELECT max(id) FROM marks", NULL);

	if (*selection->user.text)
		marker->user = lb_sql_user(store, selection->user.text,
					   selection->uid);
	lb_sql_do(store,
		  "DELETE FROM marks WHERE id IN (SELECT id FROM marks"
		  " WHERE user = ? AND name != '' ORDER BY id DESC"
		  " LIMIT -1 OFFSET ?)",
		  WITH(WHOLE(marker->user), WHOLE(MOST_NAME_MARKS)));
	if (!*selection->nodes)
		_mark(marker, 0);
	else if (lb_hostlist_each(selection->nodes, _mark_node, marker,
				  &store->fault))
		store->failed = true;
	return before;
}

int lb_store_forget(lb_store_t *store, const lb_selection_t *selection,
		    double now_sec, uint64_t *count, lb_error_t *err)
{
	marker_t marker = {store, 0, selection->name, floor(now_sec), 0};
	int64_t before, row = 0, last_row;

	*count = 0;
	lb_sql_begin(store, 0);
	before = _mark_all(&marker, selection);
	last_row = lb_sql_whole(store, "SELECT max(rowid) FROM runs", NULL);
	while (!lb_sql_end(store, err)) {
		int64_t first_row = row;

		if (row >= last_row)
			return 0;
		lb_sql_begin(store, 0);
		row = lb_sql_whole(
			store,
			"SELECT rowid FROM runs WHERE rowid > ?"
			" AND rowid < ? ORDER BY rowid"
			" LIMIT 1 OFFSET ?",
			WITH(WHOLE(row), WHOLE(last_row), WHOLE(STEP_ROWS)));
		row = row ? row : last_row;
		*count += lb_sql_do(
			store,
			"DELETE FROM runs WHERE rowid > ?1 AND rowid <= ?2"
			" AND ?3 IN (0, user) AND ?4 IN ('', name)"
			" AND (?5 = 0 OR node IN (SELECT node FROM marks"
			" WHERE id > ?6 AND user = ?3 AND name = ?4))",
			WITH(WHOLE(first_row), WHOLE(row), WHOLE(marker.user),
			     TEXT(marker.name), WHOLE(marker.node_count),
			     WHOLE(before)));
	}
	return -1;
}

int lb_store_forgotten_weeks(lb_store_t *store, int64_t *mark,
			     lb_vector_t *nodes, lb_error_t *err)
{
	sqlite3_stmt *row = lb_sql_query(
		store,
		"SELECT marks.id, nodes.name FROM marks"
		" LEFT JOIN nodes ON nodes.id = node WHERE marks.id > ?"
		" AND user = 0 AND marks.name = '' ORDER BY marks.id",
		WITH(WHOLE(*mark)));
	int64_t last = *mark;
	lb_word_t *node;

	while (lb_sql_next(store, row) &&
	       (node = lb_sql_grow(store, nodes, sizeof(*node)))) {
		last = sqlite3_column_int64(row, 0);
		*node = lb_sql_word(row, 1);
	}
	if (lb_sql_end(store, err))
		return -1;
	*mark = last;
	return 0;
}
