/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Improving on stock's choice, against trying every set of nodes. */

#include <math.h>
#include <stdlib.h>

#include "core/policy/pick.h"
#include "suite.h"

#define NODES 9

static const lb_policy_t defaults = LB_DEFAULT_POLICY;
static lb_node_state_t nodes[NODES];

static uint32_t below(uint32_t limit)
{
	return (uint32_t) lrand48() % limit;
}

static bool in_set(const void *set, uint32_t node)
{
	return *(const uint32_t *) set >> node & 1;
}

static double speed(uint32_t node)
{
	return nodes[node].figures[LB_SPEED].value;
}

/* Of the set's slowest node; 0 unless all are usable and together enough. */
static double pace(uint32_t set, const lb_pick_t *needs, uint32_t weight)
{
	double slowest = INFINITY;
	uint32_t cpus = 0, count = 0;

	for (uint32_t i = 0; i < NODES; i++) {
		if (!in_set(&set, i))
			continue;
		if (nodes[i].held_cpus == nodes[i].cpus || nodes[i].asleep ||
		    nodes[i].weight != weight)
			return 0;
		cpus += nodes[i].cpus - nodes[i].held_cpus;
		count++;
		slowest = fmin(slowest, speed(i));
	}
	return cpus >= needs->least_cpus && count >= needs->least_nodes
		       ? slowest
		       : 0;
}

static void shuffle_nodes(lb_table_t *table)
{
	for (uint32_t i = 0; i < NODES; i++) {
		nodes[i] = (lb_node_state_t){.cpus = 4,
					     .held_cpus = below(5),
					     .weight = !below(4),
					     .asleep = !below(12)};
		nodes[i].figures[LB_SPEED].value = 1 + below(4);
		lb_table_set(table, i, &nodes[i]);
	}
}

/* Each usable node is there once: the best pace first, then faster, then
 * slower. */
static void check_list(const lb_pick_t *pick, lb_table_t *table,
		       const lb_query_t *query, uint32_t offered, double best)
{
	lb_offer_t offer = {in_set, &offered};
	lb_candidate_t all[NODES], few[NODES];
	uint32_t count = lb_pick_best(pick, table, query, &offer, all, NODES);
	uint32_t most = below(count + 1), listed = 0, expected = 0;
	double last = 0;

	ck_assert_uint_eq(lb_pick_best(pick, table, query, &offer, few, most),
			  most);
	for (uint32_t c = 0; c < count; c++) {
		double own = speed(all[c].node),
		       key = own >= best ? own : 100 - own;

		ck_assert(key >= last && !in_set(&listed, all[c].node));
		ck_assert(c >= most || few[c].node == all[c].node);
		ck_assert(!c || (key > last) ==
					(lb_compare_ranks(&all[c - 1].rank,
							  &all[c].rank) != 0));
		listed |= 1U << all[c].node;
		last = key;
	}
	for (uint32_t i = 0; i < NODES; i++)
		if (pace(1U << i, &(lb_pick_t){0}, pick->lightest) >=
		    pick->slowest)
			expected |= 1U << i;
	ck_assert_uint_eq(listed, expected & offered);
}

START_TEST(test_best_pace_with_the_least_waste)
{
	lb_table_t *table = lb_table_create(NODES, &defaults);
	lb_query_t query = {.policy = &defaults, .cpus = 1};
	int improved = 0, kept = 0;

	srand48(1);
	for (int round = 0; round < 20000; round++) {
		lb_pick_t pick = {.least_cpus = 1 + below(7),
				  .least_nodes = below(3)};
		uint32_t one = below(NODES), other = below(NODES);
		uint32_t stock = 1U << one | 1U << other;
		uint32_t offered = stock | below(1U << NODES);
		double best = 0;
		bool better;

		shuffle_nodes(table);
		for (uint32_t i = 0; i < NODES; i++)
			if (in_set(&stock, i))
				lb_pick_add(&pick, &nodes[i], &query);
		better = lb_pick_can_improve(&pick, table, &query,
					     &(lb_offer_t){in_set, &offered});
		ck_assert(!better || pick.lightest == pick.heaviest);
		if (pace(stock, &pick, pick.lightest) == 0)
			continue;
		for (uint32_t set = offered; set; set = (set - 1) & offered)
			best = fmax(best, pace(set, &pick, pick.lightest));
		ck_assert_int_eq(better,
				 best > pick.slowest || pick.fastest > best);
		if (better)
			check_list(&pick, table, &query, offered, best);
		improved += better;
		kept += !better;
	}
	ck_assert(improved > 500 && kept > 100);
	lb_table_free(table);
}

START_TEST(test_load_and_a_coming_owner_take_away_a_nodes_lead)
{
	lb_outlook_t outlook = {.rise_count = 1,
				.rises = {{.at_sec = 100, .busy = 0.6}}};
	lb_node_state_t slow = {.cpus = 4, .figures[LB_SPEED].value = 1};
	lb_node_state_t fast = {
		.cpus = 4, .figures[LB_SPEED].value = 2, .outlook = &outlook};
	lb_query_t query = {.policy = &defaults,
			    .cpus = 1,
			    .duration_sec = _i == 1 ? 200 : 50};
	lb_table_t *table = lb_table_create(2, &defaults);
	lb_pick_t pick = {.least_cpus = 1};
	uint32_t both = 3;

	fast.figures[LB_BUSY].value = _i == 2 ? 0.6 : 0;
	lb_table_set(table, 0, &slow);
	lb_table_set(table, 1, &fast);
	lb_pick_add(&pick, &slow, &query);
	ck_assert_int_eq(lb_pick_can_improve(&pick, table, &query,
					     &(lb_offer_t){in_set, &both}),
			 _i == 0);
	lb_table_free(table);
}

int main(void)
{
	TCase *cases = tcase_create("pick");

	tcase_add_test(cases, test_best_pace_with_the_least_waste);
	tcase_add_loop_test(cases,
			    test_load_and_a_coming_owner_take_away_a_nodes_lead,
			    0, 3);
	return run_suite("pick", cases);
}
