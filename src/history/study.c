/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "history/study.h"

#include <stdlib.h>

#include "core/learn/median.h"

/* Earlier ones would hardly stay among a user's recent jobs. */
#define RECENT_RUNS 20000

int lb_study_nodes(lb_study_t *study, const lb_vector_t *users, double now_sec,
		   lb_vector_t *runs, lb_error_t *err)
{
	const lb_run_filter_t filter = {users->items, users->count, NULL,
					LB_PACE_RUNS};
	const lb_machines_t *fleet = study->fleet;

	lb_paces_clear(&study->paces);
	if (lb_store_runs(study->store, fleet, &filter, runs, err))
		return -1;
	if (lb_paces_learn(&study->paces, runs->items, runs->count,
			   fleet->machines.items, fleet->count, now_sec) ||
	    lb_typical_node(&study->typical, fleet->machines.items,
			    fleet->count))
		return lb_fail(err, "out of memory");
	return 0;
}

static int _compare_runs(const void *left, const void *right)
{
	const lb_past_t *a = left, *b = right;

	if (a->name != b->name)
		return LB_COMPARE(a->name, b->name);
	if (a->end_sec != b->end_sec)
		return LB_COMPARE(a->end_sec, b->end_sec);
	return a->id != b->id ? LB_COMPARE(a->id, b->id)
			      : LB_COMPARE(a->index, b->index);
}

static int _compare_topics(const void *left, const void *right)
{
	const lb_past_t *a = &((const lb_topic_t *) left)->latest;
	const lb_past_t *b = &((const lb_topic_t *) right)->latest;

	return a->end_sec != b->end_sec ? LB_COMPARE(b->end_sec, a->end_sec)
					: _compare_runs(a, b);
}

/* runs have one name, and are in the order of their ends. */
static int _add_topic(const lb_study_t *study, lb_past_t *runs, size_t count,
		      lb_dossier_t *dossier, lb_error_t *err)
{
	lb_topic_t *topic =
		lb_vector_grow(&dossier->topics, 1, sizeof(*topic), err);
	bool has_tasks = false;

	if (!topic)
		return -1;
	topic->latest = runs[count - 1];
	topic->run_count = (uint32_t) count;
	for (size_t r = 0; r < count; r++) {
		lb_habit_add(&topic->habit, &runs[r], &study->paces);
		has_tasks |= runs[r].index != LB_NO_TASK;
	}
	topic->type = lb_habit_type(&topic->habit, &study->typical);
	if (has_tasks &&
	    lb_work_learn(&topic->work, runs, count, &study->paces))
		return lb_fail(err, "out of memory");
	return 0;
}

static int _fill(const lb_study_t *study, lb_past_t *runs, size_t count,
		 lb_dossier_t *dossier, lb_error_t *err)
{
	dossier->run_count = count;
	for (size_t r = count > RECENT_RUNS ? count - RECENT_RUNS : 0;
	     r < count; r++)
		lb_recent_add(&dossier->recent, &runs[r],
			      lb_paces_speed(&study->paces, &runs[r]));
	qsort(runs, count, sizeof(*runs), _compare_runs);
	for (size_t first = 0, end = 1; first < count; end++) {
		if (end < count && runs[end].name == runs[first].name)
			continue;
		if (_add_topic(study, runs + first, end - first, dossier, err))
			return -1;
		first = end;
	}
	qsort(dossier->topics.items, dossier->topics.count, sizeof(lb_topic_t),
	      _compare_topics);
	return 0;
}

int lb_study_user(const lb_study_t *study, const lb_user_t *user,
		  const char *name, lb_dossier_t *dossier, lb_error_t *err)
{
	const lb_run_filter_t filter = {user, 1, name, LB_USER_RUNS};
	lb_vector_t runs = {0};
	int rc = lb_store_runs(study->store, study->fleet, &filter, &runs, err);

	*dossier = (lb_dossier_t){0};
	if (!rc && runs.count)
		rc = _fill(study, runs.items, runs.count, dossier, err);
	free(runs.items);
	return rc;
}

void lb_dossier_clear(lb_dossier_t *dossier)
{
	for (size_t t = 0; t < dossier->topics.count; t++)
		free(((lb_topic_t *) dossier->topics.items)[t].work.tasks);
	free(dossier->topics.items);
	dossier->topics = (lb_vector_t){0};
}
