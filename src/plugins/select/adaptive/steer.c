/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * cons_tres takes the lightest nodes first, so ranks become weights for the
 * length of one call. Its time grows with nodes times distinct weights: it is
 * shown the best few nodes first, then eight times as many, and so on.
 */

#include "plugins/select/adaptive/steer.h"

#include "core/policy/room.h"
#include "plugins/select/adaptive/favour.h"

#pragma weak node_record_count
#pragma weak node_record_table_ptr

#define MAX_WEIGHTS 128

typedef struct {
	uint32_t weight;
	uint64_t sched_weight;
} saved_t;

/* Among nodes of one rank, stock chooses. */
static saved_t *_set_weights(const lb_candidate_t *shown, uint32_t count)
{
	saved_t *saved = xcalloc_nz(count, sizeof(*saved));
	uint64_t steps = MAX(count, MAX_WEIGHTS), step = 0;

	for (uint32_t s = 0; s < count; s++) {
		node_record_t *node = node_record_table_ptr[shown[s].node];

		step += s &&
			lb_compare_ranks(&shown[s - 1].rank, &shown[s].rank);
		saved[s] = (saved_t){node->weight, node->sched_weight};
		node->weight = 1 + step * MAX_WEIGHTS / steps;
		node->sched_weight = (node->sched_weight >>
				      LB_WEIGHT_BITS << LB_WEIGHT_BITS) |
				     ((uint64_t) node->weight << 8);
	}
	return saved;
}

/* sched/builtin makes its forecasts with the nodes locked only for reading. */
static bool _may_weigh(const lb_test_t *test)
{
	return test->mode == SELECT_MODE_RUN_NOW ||
	       xstrcmp(slurm_conf.schedtype, "sched/builtin");
}

static int _try_window(const lb_test_t *test, lb_view_t *view,
		       const lb_candidate_t *shown, uint32_t count)
{
	bitstr_t *required = test->job->details->req_node_bitmap;
	uint32_t weighed = _may_weigh(test) ? count : 0;
	saved_t *saved = _set_weights(shown, weighed);
	lb_test_t window = *test;
	int rc;

	window.preemptable = NULL;
	window.nodes = bit_alloc(bit_size(test->nodes));
	if (required) {
		bit_or(window.nodes, required);
		bit_and(window.nodes, test->nodes);
	}
	for (uint32_t s = 0; s < count; s++)
		bit_set(window.nodes, shown[s].node);
	rc = lb_cap_test(&window, view);
	for (uint32_t s = 0; s < weighed; s++) {
		node_record_t *node = node_record_table_ptr[shown[s].node];

		node->weight = saved[s].weight;
		node->sched_weight = saved[s].sched_weight;
	}
	if (rc == SLURM_SUCCESS)
		bit_copybits(test->nodes, window.nodes);
	FREE_NULL_BITMAP(window.nodes);
	xfree(saved);
	return rc;
}

/* A job that takes as many nodes as it can get must see them all. */
static uint64_t _first_window(const lb_test_t *test)
{
	return test->req_nodes > test->min_nodes
		       ? (uint64_t) node_record_count
		       : lb_first_window(test->min_nodes);
}

static bool _offered(const void *nodes, uint32_t node)
{
	return bit_test((bitstr_t *) nodes, node);
}

int lb_steer_in_order(const lb_test_t *test, lb_view_t *view,
		      const uint32_t *nodes, uint32_t count)
{
	uint32_t next = 0, shown_count = 0;
	lb_candidate_t *shown = NULL;
	int rc = ESLURM_NODES_BUSY;

	for (uint64_t window = _first_window(test);
	     rc != SLURM_SUCCESS && next < count; window *= LB_WINDOW_GROWTH) {
		uint32_t before = shown_count;

		xrecalloc(shown, MIN(window, count), sizeof(*shown));
		for (; next < count && shown_count < window; next++)
			if (_offered(test->nodes, nodes[next]) &&
			    lb_cap_admits(view, nodes[next]))
				shown[shown_count++] = (lb_candidate_t){
					{.tier = next}, nodes[next]};
		if (shown_count > before)
			rc = _try_window(test, view, shown, shown_count);
	}
	xfree(shown);
	return rc;
}

/* Those before the chosen one did not fit. */
static lb_choice_t _choice(const lb_test_t *test, const lb_candidate_t *shown,
			   uint32_t count)
{
	lb_choice_t choice = {LB_NO_NODE, LB_NO_NODE};

	for (uint32_t s = 0; s < count && choice.runner_up == LB_NO_NODE; s++) {
		bool taken = bit_test(test->nodes, shown[s].node);

		if (taken && choice.chosen == LB_NO_NODE)
			choice.chosen = shown[s].node;
		else if (!taken && choice.chosen != LB_NO_NODE)
			choice.runner_up = shown[s].node;
	}
	return choice;
}

/* With no pick, by the query's heuristic. */
int lb_steer_by_pick(const lb_test_t *test, lb_view_t *view,
		     const lb_pick_t *pick, lb_choice_t *choice)
{
	lb_offer_t offer = {_offered, test->nodes};
	lb_candidate_t *shown = NULL;
	int rc = ESLURM_NODES_BUSY;
	uint32_t count = 0;

	for (uint64_t window = _first_window(test); rc != SLURM_SUCCESS;
	     window *= LB_WINDOW_GROWTH) {
		uint32_t most = MIN(window, (uint64_t) node_record_count);
		uint32_t before = count;

		xrecalloc(shown, most, sizeof(*shown));
		count = pick ? lb_pick_best(pick, view->table, &view->query,
					    &offer, shown, most)
			     : lb_table_best(view->table, &view->query, &offer,
					     shown, most);
		if (count > before && count >= test->min_nodes)
			rc = _try_window(test, view, shown, count);
		if (count < window)
			break;
	}
	if (rc == SLURM_SUCCESS)
		*choice = _choice(test, shown, count);
	xfree(shown);
	return rc;
}

int lb_steer_by_heuristic(const lb_test_t *test, lb_view_t *view,
			  lb_choice_t *choice)
{
	return lb_steer_by_pick(test, view, NULL, choice);
}

bool lb_steer_can_improve(const lb_test_t *test, const lb_view_t *view,
			  const bitstr_t *offer, lb_pick_t *pick)
{
	const job_details_t *details = test->job->details;
	uint32_t chosen = bit_set_count(test->nodes);

	/* Those nodes set its pace, or it takes as many as it can get. */
	if (details->req_node_bitmap || test->req_nodes > test->min_nodes)
		return false;
	*pick = (lb_pick_t){.least_cpus =
				    details->overcommit ? 1 : details->min_cpus,
			    .least_nodes = test->min_nodes};
	for (bitoff_t i = bit_ffs(test->nodes); chosen; i++) {
		if (!bit_test(test->nodes, i))
			continue;
		lb_pick_add(pick, lb_table_node(view->table, i), &view->query);
		chosen--;
	}
	return lb_pick_can_improve(pick, view->table, &view->query,
				   &(lb_offer_t){_offered, offer});
}
