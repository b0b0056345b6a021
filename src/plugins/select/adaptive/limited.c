/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/limited.h"

#include "controller/node_limits.h"
#include "plugins/select/adaptive/explain.h"
#include "plugins/select/adaptive/gate.h"
#include "plugins/select/adaptive/place.h"

static bool _preempts(const lb_test_t *test)
{
	return test->preempted && *test->preempted &&
	       !list_is_empty(*test->preempted);
}

/*
 * Stock prefers the nodes that already count. If its choice breaks a limit too,
 * Slurm refuses that and names the limit. If not, any mix of its nodes and the
 * counted ones is safe.
 */
static int _choose_again(const lb_test_t *test, bitstr_t *offer)
{
	int rc;

	lb_cons_tres_discard(test);
	lb_explain_forget();
	bit_copybits(test->nodes, offer);
	rc = lb_cons_tres_test(test);
	if (rc != SLURM_SUCCESS || _preempts(test) ||
	    lb_breaks_node_limits(test->job, test->nodes))
		return rc;
	lb_cons_tres_discard(test);
	lb_keep_counted_nodes(test->job, offer);
	bit_or(test->nodes, offer);
	return lb_place(test, (lb_guidance_t){0});
}

int lb_limited_test(const lb_test_t *test)
{
	bitstr_t *offer;
	int rc;

	if (test->mode != SELECT_MODE_RUN_NOW || !lb_any_node_limits(test->job))
		return lb_gate_test(test);
	offer = bit_copy(test->nodes);
	rc = lb_gate_test(test);
	if (rc == SLURM_SUCCESS && !_preempts(test) &&
	    lb_breaks_node_limits(test->job, test->nodes))
		rc = _choose_again(test, offer);
	FREE_NULL_BITMAP(offer);
	return rc;
}
