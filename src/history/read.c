/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads users and runs in the form that learning takes. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/learn/median.h"
#include "history/sql.h"

#define SELECT_RUNS                                                            \
	"SELECT user, name, app, job, task, node, cpus, node_count,"           \
	" submit_sec, end_sec, elapsed_sec, limit_sec, memory_mb, cpu_sec,"    \
	" peak_mb, coalesce(net_bytes + file_bytes, net_bytes, file_bytes),"   \
	" base_speed, outcome, disturbed, resumed, by_work FROM runs"          \
	" WHERE (?1 IS NULL OR name = ?1) AND elapsed_sec >= 0"                \
	" AND end_sec >= submit_sec"
#define LATEST " ORDER BY end_sec DESC LIMIT ?2"

typedef struct {
	int64_t id;
	uint32_t node;
} place_t;

int lb_store_users(lb_store_t *store, lb_vector_t *users, lb_error_t *err)
{
	sqlite3_stmt *row = lb_sql_query(
		store,
		"SELECT id, name, ifnull(uid, -1), run_count, revision,"
		" (SELECT max(end_sec) FROM runs WHERE user = users.id)"
		" FROM users WHERE run_count > 0 ORDER BY id",
		NULL);
	lb_user_t *user;

	while (lb_sql_next(store, row) &&
	       (user = lb_sql_grow(store, users, sizeof(*user))))
		*user = (lb_user_t){sqlite3_column_int64(row, 0),
				    lb_sql_word(row, 1),
				    (uid_t) sqlite3_column_int64(row, 2),
				    (uint64_t) sqlite3_column_int64(row, 3),
				    (uint64_t) sqlite3_column_int64(row, 4),
				    sqlite3_column_double(row, 5)};
	return lb_sql_end(store, err);
}

static int _compare_ids(const void *id, const void *item)
{
	return LB_COMPARE(*(const int64_t *) id, *(const int64_t *) item);
}

/* In items that start with an id, and are in its order. */
static const void *_find(int64_t id, const void *items, size_t count,
			 size_t item_bytes)
{
	return count ? bsearch(&id, items, count, item_bytes, _compare_ids)
		     : NULL;
}

/* Asks for each node once: a user's runs may be few, and the nodes many. */
static uint32_t _node(lb_store_t *store, const lb_machines_t *fleet,
		      lb_vector_t *places, int64_t id)
{
	const place_t *known =
		_find(id, places->items, places->count, sizeof(*known));
	sqlite3_stmt *row;
	place_t *place;

	if (known)
		return known->node;
	if (!(place = lb_sql_grow(store, places, sizeof(*place))))
		return LB_NO_NODE;
	for (; place > (place_t *) places->items && place[-1].id > id; place--)
		*place = place[-1];
	row = lb_sql_query(store, "SELECT name FROM nodes WHERE id = ?",
			   WITH(WHOLE(id)));
	*place = (place_t){
		id, lb_sql_next(store, row)
			    ? lb_machines_find(fleet, lb_sql_text(row, 0))
			    : LB_NO_NODE};
	return place->node;
}

static lb_past_t _past(sqlite3_stmt *row, const lb_user_t *user, uint32_t node)
{
	uint64_t name = lb_key(lb_sql_text(row, 1));
	/* Users that this host lacks get uids that no host gives out. */
	uid_t uid = user->uid != LB_NO_UID ? user->uid
					   : LB_NO_UID - (uid_t) user->id;

	return (lb_past_t){
		.user = (uint64_t) user->id,
		.name = name,
		.app = lb_app_key(lb_sql_text(row, 2), uid, name),
		.id = (uint32_t) sqlite3_column_int64(row, 3),
		.index = (uint32_t) sqlite3_column_int64(row, 4),
		.node = node,
		.cpus = (uint32_t) sqlite3_column_int64(row, 6),
		.node_count = (uint32_t) sqlite3_column_int64(row, 7),
		.submit_sec = sqlite3_column_double(row, 8),
		.end_sec = sqlite3_column_double(row, 9),
		.elapsed_sec = (float) sqlite3_column_double(row, 10),
		.limit_sec = (float) lb_sql_real(row, 11),
		.memory_mb = (float) lb_sql_real(row, 12),
		.cpu_sec = (float) lb_sql_real(row, 13),
		.peak_mb = (float) lb_sql_real(row, 14),
		.traffic_bytes = (float) lb_sql_real(row, 15),
		.base_speed = (float) lb_sql_real(row, 16),
		.outcome = (lb_outcome_t) sqlite3_column_int(row, 17),
		.disturbed = sqlite3_column_int(row, 18),
		.resumed = sqlite3_column_int(row, 19),
		.by_work = sqlite3_column_int(row, 20)};
}

static bool _is_same_job(const lb_past_t *a, const lb_past_t *b)
{
	return a->id == b->id && a->user == b->user && a->name == b->name;
}

static int _compare_jobs(const void *left, const void *right)
{
	const lb_past_t *a = left, *b = right;

	if (a->id != b->id)
		return LB_COMPARE(a->id, b->id);
	if (a->user != b->user)
		return LB_COMPARE(a->user, b->user);
	if (a->name != b->name)
		return LB_COMPARE(a->name, b->name);
	return LB_COMPARE(a->submit_sec, b->submit_sec);
}

static int _compare_ends(const void *left, const void *right)
{
	const lb_past_t *a = left, *b = right;

	if (a->end_sec != b->end_sec)
		return LB_COMPARE(a->end_sec, b->end_sec);
	return a->id != b->id ? LB_COMPARE(a->id, b->id)
			      : LB_COMPARE(a->index, b->index);
}

/*
 * Puts the job's first submission in the id's upper half. A later one is the
 * same job only if it is of a task that has been requeued.
 */
static void _renumber(lb_past_t *runs, size_t count)
{
	lb_past_t first = {0};

	qsort(runs, count, sizeof(*runs), _compare_jobs);
	for (lb_past_t *run = runs; run < runs + count; run++) {
		if (run == runs || !_is_same_job(run, &first) ||
		    run->submit_sec > first.end_sec + LB_MOST_REQUEUE_SEC)
			first = *run;
		run->id |=
			(uint64_t) fmin(fmax(first.submit_sec, 0), UINT32_MAX)
			<< 32;
	}
	qsort(runs, count, sizeof(*runs), _compare_ends);
}

typedef struct {
	lb_store_t *store;
	const lb_machines_t *fleet;
	const lb_run_filter_t *filter;
	lb_vector_t *runs;
	lb_vector_t places;
	uint32_t
		*counts; /* of the runs taken, for each of the filter's users */
} reading_t;

static void _take_rows(reading_t *reading, sqlite3_stmt *row)
{
	const lb_run_filter_t *filter = reading->filter;
	lb_store_t *store = reading->store;

	while (lb_sql_next(store, row)) {
		const lb_user_t *user =
			_find(sqlite3_column_int64(row, 0), filter->users,
			      filter->user_count, sizeof(*user));
		uint32_t node = _node(store, reading->fleet, &reading->places,
				      sqlite3_column_int64(row, 5));
		lb_past_t *run;

		if (user &&
		    (run = lb_sql_grow(store, reading->runs, sizeof(*run)))) {
			*run = _past(row, user, node);
			reading->counts[user - filter->users]++;
		}
	}
}

/* So that one user's flood does not hide what the others have run. */
static void _take_older_rows(reading_t *reading)
{
	const lb_run_filter_t *filter = reading->filter;
	const lb_past_t *runs = reading->runs->items;
	double before_sec = runs[reading->runs->count - 1].end_sec;
	uint32_t least = filter->most / 2 / filter->user_count;

	for (size_t u = 0; u < filter->user_count; u++)
		if (reading->counts[u] < least)
			_take_rows(
				reading,
				lb_sql_query(
					reading->store,
					SELECT_RUNS " AND user = ?3"
						    " AND end_sec < ?4" LATEST,
					WITH(TEXT(filter->name),
					     WHOLE(least - reading->counts[u]),
					     WHOLE(filter->users[u].id),
					     REAL(before_sec))));
}

int lb_store_runs(lb_store_t *store, const lb_machines_t *fleet,
		  const lb_run_filter_t *filter, lb_vector_t *runs,
		  lb_error_t *err)
{
	bool one = filter->user_count == 1;
	const lb_sql_value_t *values =
		WITH(TEXT(filter->name), WHOLE(filter->most),
		     WHOLE(one ? filter->users->id : 0));
	reading_t reading = {
		.store = store,
		.fleet = fleet,
		.filter = filter,
		.runs = runs,
		.counts = calloc(filter->user_count + 1, sizeof(uint32_t))};

	if (!reading.counts)
		return lb_fail(err, "out of memory");
	_take_rows(&reading,
		   lb_sql_query(store,
				one ? SELECT_RUNS " AND user = ?3" LATEST
				    : SELECT_RUNS LATEST,
				values));
	if (filter->user_count > 1 && runs->count >= filter->most)
		_take_older_rows(&reading);
	free(reading.places.items);
	free(reading.counts);
	if (lb_sql_end(store, err))
		return -1;
	if (runs->count)
		_renumber(runs->items, runs->count);
	return 0;
}

int lb_store_names(lb_store_t *store, const lb_past_t *run,
		   lb_run_names_t *names, lb_error_t *err)
{
	sqlite3_stmt *row = lb_sql_query(
		store,
		"SELECT name, app FROM runs WHERE user = ? AND end_sec = ?"
		" AND job & 0xffffffff = ? AND task = ?",
		WITH(WHOLE(run->user), REAL(run->end_sec),
		     WHOLE((uint32_t) run->id), WHOLE(run->index)));

	*names = (lb_run_names_t){0};
	if (lb_sql_next(store, row)) {
		snprintf(names->name, sizeof(names->name), "%s",
			 lb_sql_text(row, 0));
		snprintf(names->app.text, sizeof(names->app.text), "%s",
			 lb_sql_text(row, 1));
	}
	return lb_sql_end(store, err);
}
