/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/report.h"

#include "core/learn/remarks.h"

#define NEXT_SHOWN 6
/* A forecast further off than this is not in seconds yet. */
#define MAX_FORECAST_SEC (365 * 24 * 3600.0)

static void _add_next_tasks(char **text, const lb_dispatch_t *dispatch)
{
	uint32_t shown = 0;

	for (uint32_t q = 0; q < dispatch->queue_count && shown < NEXT_SHOWN;
	     q++) {
		const lb_queue_t *queue = &dispatch->queues[q];

		if (queue->first == queue->end ||
		    queue->node >= (uint32_t) node_record_count ||
		    !node_record_table_ptr[queue->node])
			continue;
		xstrfmtcat(*text, "%s %u>%s", shown++ ? "" : ", next",
			   dispatch->order[queue->first],
			   node_record_table_ptr[queue->node]->name);
	}
}

/* The history must know if the tasks' sizes chose their nodes. */
static void _add_origin(char **text, const lb_tracked_t *tracked)
{
	const lb_array_t *array = tracked->array;
	const uint32_t *order;

	if (!array || !array->has_work || !array->task_count)
		return;
	order = array->most_work_first;
	xstrfmtcat(
		*text, ", %s from %s",
		array->tasks[order[0]].work >
				array->tasks[order[array->task_count - 1]].work
			? LB_BY_WORK
			: "equal work",
		tracked->lesson.taught ? "history" : "hints");
}

static char *_describe(const lb_tracked_t *tracked,
		       const lb_dispatch_t *dispatch, time_t now, bool enforced)
{
	char *text = xstrdup(enforced ? "plan" : "advice, not enforced: plan");
	uint32_t node_count = 0;

	for (uint32_t q = 0; q < dispatch->queue_count; q++)
		node_count +=
			dispatch->queues[q].first < dispatch->queues[q].end;
	if (!node_count) {
		xstrcat(text, " waits for a node");
		_add_origin(&text, tracked);
		return text;
	}
	xstrfmtcat(text, " puts %u task%s on %u node%s", dispatch->task_count,
		   dispatch->task_count == 1 ? "" : "s", node_count,
		   node_count == 1 ? "" : "s");
	if (dispatch->timed && dispatch->makespan_sec < MAX_FORECAST_SEC) {
		time_t end = now + (time_t) (dispatch->makespan_sec + 1);
		struct tm local;
		char when[32];

		strftime(when, sizeof(when), "%FT%T",
			 localtime_r(&end, &local));
		xstrfmtcat(text, " to end by %s", when);
	}
	_add_origin(&text, tracked);
	if (dispatch->declining)
		xstrcat(text, ", leaves a free node to other jobs");
	_add_next_tasks(&text, dispatch);
	return text;
}

static void _explain_tasks(const lb_tracked_t *tracked,
			   const lb_snapshot_t *snapshot, lb_spell_t *spell)
{
	size_t count;
	const lb_seen_task_t *tasks =
		lb_snapshot_tasks(snapshot, tracked->id, &count);

	for (size_t t = 0; t < count; t++) {
		job_record_t *job = find_job_record(tasks[t].job_id);

		if (job)
			lb_explain(job, tracked->explained);
		lb_spell_yield(spell);
	}
}

/*
 * A plan's text leaves last_job_update alone: backfill abandons its cycle
 * whenever that moves.
 */
void lb_report(lb_tracker_t *tracker, const lb_snapshot_t *snapshot,
	       const lb_plans_t *plans, lb_spell_t *spell)
{
	for (size_t a = 0; a < tracker->count; a++) {
		lb_tracked_t *tracked = &tracker->arrays[a];
		const lb_notice_t *notice =
			lb_posting_notice(plans->posting, tracked->id);
		const char *why = plans->why_unplanned[a];
		job_record_t *meta;
		char *text;

		lb_spell_yield(spell);
		if (!tracked->seen || !tracked->read ||
		    (tracked->kept && notice && notice->dispatch) ||
		    !(meta = find_job_record(tracked->id)))
			continue;
		if (lb_is_deferred(meta)) {
			xfree(tracked->explained);
			continue;
		}
		if (notice && notice->dispatch)
			text = _describe(tracked, notice->dispatch,
					 snapshot->wall_time,
					 plans->posting->enforce);
		else
			text = why ? xstrdup_printf(LB_NOT_PLANNED "%s", why)
				   : xstrdup("");
		if (!xstrcmp(text, tracked->explained)) {
			xfree(text);
			continue;
		}
		xfree(tracked->explained);
		tracked->explained = text;
		if (lb_explain(meta, text) && tracked->problem) {
			_explain_tasks(tracked, snapshot, spell);
			last_job_update = time(NULL);
		}
	}
}
