/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/load.h"

#include <math.h>

bool lb_is_live(const lb_sample_t *sample, double now_sec)
{
	/* A clock that steps back must not make a sample immortal. */
	return fabs(now_sec - sample->at_sec) < sample->life_sec;
}

static bool _is_worse(lb_quantity_t quantity, double value, double other)
{
	return quantity == LB_AVAIL_MB ? value < other : value > other;
}

lb_figure_t lb_believe(const lb_load_sources_t *trusted,
		       const lb_reading_t readings[LB_LOAD_SOURCE_COUNT],
		       lb_quantity_t quantity, double now_sec)
{
	lb_figure_t figure = {.source = LB_FROM_NOWHERE};

	for (unsigned s = 0; s < trusted->count; s++) {
		lb_load_source_t source = trusted->order[s];
		const lb_sample_t *sample = &readings[source].of[quantity];

		if (!lb_is_live(sample, now_sec))
			continue;
		if (figure.source == LB_FROM_NOWHERE ||
		    _is_worse(quantity, sample->value, figure.value))
			figure = (lb_figure_t){sample->value, sample->at_sec,
					       source};
		if (source != LB_LOAD_ACCOUNTING)
			break;
	}
	return figure;
}

bool lb_trusts(const lb_load_sources_t *trusted, lb_load_source_t source)
{
	for (unsigned s = 0; s < trusted->count; s++)
		if (trusted->order[s] == source)
			return true;
	return false;
}

const char *lb_source_name(lb_load_source_t source)
{
	static const char *const names[] = {[LB_LOAD_AGENT] = "agent",
					    [LB_LOAD_CALENDAR] = "calendar",
					    [LB_LOAD_SLURM] = "slurm",
					    [LB_LOAD_ACCOUNTING] = "accounting",
					    [LB_LOAD_WEEK] = "week",
					    [LB_FROM_HISTORY] = "history",
					    [LB_FROM_SLOWDOWN] = "slowdown",
					    [LB_FROM_CONFIG] = "config",
					    [LB_FROM_ALLOCATIONS] =
						    "allocations",
					    [LB_FROM_NOWHERE] = "none"};

	return names[source];
}
