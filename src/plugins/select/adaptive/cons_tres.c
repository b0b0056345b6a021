/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/cons_tres.h"

#include <dlfcn.h>

#include "controller/stock.h"

lb_cons_tres_t lb_cons_tres;

static void *handle;

#define SYMBOL(type, name, params, args)                                       \
	{"select_p_" #name, &lb_cons_tres.name},

int lb_cons_tres_load(void)
{
	static const lb_symbol_t symbols[] = {
		{"init", &lb_cons_tres.init},
		{"fini", &lb_cons_tres.fini},
		{"select_part_record", &lb_cons_tres.part_records},
		LB_FORWARDED_OPS(SYMBOL) LB_WRAPPED_OPS(SYMBOL)};

	handle = lb_stock_open("select_cons_tres.so", symbols,
			       ARRAY_SIZE(symbols));
	return handle ? lb_cons_tres.init() : SLURM_ERROR;
}

void lb_cons_tres_unload(void)
{
	if (!handle)
		return;
	lb_cons_tres.fini();
	dlclose(handle);
	handle = NULL;
}

int lb_cons_tres_test(const lb_test_t *test)
{
	bitstr_t *required = test->job->details->req_node_bitmap;

	test->job->details->pn_min_memory = test->pn_min_memory;
	/* Stock would fail too, but may log an error. */
	if (test->mode != SELECT_MODE_TEST_ONLY &&
	    (bit_ffs(test->nodes) < 0 ||
	     (required && !bit_super_set(required, test->nodes))))
		return ESLURM_NODES_BUSY;
	lb_refill_hierarchical_resource(test->job);
	return lb_cons_tres.job_test(
		test->job, test->nodes, test->min_nodes, test->max_nodes,
		test->req_nodes, test->mode, test->preemptable, test->preempted,
		LB_TEST_TAIL_ARGS(test->tail));
}

void lb_cons_tres_discard(const lb_test_t *test)
{
	free_job_resources(&test->job->job_resrcs);
	test->job->details->pn_min_memory = test->pn_min_memory;
}

bool lb_cons_tres_core_in_use(uint32_t node, uint32_t core)
{
	for (const part_res_record_t *part = *lb_cons_tres.part_records; part;
	     part = part->next)
		for (int r = 0; part->row && r < part->num_rows; r++) {
			bitstr_t **cores = part->row[r].row_bitmap;

			if (cores && cores[node] &&
			    core < bit_size(cores[node]) &&
			    bit_test(cores[node], core))
				return true;
		}
	return false;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a definition */
#define FORWARD(type, name, params, args)                                      \
	type select_p_##name params                                            \
	{                                                                      \
		return lb_cons_tres.name args;                                 \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

LB_FORWARDED_OPS(FORWARD)
