/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/policy/pick.h"

/* A walk through the nodes by Weight, then falling speed. */
typedef struct {
	const lb_pick_t *pick;
	const lb_table_t *table;
	const lb_query_t *query;
	const lb_offer_t *offer;
	const lb_candidate_t *order;
	uint32_t count;
} walk_t;

static double _speed_for(const lb_node_state_t *node, lb_query_t query)
{
	query.heuristic = LB_HEURISTIC_PACE;
	return lb_node_merit(node, &query).value;
}

void lb_pick_add(lb_pick_t *pick, const lb_node_state_t *node,
		 const lb_query_t *query)
{
	double speed = _speed_for(node, *query);
	bool is_first = pick->fastest == 0;

	if (is_first || speed < pick->slowest)
		pick->slowest = speed;
	if (speed > pick->fastest)
		pick->fastest = speed;
	if (is_first || node->weight < pick->lightest)
		pick->lightest = node->weight;
	if (node->weight > pick->heaviest)
		pick->heaviest = node->weight;
}

static walk_t _begin(const lb_pick_t *pick, lb_table_t *table,
		     const lb_query_t *query, const lb_offer_t *offer)
{
	walk_t walk = {pick, table, query, offer, NULL, 0};

	walk.order = lb_table_order(table, LB_HEURISTIC_PACE, &walk.count);
	return walk;
}

static double _speed_at(const walk_t *walk, uint32_t place)
{
	return -walk->order[place].rank.cost;
}

/* Whether there is a node there with stock's Weight and at least its pace. */
static bool _in_reach(const walk_t *walk, uint32_t place)
{
	return place < walk->count &&
	       walk->order[place].rank.tier == walk->pick->lightest &&
	       _speed_at(walk, place) >= walk->pick->slowest;
}

/* None on a node that must be woken, or whose owner would slow the job. */
static uint32_t _cpus_at(const walk_t *walk, uint32_t place)
{
	uint32_t i = walk->order[place].node;
	const lb_node_state_t *node = lb_table_node(walk->table, i);

	if (!walk->offer->has(walk->offer->nodes, i) || node->asleep ||
	    !lb_node_has_room(node, walk->query) ||
	    (node->outlook &&
	     _speed_for(node, *walk->query) < _speed_at(walk, place)))
		return 0;
	return lb_node_allowed(node, walk->query) - node->held_cpus;
}

bool lb_pick_can_improve(lb_pick_t *pick, lb_table_t *table,
			 const lb_query_t *query, const lb_offer_t *offer)
{
	uint64_t cpus = 0, nodes = 0;
	uint32_t place = 0;
	walk_t walk;

	if (pick->lightest != pick->heaviest)
		return false;
	walk = _begin(pick, table, query, offer);
	while (place < walk.count &&
	       walk.order[place].rank.tier < pick->lightest)
		place++;
	for (pick->first = pick->pace_first = place; _in_reach(&walk, place);
	     place++) {
		uint32_t room = _cpus_at(&walk, place);

		if (_speed_at(&walk, place) <
		    _speed_at(&walk, pick->pace_first))
			pick->pace_first = place;
		cpus += room;
		nodes += room > 0;
		if (room && cpus >= pick->least_cpus &&
		    nodes >= pick->least_nodes)
			return _speed_at(&walk, place) > pick->slowest ||
			       pick->fastest > pick->slowest;
	}
	return false;
}

/* Nodes of one speed have one rank, so that stock packs them. */
static uint32_t _offer(const walk_t *walk, uint32_t place, uint64_t tier,
		       double cost, lb_candidate_t *slot)
{
	*slot = (lb_candidate_t){{.tier = tier, .cost = cost},
				 walk->order[place].node};
	return _cpus_at(walk, place) > 0;
}

uint32_t lb_pick_best(const lb_pick_t *pick, lb_table_t *table,
		      const lb_query_t *query, const lb_offer_t *offer,
		      lb_candidate_t *best, uint32_t most)
{
	walk_t walk = _begin(pick, table, query, offer);
	uint32_t count = 0, slower = pick->pace_first;
	double pace = _speed_at(&walk, slower);

	for (; count < most && _in_reach(&walk, slower) &&
	       _speed_at(&walk, slower) == pace;
	     slower++)
		count += _offer(&walk, slower, 0, pace, best + count);
	for (uint32_t end = pick->pace_first, first = end;
	     count < most && end > pick->first; end = first) {
		double speed = _speed_at(&walk, end - 1);

		while (first > pick->first &&
		       _speed_at(&walk, first - 1) == speed)
			first--;
		for (uint32_t place = first; count < most && place < end;
		     place++)
			count += _offer(&walk, place, 0, speed, best + count);
	}
	for (; count < most && _in_reach(&walk, slower); slower++)
		count += _offer(&walk, slower, 1, -_speed_at(&walk, slower),
				best + count);
	return count;
}
