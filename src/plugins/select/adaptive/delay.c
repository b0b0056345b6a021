/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/delay.h"

#include <math.h>

#include "core/policy/room.h"
#include "formats/note.h"
#include "plugins/select/adaptive/nodes.h"
#include "plugins/select/adaptive/sources.h"

/* When the node's calendar will bear the excess; 0 if waiting cannot help. */
static double _opens_sec(const lb_view_t *view, const lb_excess_t *excess)
{
	return lb_opens_sec(lb_nodes_calendar(excess->node), &view->query,
			    lb_table_node(view->table, excess->node)->cpus,
			    excess->cpus, lb_local_offset);
}

/*
 * Slurm tests only the jobs at the head of the queue, so a job counts as held
 * for as long as it has waited beside the capped nodes. Its note keeps that
 * time through dips in the load and restarts of the controller.
 */
static double _since_sec(const job_record_t *job, double capped_sec)
{
	const job_details_t *details = job->details;
	double since_sec = fmax(capped_sec, (double) details->begin_time);
	lb_note_t note;

	if (lb_note_read(job->system_comment, &note) && note.hold &&
	    !note.advice)
		since_sec = fmin(since_sec, note.since_sec);
	return floor(fmax(since_sec, (double) details->submit_time));
}

bool lb_find_delay(const lb_test_t *test, const lb_view_t *view,
		   lb_delay_t *delay)
{
	const lb_query_t *query = &view->query;
	double capped_sec = 0, opens_sec = 0, last_opens_sec = 0;
	const lb_calendar_t *last_calendar = NULL;
	lb_excess_t excess = {0};

	delay->node = LB_NO_NODE;
	while (lb_cap_next_excess(test, view, &excess)) {
		double since_sec = lb_nodes_capped_since_sec(excess.node);

		/* A wide job's nodes mostly share one calendar. */
		if (lb_nodes_calendar(excess.node) != last_calendar)
			last_opens_sec = _opens_sec(view, &excess);
		last_calendar = lb_nodes_calendar(excess.node);
		if (delay->node == LB_NO_NODE || last_opens_sec > opens_sec)
			delay->node = excess.node;
		opens_sec = fmax(opens_sec, last_opens_sec);
		capped_sec = fmax(capped_sec,
				  since_sec > 0 ? since_sec : query->now_sec);
	}
	if (delay->node == LB_NO_NODE)
		return false;
	delay->since_sec =
		fmin(_since_sec(test->job, capped_sec), query->now_sec);
	delay->until_sec =
		lb_held_until_sec(query->policy, delay->since_sec, opens_sec);
	return true;
}
