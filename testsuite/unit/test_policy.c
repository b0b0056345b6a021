/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rules, and the table of nodes against sorting them all. */

#include <math.h>
#include <stdlib.h>

#include "core/policy/table.h"
#include "suite.h"

#define MAX_CPUS 512
#define NODES 60
/* More than the table remembers in one query. */
#define OUTLOOKS 300
#define NOW_SEC 1.8e9
#define HOUR_SEC 3600.0

static const lb_policy_t defaults = LB_DEFAULT_POLICY;

static uint32_t below(uint32_t limit)
{
	return (uint32_t) lrand48() % limit;
}

static uint32_t exact_allowed(uint32_t cpus, uint32_t percent)
{
	uint32_t gentle = cpus * (110 - percent) / 100;
	uint32_t steep = 5 * cpus * (100 - percent) / 400;
	uint32_t least = gentle < steep ? gentle : steep;

	return least < cpus ? least : cpus;
}

START_TEST(test_cpu_rule_is_exact_at_every_whole_percent)
{
	for (uint32_t cpus = 0; cpus <= MAX_CPUS; cpus++)
		for (uint32_t percent = 0; percent <= 100; percent++) {
			/* Sources reach one percentage by different sums. */
			double ways[] = {percent / 100.0, percent * 0.01,
					 1 - (100 - percent) / 100.0};

			for (size_t w = 0; w < COUNT(ways); w++)
				if (lb_allowed_cpus(&defaults.cpu, cpus,
						    ways[w]) !=
				    exact_allowed(cpus, percent))
					ck_abort_msg("%u CPUs at %u%%", cpus,
						     percent);
		}
}

START_TEST(test_bearable_busy_inverts_the_cpu_rule)
{
	static const lb_thresholds_t settings[] = {
		{0.10, 0.60}, {0, 0.01}, {0.3, 0.99}, {0.98, 0.99}};
	const lb_thresholds_t *cpu = &settings[_i];

	for (uint32_t cpus = 1; cpus <= MAX_CPUS; cpus++)
		for (uint32_t wanted = 1; wanted <= cpus; wanted++) {
			double busy = lb_bearable_busy(cpu, cpus, wanted);

			if (lb_allowed_cpus(cpu, cpus, busy) != wanted ||
			    lb_allowed_cpus(cpu, cpus, busy + 1e-7) >= wanted)
				ck_abort_msg("%u of %u CPUs", wanted, cpus);
		}
}

START_TEST(test_a_whole_percent_is_bearable_just_when_the_rule_allows)
{
	for (uint32_t cpus = 1; cpus <= MAX_CPUS; cpus++)
		for (uint32_t percent = 0; percent <= 100; percent++) {
			uint32_t allowed = exact_allowed(cpus, percent);

			if (percent / 100.0 > lb_bearable_busy(&defaults.cpu,
							       cpus, allowed) ||
			    (allowed < cpus &&
			     percent / 100.0 <= lb_bearable_busy(&defaults.cpu,
								 cpus,
								 allowed + 1)))
				ck_abort_msg("%u CPUs at %u%%", cpus, percent);
		}
}

START_TEST(test_network_classes_change_after_15_and_81_percent)
{
	for (int permille = 0; permille <= 1000; permille++)
		ck_assert_int_eq(lb_classify(&defaults.net, permille * 0.001),
				 permille <= 150   ? LB_LIGHT
				 : permille <= 810 ? LB_MEDIUM
						   : LB_HEAVY);
}

static lb_outlook_t random_outlook(void)
{
	lb_outlook_t outlook = {.rise_count = below(LB_MAX_RISES + 1)};
	lb_rise_t rise = {.at_sec = NOW_SEC};

	for (uint32_t r = 0; r < outlook.rise_count; r++) {
		rise.at_sec += HOUR_SEC * (1 + below(3));
		rise.busy += 0.05 * (1 + below(5));
		rise.longest_gap_sec += HOUR_SEC * below(6);
		outlook.rises[r] = rise;
	}
	return outlook;
}

/* From few values, so that there are many ties. */
static lb_node_state_t random_node(const lb_outlook_t *outlooks)
{
	lb_node_state_t node = {.cpus = 2 * below(9)};

	node.held_cpus = below(2) * below(node.cpus + 1);
	node.job_count = below(node.held_cpus + 1);
	node.weight = below(3);
	node.outlook = below(3) ? &outlooks[below(OUTLOOKS)] : NULL;
	node.unallocated_mb = 1000ULL * below(5);
	node.charged_mb = 1000ULL * below(3);
	node.charged_net_jobs = below(2);
	node.asleep = !below(8);
	node.power_level = below(3);
	node.file_level = below(2);
	node.figures[LB_BUSY].value = below(2) * below(11) / 10.0;
	node.figures[LB_AVAIL_MB].value = 1000.0 * below(5);
	node.figures[LB_AVAIL_MB].source =
		below(2) ? LB_LOAD_SLURM : LB_FROM_NOWHERE;
	node.figures[LB_NET_USED].value = below(11) / 10.0;
	node.figures[LB_SPEED].value = 1 + below(2);
	node.figures[LB_BANDWIDTH_BPS].value = 1e9 * (1 + below(2));
	return node;
}

static lb_query_t random_query(const lb_policy_t *policy)
{
	lb_query_t query = {.policy = policy, .now_sec = NOW_SEC};

	query.heuristic = 1 + below(LB_HEURISTIC_COUNT - 1);
	query.cap = below(LB_CAP_NONE + 1);
	query.duration_sec = below(8) ? HOUR_SEC * below(12) : INFINITY;
	query.cpus = 1 + below(4);
	query.memory_mb = 1000ULL * below(3);
	query.whole_node = !below(5);
	query.seed = below(1000);
	return query;
}

START_TEST(test_no_longer_job_ranks_a_node_better)
{
	lb_outlook_t outlooks[OUTLOOKS];

	srand48(1);
	for (int round = 0; round < 20000; round++) {
		lb_query_t query = random_query(&defaults);
		lb_query_t ready = {&defaults, .heuristic = query.heuristic};
		lb_node_state_t node;
		lb_rank_t real, least;

		for (int o = 0; o < OUTLOOKS && round % 100 == 0; o++)
			outlooks[o] = random_outlook();
		node = random_node(outlooks);
		real = lb_node_rank(&node, &query);
		least = lb_node_rank(&node, &ready);
		if (lb_compare_ranks(&real, &least) < 0)
			ck_abort_msg("round %d", round);
	}
}

static bool in_offer(const void *offered, uint32_t node)
{
	return !offered || ((const bool *) offered)[node];
}

static int compare_candidates(const void *left, const void *right)
{
	const lb_candidate_t *a = left, *b = right;
	int order = lb_compare_ranks(&a->rank, &b->rank);

	return order ? order : (int) a->node - (int) b->node;
}

static uint32_t sort_all(const lb_node_state_t *nodes, const lb_query_t *query,
			 const bool *offered, lb_candidate_t *sorted)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < NODES; i++) {
		const lb_node_state_t *node = &nodes[i];

		if (offered[i] && node->cpus &&
		    query->memory_mb <= node->unallocated_mb &&
		    node->held_cpus + lb_node_needed(node, query) <=
			    lb_node_allowed(node, query))
			sorted[count++] =
				(lb_candidate_t){lb_node_rank(node, query), i};
	}
	qsort(sorted, count, sizeof(*sorted), compare_candidates);
	return count;
}

/* The lots are the table's own, so take them from its whole list. */
static void draw_lots(lb_table_t *table, const lb_query_t *query,
		      const lb_offer_t *offer, lb_candidate_t *sorted,
		      uint32_t count)
{
	lb_candidate_t all[NODES];
	double lots[NODES] = {0};

	ck_assert_uint_eq(lb_table_best(table, query, offer, all, NODES),
			  count);
	for (uint32_t c = 0; c < count; c++)
		lots[all[c].node] = all[c].rank.cost;
	for (uint32_t c = 0; c < count; c++)
		sorted[c].rank.cost = lots[sorted[c].node];
	qsort(sorted, count, sizeof(*sorted), compare_candidates);
}

static void check_best(lb_table_t *table, const lb_node_state_t *nodes,
		       const lb_query_t *query)
{
	uint32_t most = below(below(2) ? 12 : NODES + 1), share = 1 + below(4);
	lb_candidate_t sorted[NODES], best[NODES];
	bool offered[NODES];
	lb_offer_t offer = {in_offer, offered};
	uint32_t count, found;

	for (uint32_t i = 0; i < NODES; i++)
		offered[i] = below(4) < share;
	count = sort_all(nodes, query, offered, sorted);
	found = lb_table_best(table, query, &offer, best, most);
	ck_assert_uint_eq(found, count < most ? count : most);
	if (query->heuristic == LB_HEURISTIC_RANDOM)
		draw_lots(table, query, &offer, sorted, count);
	for (uint32_t c = 0; c < found; c++)
		if (best[c].node != sorted[c].node ||
		    (query->heuristic != LB_HEURISTIC_RANDOM &&
		     lb_compare_ranks(&best[c].rank, &sorted[c].rank)))
			ck_abort_msg("place %u by %s", c,
				     lb_heuristic_name(query->heuristic));
}

static void check_closed(lb_table_t *table, const lb_node_state_t *nodes,
			 const lb_query_t *query)
{
	uint32_t listed[NODES] = {0}, count;
	const uint32_t *closed = lb_table_closed(table, query, &count);

	ck_assert(!count || lb_table_any_loaded(table));
	for (uint32_t c = 0; c < count; c++)
		listed[closed[c]]++;
	for (uint32_t i = 0; i < NODES; i++)
		if (listed[i] != !lb_node_admits(&nodes[i], query))
			ck_abort_msg("node %u is listed %u times", i,
				     listed[i]);
}

START_TEST(test_table_agrees_with_sorting_all_nodes)
{
	lb_policy_t policy = defaults;
	lb_node_state_t nodes[NODES] = {0};
	lb_outlook_t outlooks[OUTLOOKS] = {0};
	lb_table_t *table;

	srand48(_i);
	policy.weight_first = _i & 1;
	policy.skip_above_jobs = _i & 2 ? 1 : UINT32_MAX;
	table = lb_table_create(NODES, &policy);
	for (int round = 0; round < 2000; round++) {
		lb_query_t query = random_query(&policy);
		lb_outlook_t *changed = &outlooks[below(OUTLOOKS)];

		*changed = random_outlook();
		for (uint32_t i = 0; i < NODES; i++)
			if (nodes[i].outlook == changed)
				lb_table_set(table, i, &nodes[i]);
		for (uint32_t n = below(below(20) ? 3 : 2 * NODES); n; n--) {
			uint32_t i = below(NODES);

			nodes[i] = random_node(outlooks);
			lb_table_set(table, i, &nodes[i]);
		}
		if (!below(10))
			lb_table_tidy(table);
		check_best(table, nodes, &query);
		check_closed(table, nodes, &query);
	}
	lb_table_free(table);
}

static lb_node_state_t idle_node(double bandwidth_bps, double net_used)
{
	return (lb_node_state_t){
		.cpus = 4,
		.figures = {[LB_BANDWIDTH_BPS] = {bandwidth_bps},
			    [LB_NET_USED] = {net_used}}};
}

START_TEST(test_random_is_uniform_and_independent_over_consecutive_seeds)
{
	enum {
		CHOICES = 8,
		EXPECTED = 1000
	};
	lb_table_t *table = lb_table_create(CHOICES, &defaults);
	lb_query_t query = {&defaults, LB_HEURISTIC_RANDOM, .cpus = 1};
	uint32_t follows[CHOICES][CHOICES] = {0};
	lb_candidate_t best = {0};

	for (uint32_t i = 0; i < CHOICES; i++) {
		lb_node_state_t node = idle_node(1e9, 0);

		node.weight = i;
		node.held_cpus = i % 4;
		lb_table_set(table, i, &node);
	}
	for (int draw = 0; draw < CHOICES * CHOICES * EXPECTED; draw++) {
		uint32_t before = best.node;

		query.seed++;
		lb_table_best(table, &query, &(lb_offer_t){in_offer, NULL},
			      &best, 1);
		follows[before][best.node]++;
	}
	for (uint32_t a = 0; a < CHOICES; a++)
		for (uint32_t b = 0; b < CHOICES; b++)
			ck_assert_double_eq_tol(follows[a][b], EXPECTED,
						5 * sqrt(EXPECTED));
	lb_table_free(table);
}

START_TEST(test_heavy_network_nodes_come_last_for_net_jobs_only)
{
	lb_node_state_t nodes[] = {idle_node(100e9, 0.82), idle_node(1e9, 0.81),
				   idle_node(1e9, 0), idle_node(1e9, 0)};
	lb_table_t *table = lb_table_create(COUNT(nodes), &defaults);
	lb_query_t query = {&defaults, LB_HEURISTIC_NET, .cpus = 1};
	lb_offer_t offer = {in_offer, NULL};
	lb_candidate_t best[COUNT(nodes)];

	nodes[2].asleep = true;
	for (uint32_t i = 0; i < COUNT(nodes); i++)
		lb_table_set(table, i, &nodes[i]);
	ck_assert_uint_eq(lb_table_best(table, &query, &offer, best, 4), 4);
	ck_assert_uint_eq(best[0].node, 3);
	ck_assert_uint_eq(best[1].node, 1);
	ck_assert_uint_eq(best[2].node, 2);
	ck_assert_uint_eq(best[3].node, 0);
	query.heuristic = LB_HEURISTIC_CPU;
	ck_assert_uint_eq(lb_table_best(table, &query, &offer, best, 1), 1);
	ck_assert_uint_eq(best[0].node, 0);
	lb_table_free(table);
}

START_TEST(test_weight_decides_among_nodes_that_a_calendar_leaves_nothing)
{
	static const lb_outlook_t outlook = {.rises = {{1, 1, HOUR_SEC}},
					     .rise_count = 1};
	lb_table_t *table = lb_table_create(2, &defaults);
	lb_query_t query = {&defaults, LB_HEURISTIC_PARALLEL, LB_CAP_NONE,
			    .cpus = 1, .duration_sec = 2};
	lb_candidate_t best;

	for (uint32_t i = 0; i < 2; i++)
		lb_table_set(
			table, i,
			&(lb_node_state_t){.cpus = 4,
					   .held_cpus = 1,
					   .weight = i,
					   .outlook = &outlook,
					   .figures[LB_SPEED].value = 1 + i});
	ck_assert_uint_eq(lb_table_best(table, &query,
					&(lb_offer_t){in_offer, NULL}, &best,
					1),
			  1);
	ck_assert_uint_eq(best.node, 0);
	lb_table_free(table);
}

START_TEST(test_each_heuristic_ranks_on_what_is_left)
{
	static const double merits[LB_HEURISTIC_COUNT] = {
		[LB_HEURISTIC_CPU] = 2 * 0.5,
		[LB_HEURISTIC_PARALLEL] = 2 * 0.5 * (6 - 2),
		[LB_HEURISTIC_MEM] = 3000 - 500,
		[LB_HEURISTIC_NET] = 8e9 * 0.75 / 2,
		[LB_HEURISTIC_LEAST_LOADED] = 0.5,
		[LB_HEURISTIC_PACE] = 2 * 0.5};
	lb_node_state_t node = {.cpus = 10,
				.held_cpus = 2,
				.unallocated_mb = 4000,
				.charged_mb = 500,
				.charged_net_jobs = 1,
				.figures = {[LB_BUSY] = {0.5},
					    [LB_AVAIL_MB] = {3000},
					    [LB_NET_USED] = {0.25},
					    [LB_SPEED] = {2},
					    [LB_BANDWIDTH_BPS] = {8e9}}};
	lb_query_t query = {.policy = &defaults};

	for (; query.heuristic < LB_HEURISTIC_COUNT; query.heuristic++)
		ck_assert_double_eq(lb_node_merit(&node, &query).value,
				    merits[query.heuristic]);
	query.heuristic = LB_HEURISTIC_MEM;
	node.unallocated_mb = 2000;
	ck_assert_double_eq(lb_node_merit(&node, &query).value, 2000);
}

static int order(const lb_node_state_t *a, const lb_node_state_t *b,
		 lb_heuristic_t heuristic)
{
	lb_query_t query = {&defaults, heuristic, .cpus = 1};
	lb_rank_t first = lb_node_rank(a, &query);
	lb_rank_t second = lb_node_rank(b, &query);

	return lb_compare_ranks(&first, &second);
}

START_TEST(test_power_breaks_only_ties)
{
	lb_node_state_t frugal = idle_node(1e9, 0), hungry = frugal;
	lb_node_state_t unknown = frugal, changed;

	frugal.power_level = 40;
	hungry.power_level = 50;
	/* Light load is noise, and leaves the tie. */
	frugal.figures[LB_BUSY].value = 0.03;
	ck_assert_int_lt(order(&frugal, &hungry, _i), 0);
	ck_assert_int_lt(order(&hungry, &unknown, _i), 0);
	changed = frugal;
	changed.weight++;
	ck_assert_int_gt(order(&changed, &hungry, _i), 0);
	changed = frugal;
	changed.figures[LB_BUSY].value = 0.3;
	ck_assert_int_gt(order(&changed, &hungry, _i), 0);
	changed = frugal;
	changed.held_cpus = 1;
	ck_assert_int_gt(order(&changed, &hungry, _i), 0);
}

START_TEST(test_file_traffic_breaks_ties_for_net_jobs_only)
{
	lb_node_state_t quiet = idle_node(1e9, 0), reading = quiet;

	reading.file_level = 2;
	ck_assert_int_lt(order(&quiet, &reading, LB_HEURISTIC_NET), 0);
	ck_assert_int_eq(order(&quiet, &reading, LB_HEURISTIC_CPU), 0);
	quiet.figures[LB_NET_USED].value = 0.1;
	ck_assert_int_gt(order(&quiet, &reading, LB_HEURISTIC_NET), 0);
}

int main(void)
{
	TCase *cases = tcase_create("policy");

	tcase_add_test(cases, test_cpu_rule_is_exact_at_every_whole_percent);
	tcase_add_loop_test(cases, test_bearable_busy_inverts_the_cpu_rule, 0,
			    4);
	tcase_add_test(
		cases,
		test_a_whole_percent_is_bearable_just_when_the_rule_allows);
	tcase_add_test(cases,
		       test_network_classes_change_after_15_and_81_percent);
	tcase_add_test(cases, test_no_longer_job_ranks_a_node_better);
	tcase_add_loop_test(cases, test_table_agrees_with_sorting_all_nodes, 0,
			    8);
	tcase_add_test(
		cases,
		test_random_is_uniform_and_independent_over_consecutive_seeds);
	tcase_add_test(cases,
		       test_heavy_network_nodes_come_last_for_net_jobs_only);
	tcase_add_test(
		cases,
		test_weight_decides_among_nodes_that_a_calendar_leaves_nothing);
	tcase_add_test(cases, test_each_heuristic_ranks_on_what_is_left);
	tcase_add_loop_test(cases, test_power_breaks_only_ties,
			    LB_HEURISTIC_CPU, LB_HEURISTIC_NET + 1);
	tcase_add_test(cases, test_file_traffic_breaks_ties_for_net_jobs_only);
	return run_suite("policy", cases);
}
