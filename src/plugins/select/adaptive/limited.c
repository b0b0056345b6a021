/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/limited.h"

#include "controller/limits.h"
#include "plugins/select/adaptive/explain.h"
#include "plugins/select/adaptive/gate.h"
#include "plugins/select/adaptive/moving.h"
#include "plugins/select/adaptive/place.h"

static bool _preempts(const lb_test_t *test)
{
	return test->preempted && *test->preempted &&
	       !list_is_empty(*test->preempted);
}

bool lb_choice_within_limits(const lb_test_t *test)
{
	const job_resources_t *held = test->job->job_resrcs;
	lb_grant_t grant = {test->nodes, test->job->total_cpus, 0};

	for (uint32_t n = 0; held && held->memory_allocated && n < held->nhosts;
	     n++)
		grant.memory_mb += held->memory_allocated[n];
	return lb_within_limits(test->job, grant);
}

/* Where a job preempts, the nodes are already stock's choice. */
static bool _refused(const lb_test_t *test, int rc)
{
	return rc == SLURM_SUCCESS && !_preempts(test) &&
	       !lb_choice_within_limits(test);
}

static void _start_over(const lb_test_t *test, bitstr_t *offer)
{
	lb_cons_tres_discard(test);
	lb_explain_forget();
	bit_copybits(test->nodes, offer);
}

static int _place_among(const lb_test_t *test, bitstr_t *stocks,
			bitstr_t *others)
{
	_start_over(test, stocks);
	bit_or(test->nodes, others);
	return lb_place(test, (lb_guidance_t){0});
}

/* Leaves the nodes that have no more CPUs or memory than one of the models. */
static void _keep_no_larger(bitstr_t *nodes, bitstr_t *models)
{
	uint64_t cpus = 0, memory_mb = 0;
	const node_record_t *node;

	for (int i = 0; (node = next_node(&i)); i++) {
		if (!bit_test(models, i))
			continue;
		cpus = MAX(cpus, node->cpus_efctv);
		memory_mb = MAX(memory_mb, node->real_memory);
	}
	for (int i = 0; (node = next_node(&i)); i++)
		if (node->cpus_efctv > cpus || node->real_memory > memory_mb)
			bit_clear(nodes, i);
}

/*
 * If stock's choice breaks a limit too, Slurm refuses that and names the limit.
 * If not, ever fewer others compete with its nodes, until one choice passes.
 */
static int _choose_again(const lb_test_t *test, bitstr_t *offer)
{
	bitstr_t *stocks;
	int rc;

	_start_over(test, offer);
	rc = lb_cons_tres_test(test);
	if (rc != SLURM_SUCCESS || _preempts(test) ||
	    !lb_choice_within_limits(test))
		return rc;
	stocks = bit_copy(test->nodes);
	lb_keep_counted_nodes(test->job, offer);
	rc = _place_among(test, stocks, offer);
	if (_refused(test, rc)) {
		_keep_no_larger(offer, stocks);
		rc = _place_among(test, stocks, offer);
	}
	if (_refused(test, rc))
		rc = _place_among(test, stocks, stocks);
	FREE_NULL_BITMAP(stocks);
	return rc;
}

/* Many jobs may wait at a limit, and stock need not be asked twice for them. */
static bool _may_differ_from_stock(const lb_test_t *test)
{
	return lb_array_id(test->job) || lb_is_moving(test->job) ||
	       !lb_leaves_to_stock(test);
}

int lb_limited_test(const lb_test_t *test)
{
	bitstr_t *offer;
	int rc;

	if (!lb_gate_withhold(test))
		return ESLURM_NODES_BUSY;
	if (test->mode != SELECT_MODE_RUN_NOW || !lb_any_limits() ||
	    !_may_differ_from_stock(test))
		return lb_gate_test(test);
	offer = bit_copy(test->nodes);
	rc = lb_gate_test(test);
	if (_refused(test, rc) &&
	    (rc = _choose_again(test, offer)) == SLURM_SUCCESS)
		lb_gate_choose_task_again(test);
	FREE_NULL_BITMAP(offer);
	return rc;
}
