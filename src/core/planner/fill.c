/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A free node is declined only for a clear gain. The solver leaves nodes idle
 * for any gain, or none; this hands them the waiting tasks that they can take
 * without making the array clearly later.
 */

#include <string.h>

#include "core/planner/draft.h"

#define CLEAR_GAIN 0.03
/* Bounds the tries of a large array on many groups of idle nodes. */
#define MAX_SWEEPS 4
#define SPARE_TRIES 4096

/* Moves waiting task t to the next lane of site s, unless that is a loss. */
static void _offer(lb_draft_t *draft, uint32_t t, uint32_t s, bool may_decline)
{
	const lb_placement_t *placed = &draft->placed[t];
	lb_site_t *from = &draft->sites[placed->node], *to = &draft->sites[s];
	double slack_sec = draft->makespan_sec * CLEAR_GAIN;
	double run_sec = draft->setup_sec + draft->work_sec[t] / to->speed;
	double pair_sec;

	if (placed->start_sec == 0 || (may_decline && lb_barred(draft, t, to)))
		return;
	pair_sec = lb_draft_pair_sec(draft, t, to);
	run_sec += pair_sec;
	/* Its partners would pay as much more as it does. */
	if (may_decline &&
	    (run_sec > draft->makespan_sec + slack_sec ||
	     pair_sec - lb_draft_pair_sec(draft, t, from) > slack_sec))
		return;
	from->task_count--;
	lb_draft_place(draft, t,
		       (lb_placement_t){s, to->task_count, 0, run_sec});
}

/*
 * A task that is a loss on one site is not offered to the slower ones of the
 * same group, but another group may be nearer to its partners.
 */
void lb_draft_fill(lb_draft_t *draft, bool may_decline)
{
	const lb_links_t *links = &draft->request->links;
	bool by_group = links->group_count && draft->array->pair_count;
	uint32_t next_in[LB_MAX_GROUPS];
	size_t tries = (size_t) draft->pending_count * MAX_SWEEPS + SPARE_TRIES;

	if (draft->placed[0].node == LB_NO_NODE)
		return;
	memset(next_in, 0,
	       (by_group ? links->group_count : 1) * sizeof(*next_in));
	for (uint32_t s = 0; s < draft->site_count; s++) {
		const lb_site_t *site = &draft->sites[s];
		uint32_t *next =
			&next_in[by_group ? links->group[site->node] : 0];

		if (site->task_count)
			continue;
		for (; tries && site->task_count < site->free_lanes &&
		       *next < draft->pending_count;
		     tries--)
			_offer(draft, draft->least_work_first[(*next)++], s,
			       may_decline);
	}
}
