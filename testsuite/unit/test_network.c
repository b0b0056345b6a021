/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Groups and link scales from switches. */

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "core/planner/network.h"
#include "suite.h"

#define RATE 0.5
#define NODES 24
#define SWITCHES 12
#define LEVELS 4

static bool covers(const lb_switch_t *s, uint32_t node)
{
	for (uint32_t n = 0; n < s->node_count; n++)
		if (s->nodes[n] == node)
			return true;
	return false;
}

static double scale_by_search(const lb_switch_t *switches, size_t count,
			      uint32_t a, uint32_t b)
{
	uint32_t lowest = UINT32_MAX, above_all = 0;

	for (const lb_switch_t *s = switches; s < switches + count; s++) {
		if (s->level >= above_all)
			above_all = s->level + 1;
		if (s->level < lowest && covers(s, a) && covers(s, b))
			lowest = s->level;
	}
	return 1 / pow(RATE, fmin(lowest, above_all));
}

/* Not even trees: nodes are under several switches of a level, or none. */
START_TEST(test_any_switches_give_the_scale_of_the_lowest_shared_one)
{
	uint32_t nodes[SWITCHES][NODES];
	lb_switch_t switches[SWITCHES];
	size_t count = 1 + _i % SWITCHES;
	lb_network_t network;
	lb_links_t links;

	srand48(_i);
	for (size_t s = 0; s < count; s++) {
		lb_switch_t *made = &switches[s];

		*made = (lb_switch_t){lrand48() % LEVELS, 0, nodes[s]};
		for (uint32_t i = 0; i < NODES; i++)
			if (drand48() < (made->level + 1.0) / LEVELS)
				made->nodes[made->node_count++] = i;
	}
	ck_assert(!lb_network_of_switches(&network, NODES, switches, count,
					  RATE));
	links = lb_network_links(&network);
	for (uint32_t a = 0; a < NODES; a++)
		for (uint32_t b = 0; b < NODES; b++)
			ck_assert_double_eq(lb_link_scale(&links, a, b),
					    a == b ? 0
						   : scale_by_search(switches,
								     count, a,
								     b));
	lb_network_clear(&network);
}

/* Two nodes on each leaf, two switches above them, and one on top. */
static lb_network_t tree(uint32_t leaf_count)
{
	uint32_t count = 2 * leaf_count, half = leaf_count / 2 * 2;
	uint32_t *nodes = calloc(count, sizeof(*nodes));
	lb_switch_t *switches = calloc(leaf_count + 3, sizeof(*switches));
	lb_network_t network;

	for (uint32_t i = 0; i < count; i++)
		nodes[i] = i;
	for (size_t s = 0; s < leaf_count; s++)
		switches[s] = (lb_switch_t){0, 2, nodes + 2 * s};
	switches[leaf_count] = (lb_switch_t){1, half, nodes};
	switches[leaf_count + 1] = (lb_switch_t){1, count - half, nodes + half};
	switches[leaf_count + 2] = (lb_switch_t){2, count, nodes};
	ck_assert(!lb_network_of_switches(&network, count, switches,
					  leaf_count + 3, RATE));
	free(nodes);
	free(switches);
	return network;
}

START_TEST(test_too_many_leaves_give_way_to_the_level_above)
{
	bool too_many = _i;
	lb_network_t network = tree(LB_MAX_GROUPS + too_many);
	lb_links_t links = lb_network_links(&network);

	ck_assert_uint_eq(network.group_count, too_many ? 2 : LB_MAX_GROUPS);
	ck_assert_uint_eq(network.merged_levels, too_many);
	ck_assert_double_eq(lb_link_scale(&links, 0, 1), too_many ? 2 : 1);
	ck_assert_double_eq(lb_link_scale(&links, 0, 2), 2);
	ck_assert_double_eq(lb_link_scale(&links, 0, 2 * LB_MAX_GROUPS - 1), 4);
	lb_network_clear(&network);
}

START_TEST(test_no_switches_and_absurd_depths)
{
	lb_switch_t deep = {60000, 2, (uint32_t[]){0, 1}};
	lb_network_t network;
	lb_links_t links;

	ck_assert(!lb_network_of_switches(&network, 3, NULL, 0, RATE));
	links = lb_network_links(&network);
	ck_assert_double_eq(lb_link_scale(&links, 0, 2), 1);

	ck_assert(!lb_network_of_switches(&network, 3, &deep, 1, RATE));
	links = lb_network_links(&network);
	ck_assert_double_finite(lb_link_scale(&links, 0, 2));
	lb_network_clear(&network);
}

int main(void)
{
	TCase *cases = tcase_create("switches");

	tcase_add_loop_test(
		cases,
		test_any_switches_give_the_scale_of_the_lowest_shared_one, 0,
		4 * SWITCHES);
	tcase_add_loop_test(
		cases, test_too_many_leaves_give_way_to_the_level_above, 0, 2);
	tcase_add_test(cases, test_no_switches_and_absurd_depths);
	return run_suite("network", cases);
}
