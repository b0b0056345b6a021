/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stock select/cons_tres inside, which decides whether a job fits. */

#ifndef LBHOA_SELECT_CONS_TRES_H
#define LBHOA_SELECT_CONS_TRES_H

#include "controller/compat_select.h"

/* Operations that pass through: OP(type, name, parameters, arguments). */
#define LB_FORWARDED_OPS(OP)                                                   \
	OP(int, job_ready, (job_record_t * job), (job))                        \
	OP(int, select_nodeinfo_set_all, (void), ())                           \
	OP(int, select_nodeinfo_set, (job_record_t * job), (job))              \
	LB_OPS_TO_22_05(OP)                                                    \
	LB_OPS_TO_24_11(OP)

/* Operations that select_adaptive.c adds to. */
#define LB_WRAPPED_OPS(OP)                                                     \
	LB_OPS_FROM_26_05(OP)                                                  \
	OP(int, job_expand, (job_record_t * from, job_record_t * to), ())      \
	OP(int, job_resized, (job_record_t * job, node_record_t * node), ())   \
	OP(int, job_suspend, (job_record_t * job, bool indefinite), ())        \
	OP(int, job_resume, (job_record_t * job, bool indefinite), ())         \
	OP(int, node_init, (void), ())                                         \
	OP(int, reconfigure, (void), ())                                       \
	OP(int, job_begin, (job_record_t * job), ())                           \
	OP(int, job_fini, (job_record_t * job), ())                            \
	OP(int, job_test,                                                      \
	   (job_record_t * job, bitstr_t * nodes, uint32_t min_nodes,          \
	    uint32_t max_nodes, uint32_t req_nodes, uint16_t mode,             \
	    lb_list_t * preemptable, lb_list_t * *preempted,                   \
	    LB_TEST_TAIL_PARAMS),                                              \
	   ())

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define LB_OP_POINTER(type, name, params, args) type(*name) params;

typedef struct {
	int (*init)(void);
	lb_select_fini_t *fini;
	part_res_record_t **part_records; /* the cores in use */
	LB_FORWARDED_OPS(LB_OP_POINTER)
	LB_WRAPPED_OPS(LB_OP_POINTER)
} lb_cons_tres_t;

extern lb_cons_tres_t lb_cons_tres;

/* The arguments of one select_p_job_test(). */
typedef struct {
	job_record_t *job;
	bitstr_t *nodes; /* in: the offer; out, on success: the choice */
	uint32_t min_nodes, max_nodes, req_nodes;
	uint16_t mode;
	lb_list_t *preemptable;
	lb_list_t **preempted;
	lb_test_tail_t tail;
	uint64_t pn_min_memory; /* as it came: a success may change the job's */
	/* Stock may answer with others' cores even if it is given no victims.
	 */
	bool could_suspend;
} lb_test_t;

int lb_cons_tres_load(void);
void lb_cons_tres_unload(void);

/* Ask stock. Whatever it answers, it has overwritten test->nodes. */
int lb_cons_tres_test(const lb_test_t *test);

/* Undo a success that is not to be used. */
void lb_cons_tres_discard(const lb_test_t *test);

/* Whether some job has this core of the node. */
bool lb_cons_tres_core_in_use(uint32_t node, uint32_t core);

#endif
