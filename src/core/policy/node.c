/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/policy/node.h"

#include <math.h>

/* Above the 32 bits of a node's weight, from the least reason to pass it by. */
#define TIER_CROWDED ((uint64_t) 1 << 32)
#define TIER_WAKING ((uint64_t) 1 << 33)
#define TIER_ASLEEP ((uint64_t) 1 << 34)
#define TIER_NET_HEAVY ((uint64_t) 1 << 35)

static bool _same_sample(const lb_sample_t *a, const lb_sample_t *b)
{
	return a->value == b->value && a->at_sec == b->at_sec;
}

bool lb_same_state(const lb_node_state_t *a, const lb_node_state_t *b)
{
	for (int q = 0; q < LB_QUANTITY_COUNT; q++)
		if (a->figures[q].value != b->figures[q].value ||
		    a->figures[q].at_sec != b->figures[q].at_sec ||
		    a->figures[q].source != b->figures[q].source)
			return false;
	return a->cpus == b->cpus && a->held_cpus == b->held_cpus &&
	       a->job_count == b->job_count && a->weight == b->weight &&
	       a->outlook == b->outlook && a->asleep == b->asleep &&
	       a->unallocated_mb == b->unallocated_mb &&
	       a->charged_mb == b->charged_mb &&
	       a->charged_net_jobs == b->charged_net_jobs &&
	       _same_sample(&a->watts, &b->watts) &&
	       _same_sample(&a->file_bps, &b->file_bps) &&
	       a->power_level == b->power_level &&
	       a->file_level == b->file_level;
}

double lb_busy_ahead(const lb_outlook_t *outlook, const lb_query_t *query)
{
	double busy = 0;

	/* No job waits for a window that is only a forecast. */
	if (outlook && outlook->learned && query->cap != LB_CAP_AHEAD)
		return 0;
	for (uint32_t r = 0; outlook && r < outlook->rise_count; r++) {
		const lb_rise_t *rise = &outlook->rises[r];

		if (!(rise->at_sec < query->now_sec + query->duration_sec))
			break;
		if (query->cap == LB_CAP_AHEAD ||
		    query->duration_sec <= rise->longest_gap_sec)
			busy = rise->busy;
	}
	return busy;
}

static lb_figure_t _busy(const lb_node_state_t *node, double ahead)
{
	if (ahead > node->figures[LB_BUSY].value)
		return (lb_figure_t){ahead, 0,
				     node->outlook && node->outlook->learned
					     ? LB_LOAD_WEEK
					     : LB_LOAD_CALENDAR};
	return node->figures[LB_BUSY];
}

lb_figure_t lb_node_busy(const lb_node_state_t *node, const lb_query_t *query)
{
	return _busy(node, lb_busy_ahead(node->outlook, query));
}

uint32_t lb_node_allowed(const lb_node_state_t *node, const lb_query_t *query)
{
	if (query->cap == LB_CAP_NONE)
		return node->cpus;
	return lb_allowed_cpus(&query->policy->cpu, node->cpus,
			       lb_node_busy(node, query).value);
}

uint32_t lb_node_needed(const lb_node_state_t *node, const lb_query_t *query)
{
	return query->whole_node ? node->cpus : query->cpus;
}

bool lb_node_admits(const lb_node_state_t *node, const lb_query_t *query)
{
	uint32_t allowed = lb_node_allowed(node, query);

	return allowed == node->cpus ||
	       node->held_cpus + lb_node_needed(node, query) <= allowed;
}

bool lb_node_has_room(const lb_node_state_t *node, const lb_query_t *query)
{
	return query->memory_mb <= node->unallocated_mb &&
	       node->held_cpus + lb_node_needed(node, query) <=
		       lb_node_allowed(node, query);
}

static lb_figure_t _speed(const lb_node_state_t *node, const lb_query_t *query,
			  lb_figure_t busy)
{
	lb_figure_t speed = node->figures[LB_SPEED];

	busy.value = lb_effective_speed(&query->policy->cpu, speed.value,
					busy.value);
	return busy.value < speed.value ? busy : speed;
}

static lb_figure_t _total_speed(const lb_node_state_t *node,
				const lb_query_t *query, lb_figure_t busy)
{
	uint32_t allowed =
		lb_allowed_cpus(&query->policy->cpu, node->cpus, busy.value);
	lb_figure_t total = _speed(node, query, busy);

	total.value *=
		allowed > node->held_cpus ? allowed - node->held_cpus : 0;
	return total;
}

static lb_figure_t _memory(const lb_node_state_t *node)
{
	lb_figure_t measured = node->figures[LB_AVAIL_MB];

	measured.value -= (double) node->charged_mb;
	if (measured.source != LB_FROM_NOWHERE &&
	    measured.value < (double) node->unallocated_mb)
		return measured;
	return (lb_figure_t){(double) node->unallocated_mb, 0,
			     LB_FROM_ALLOCATIONS};
}

/* Network jobs that no sample shows yet are taken to share what is free. */
static lb_figure_t _bandwidth(const lb_node_state_t *node)
{
	lb_figure_t link = node->figures[LB_BANDWIDTH_BPS];
	lb_figure_t used = node->figures[LB_NET_USED];
	lb_figure_t left = used.source == LB_FROM_NOWHERE ? link : used;

	left.value =
		link.value * (1 - used.value) / (1 + node->charged_net_jobs);
	return left;
}

static lb_figure_t _merit(const lb_node_state_t *node, const lb_query_t *query,
			  lb_figure_t busy)
{
	switch (query->heuristic) {
	case LB_HEURISTIC_CPU:
	case LB_HEURISTIC_PACE:
		return _speed(node, query, busy);
	case LB_HEURISTIC_PARALLEL:
		return _total_speed(node, query, busy);
	case LB_HEURISTIC_MEM:
		return _memory(node);
	case LB_HEURISTIC_NET:
		return _bandwidth(node);
	case LB_HEURISTIC_LEAST_LOADED:
		busy.value = 1 - busy.value;
		return busy;
	default:
		return (lb_figure_t){.source = LB_FROM_NOWHERE};
	}
}

lb_figure_t lb_node_merit(const lb_node_state_t *node, const lb_query_t *query)
{
	return _merit(node, query, lb_node_busy(node, query));
}

static uint64_t _tier(const lb_node_state_t *node, const lb_query_t *query)
{
	const lb_policy_t *policy = query->policy;
	uint64_t tier = policy->weight_first ? node->weight : 0;

	if (node->job_count > policy->skip_above_jobs)
		tier |= TIER_CROWDED;
	if (node->asleep)
		tier |= node->job_count ? TIER_WAKING : TIER_ASLEEP;
	if (query->heuristic == LB_HEURISTIC_NET &&
	    lb_classify(&policy->net, node->figures[LB_NET_USED].value) ==
		    LB_HEAVY)
		tier |= TIER_NET_HEAVY;
	return node->held_cpus >= node->cpus ? LB_TIER_FULL : tier;
}

/* Once all is inlined, only the figures' values are worked out. */
__attribute__((flatten)) lb_rank_t
lb_node_rank_under(const lb_node_state_t *node, const lb_query_t *query,
		   double ahead)
{
	lb_figure_t busy = _busy(node, ahead);
	lb_rank_t rank = {.tier = _tier(node, query),
			  .cost = -_merit(node, query, busy).value,
			  .weight = node->weight,
			  .power = UINT16_MAX};

	if (query->heuristic == LB_HEURISTIC_PACE) {
		if (rank.tier != LB_TIER_FULL)
			rank.tier = node->weight;
		return rank;
	}
	if (query->heuristic == LB_HEURISTIC_NET)
		rank.files = node->file_level;
	if (node->power_level) {
		rank.power = node->power_level;
		/* Otherwise its noise would leave no tie for power to break. */
		if (lb_classify(&query->policy->cpu, busy.value) == LB_LIGHT)
			busy.value = 0;
	}
	if (node->cpus)
		rank.used = (float) (busy.value +
				     (double) node->held_cpus / node->cpus);
	return rank;
}

lb_rank_t lb_node_rank(const lb_node_state_t *node, const lb_query_t *query)
{
	return lb_node_rank_under(node, query,
				  lb_busy_ahead(node->outlook, query));
}
