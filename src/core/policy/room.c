/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/policy/room.h"

#include <math.h>

/* Windows on different nodes may take turns for ever. */
#define MAX_CALENDAR_WAIT_SEC (8 * 24 * 3600.0)

lb_room_t lb_find_room(lb_query_t *query, bool any_outlook, bool no_delay,
		       lb_attempt_fn attempt, void *context)
{
	lb_room_t room = attempt(context, query);
	lb_query_t uncapped;

	if (room != LB_ROOM_CAPPED)
		return room;
	/* A window that no later start would miss is no reason to wait. */
	query->cap = LB_CAP_AVOIDABLE;
	if (any_outlook && attempt(context, query) == LB_ROOM_FOUND)
		return LB_ROOM_FOUND;
	uncapped = *query;
	uncapped.cap = LB_CAP_NONE;
	uncapped.heuristic = LB_HEURISTIC_LEAST_LOADED;
	return !no_delay && attempt(context, &uncapped) == LB_ROOM_FOUND
		       ? LB_ROOM_BEYOND_CAPS
		       : LB_ROOM_CAPPED;
}

double lb_opens_sec(const lb_calendar_t *calendar, const lb_query_t *query,
		    uint32_t cpus, uint32_t wanted_cpus,
		    lb_utc_offset_fn offset)
{
	double max_busy =
		lb_bearable_busy(&query->policy->cpu, cpus, wanted_cpus);
	double opens_sec;

	if (!calendar)
		return 0;
	opens_sec = lb_calendar_opens_sec(calendar, query->now_sec, max_busy,
					  query->duration_sec, offset);
	if (isinf(opens_sec))
		opens_sec = lb_calendar_opens_sec(calendar, query->now_sec,
						  max_busy, 0, offset);
	return isinf(opens_sec) || opens_sec <= query->now_sec ? 0 : opens_sec;
}

double lb_held_until_sec(const lb_policy_t *policy, double since_sec,
			 double opens_sec)
{
	return fmax(since_sec + policy->max_delay_sec,
		    fmin(opens_sec, since_sec + MAX_CALENDAR_WAIT_SEC));
}

void lb_host_under_load(lb_host_t *host, const lb_node_state_t *node,
			const lb_policy_t *policy)
{
	lb_query_t query = {.policy = policy, .heuristic = LB_HEURISTIC_CPU};

	host->speed = lb_node_merit(node, &query).value;
	host->capacity.amount[LB_CPUS] = lb_node_allowed(node, &query);
	host->net_heavy =
		lb_classify(&policy->net, node->figures[LB_NET_USED].value) ==
		LB_HEAVY;
}

bool lb_closed_to_plans(const lb_node_state_t *node, const lb_query_t *query)
{
	return !lb_node_admits(node, query) &&
	       lb_node_allowed(node, query) < lb_node_needed(node, query);
}
