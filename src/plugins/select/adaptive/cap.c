/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/cap.h"

#include "plugins/select/adaptive/request.h"

#pragma weak node_record_count
#pragma weak node_record_table_ptr

static bool _any_cap(const lb_view_t *view)
{
	return view->table && view->query.cap != LB_CAP_NONE &&
	       lb_table_any_loaded(view->table);
}

bool lb_cap_admits(const lb_view_t *view, uint32_t node)
{
	return !view->table ||
	       lb_node_admits(lb_table_node(view->table, node), &view->query);
}

void lb_cap_offer(const lb_test_t *test, lb_view_t *view)
{
	uint32_t count = 0;
	const uint32_t *closed =
		_any_cap(view)
			? lb_table_closed(view->table, &view->query, &count)
			: NULL;

	for (uint32_t n = 0; n < count; n++) {
		if (view->kept_off == LB_NO_NODE &&
		    bit_test(test->nodes, closed[n]))
			view->kept_off = closed[n];
		bit_clear(test->nodes, closed[n]);
	}
}

/* Steps to the next chosen node that goes over its cap, or over its CPUs. */
static bool _next_over(const lb_test_t *test, const lb_view_t *view,
		       bool over_cap, lb_excess_t *excess)
{
	const job_resources_t *held = test->job->job_resrcs;
	uint32_t chosen = bit_set_count(test->nodes);
	uint32_t i = excess->passed ? excess->node + 1 : bit_ffs(test->nodes);

	for (; excess->passed < chosen; i++) {
		const lb_node_state_t *state = lb_table_node(view->table, i);
		uint32_t offset = excess->passed, allowed, given;

		if (!bit_test(test->nodes, i))
			continue;
		excess->passed++;
		allowed = over_cap ? lb_node_allowed(state, &view->query)
				   : state->cpus;
		if (over_cap && allowed == state->cpus)
			continue;
		/* A forecast has no allocation. */
		given = held && held->cpus && offset < held->nhosts
				? lb_given_cpus(held, node_record_table_ptr[i],
						offset)
				: MAX(lb_node_needed(state, &view->query),
				      test->job->details->min_cpus / chosen);
		excess->node = i;
		excess->cpus = state->held_cpus + given;
		if (excess->cpus > allowed)
			return true;
	}
	return false;
}

bool lb_cap_next_excess(const lb_test_t *test, const lb_view_t *view,
			lb_excess_t *excess)
{
	return _any_cap(view) && _next_over(test, view, true, excess);
}

/*
 * Leave that many idle cores and mask the rest. Whole sockets are left if Slurm
 * hands out sockets; otherwise some of each, as a GPU may need its own.
 */
static void _mask_cores(lb_exclusion_t *exclusion, const node_record_t *node,
			uint32_t leave)
{
	uint32_t sockets = MAX(node->tot_sockets, 1);
	uint32_t per_socket = node->tot_cores / sockets;
	bitstr_t *usable = node->node_spec_bitmap;
	bitoff_t first;
	bitstr_t *masked = lb_exclusion_cores(exclusion, node, &first);

	if ((slurm_conf.select_type_param & CR_SOCKET) ||
	    per_socket * sockets != node->tot_cores)
		sockets = 1;
	for (uint32_t turn = 0; turn < node->tot_cores; turn++) {
		uint32_t core = turn % sockets * per_socket + turn / sockets;

		if (bit_test(masked, first + core) ||
		    (usable && core < bit_size(usable) &&
		     !bit_test(usable, core)) ||
		    lb_cons_tres_core_in_use(node->index, core))
			continue;
		if (leave)
			leave--;
		else
			bit_set(masked, first + core);
	}
}

int lb_cap_test_masked(const lb_test_t *test, const lb_view_t *view)
{
	lb_test_t masked = *test;
	lb_exclusion_t exclusion;
	int rc;

	if (!_any_cap(view))
		return lb_cons_tres_test(test);
	lb_exclusion_begin(&exclusion, test->tail, node_record_count);
	for (int i = 0; i < node_record_count; i++) {
		const lb_node_state_t *state = lb_table_node(view->table, i);
		const node_record_t *node = node_record_table_ptr[i];
		uint32_t allowed;

		if (!node || !bit_test(test->nodes, i) ||
		    (allowed = lb_node_allowed(state, &view->query)) ==
			    state->cpus)
			continue;
		if (allowed < lb_node_needed(state, &view->query))
			bit_clear(test->nodes, i);
		else
			_mask_cores(&exclusion, node,
				    (allowed - MIN(allowed, state->held_cpus)) /
					    lb_cpus_per_core(node));
	}
	masked.tail = exclusion.tail;
	rc = lb_cons_tres_test(&masked);
	lb_exclusion_end(&exclusion);
	return rc;
}

static int _test_within_caps(const lb_test_t *test, lb_view_t *view)
{
	lb_excess_t excess = {0};
	bitstr_t *offer;
	int rc;

	if (!_any_cap(view))
		return lb_cons_tres_test(test);
	offer = bit_copy(test->nodes);
	rc = lb_cons_tres_test(test);
	if (rc == SLURM_SUCCESS && lb_cap_next_excess(test, view, &excess)) {
		view->kept_off = excess.node;
		lb_cons_tres_discard(test);
		bit_copybits(test->nodes, offer);
		rc = lb_cap_test_masked(test, view);
	}
	FREE_NULL_BITMAP(offer);
	return rc;
}

int lb_cap_test(const lb_test_t *test, lb_view_t *view)
{
	int rc = _test_within_caps(test, view);
	lb_excess_t shared = {0};

	if (rc != SLURM_SUCCESS || !test->could_suspend || !view->table ||
	    !_next_over(test, view, false, &shared))
		return rc;
	lb_cons_tres_discard(test);
	return ESLURM_NODES_BUSY;
}
