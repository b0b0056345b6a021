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
	static const lb_symbol_t symbols[] = {{"init", &lb_cons_tres.init},
					      {"fini", &lb_cons_tres.fini},
					      LB_FORWARDED_OPS(SYMBOL)
						      LB_WRAPPED_OPS(SYMBOL)};

	handle = lb_stock_open("select_cons_tres.so", symbols,
			       ARRAY_SIZE(symbols));
	return handle ? lb_cons_tres.init() : SLURM_ERROR;
}

int lb_cons_tres_unload(void)
{
	int rc = SLURM_SUCCESS;

	if (handle) {
		rc = lb_cons_tres.fini();
		dlclose(handle);
		handle = NULL;
	}
	return rc;
}

int lb_cons_tres_test(const lb_test_t *test)
{
	return lb_cons_tres.job_test(
		test->job, test->nodes, test->min_nodes, test->max_nodes,
		test->req_nodes, test->mode, test->preemptable, test->preempted,
		LB_TEST_TAIL_ARGS(test->tail));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a definition */
#define FORWARD(type, name, params, args)                                      \
	type select_p_##name params                                            \
	{                                                                      \
		return lb_cons_tres.name args;                                 \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

LB_FORWARDED_OPS(FORWARD)
