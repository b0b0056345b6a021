/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/favour.h"

#include "controller/job.h"

#pragma weak cg_node_bitmap
#pragma weak idle_node_bitmap
#pragma weak rs_node_bitmap

/* Sleeping nodes rank last anyway. */
static void _drop_flagged(const job_record_t *job, bitstr_t *nodes)
{
	const node_record_t *node;

	if (!job->details->features_use && !job->resv_ptr)
		return;
	for (int i = 0; (node = next_node(&i)); i++)
		if (node->sched_weight >> LB_WEIGHT_BITS)
			bit_clear(nodes, i);
}

/* Backfill is offered these, but tries no start if the answer has one. */
static void _drop_unready(bitstr_t *nodes)
{
	bit_and_not(nodes, cg_node_bitmap);
	bit_and_not(nodes, rs_node_bitmap);
}

/* Takes over the part, which is worth a try if it is less than the next. */
static int _add(bitstr_t **parts, int count, bitstr_t *part, bitstr_t *next)
{
	if (bit_ffs(part) >= 0 && !bit_equal(part, next))
		parts[count++] = part;
	else
		FREE_NULL_BITMAP(part);
	return count;
}

int lb_favoured(const lb_test_t *test, bool ranked,
		bitstr_t *parts[LB_MAX_FAVOURED])
{
	/* A job that takes as many nodes as it can get must see them all. */
	bool fixed_width = test->req_nodes <= test->min_nodes;
	bitstr_t *ready = bit_copy(test->nodes);
	int count = 0;

	if (test->mode != SELECT_MODE_RUN_NOW)
		_drop_unready(ready);
	else if (fixed_width)
		_drop_flagged(test->job, ready);
	/*
	 * Slurm has taken out the nodes that others use. Given only full ones,
	 * it would oversubscribe where it may.
	 */
	if (ranked && fixed_width && lb_closes_its_nodes(test->job) &&
	    !lb_may_share_cpus(test->job)) {
		bitstr_t *own = bit_copy(ready);

		bit_and_not(own, idle_node_bitmap);
		count = _add(parts, count, own, ready);
	}
	return _add(parts, count, ready, test->nodes);
}

bool lb_chose_owners_node(const lb_test_t *test)
{
	return lb_closes_its_nodes(test->job) &&
	       !bit_super_set(test->nodes, idle_node_bitmap);
}
