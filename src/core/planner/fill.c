/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A free node is declined only for a clear gain. The solver leaves nodes idle
 * for any gain, or none; this hands them the waiting tasks that they can take
 * without making the array clearly later.
 */

#include <stdlib.h>

#include "core/planner/draft.h"

#define CLEAR_GAIN 0.03

/* The pair costs that each task's planned node saves it. */
static void _add_ties(const lb_draft_t *draft, double *tied_sec)
{
	for (size_t p = 0; p < draft->pair_count; p++) {
		const lb_pair_t *pair = &draft->pairs[p];

		if (draft->placed[pair->a].node ==
		    draft->placed[pair->b].node) {
			tied_sec[pair->a] += pair->cost_sec;
			tied_sec[pair->b] += pair->cost_sec;
		}
	}
	for (size_t a = 0; a < draft->anchor_count; a++) {
		const lb_anchor_t *anchor = &draft->anchors[a];
		uint32_t site = draft->placed[anchor->task].node;

		if (draft->sites[site].node == anchor->node)
			tied_sec[anchor->task] += anchor->cost_sec;
	}
}

/* How long waiting task t would take on a site that has no task yet. */
static double _moved_sec(const lb_draft_t *draft, uint32_t t,
			 const lb_site_t *site, double tied_sec)
{
	const lb_placement_t *placed = &draft->placed[t];
	double work_sec = draft->work_sec[t];

	return placed->end_sec - placed->start_sec + tied_sec +
	       work_sec / site->speed -
	       work_sec / draft->sites[placed->node].speed;
}

int lb_draft_fill(lb_draft_t *draft, bool may_decline)
{
	double slack_sec = draft->makespan_sec * CLEAR_GAIN;
	uint32_t next = 0;
	double *tied_sec;

	if (draft->placed[0].node == LB_NO_NODE)
		return 0;
	if (!(tied_sec = calloc(draft->pending_count, sizeof(double))))
		return -1;
	_add_ties(draft, tied_sec);

	for (uint32_t s = 0; s < draft->site_count; s++) {
		lb_site_t *site = &draft->sites[s];

		if (site->task_count)
			continue;
		while (site->task_count < site->free_lanes &&
		       next < draft->pending_count) {
			uint32_t t = draft->least_work_first[next++];
			lb_placement_t *placed = &draft->placed[t];
			double run_sec =
				_moved_sec(draft, t, site, tied_sec[t]);

			if (placed->start_sec == 0)
				continue;
			/* Its partners would pay as much as it does. */
			if (may_decline &&
			    (tied_sec[t] > slack_sec ||
			     run_sec > draft->makespan_sec + slack_sec))
				continue;
			draft->sites[placed->node].task_count--;
			*placed = (lb_placement_t){s, site->task_count++, 0,
						   run_sec};
		}
	}
	free(tied_sec);
	return 0;
}
