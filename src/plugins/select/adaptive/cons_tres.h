/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stock select/cons_tres inside, which decides whether a job fits. */

#ifndef LBHOA_SELECT_CONS_TRES_H
#define LBHOA_SELECT_CONS_TRES_H

#include "controller/compat.h"

/* Operations that pass through: OP(type, name, parameters, arguments). */
#define LB_FORWARDED_OPS(OP)                                                   \
	OP(int, state_restore, (char *dir), (dir))                             \
	OP(int, job_ready, (job_record_t * job), (job))                        \
	OP(bitstr_t *, step_pick_nodes,                                        \
	   (job_record_t * job, select_jobinfo_t * info, uint32_t node_count,  \
	    bitstr_t * *avail),                                                \
	   (job, info, node_count, avail))                                     \
	OP(int, step_start, (step_record_t * step), (step))                    \
	OP(int, step_finish, (step_record_t * step, bool killing),             \
	   (step, killing))                                                    \
	OP(int, select_nodeinfo_pack,                                          \
	   (select_nodeinfo_t * info, buf_t * buffer, uint16_t protocol),      \
	   (info, buffer, protocol))                                           \
	OP(int, select_nodeinfo_unpack,                                        \
	   (select_nodeinfo_t * *info, buf_t * buffer, uint16_t protocol),     \
	   (info, buffer, protocol))                                           \
	OP(select_nodeinfo_t *, select_nodeinfo_alloc, (void), ())             \
	OP(int, select_nodeinfo_free, (select_nodeinfo_t * info), (info))      \
	OP(int, select_nodeinfo_set_all, (void), ())                           \
	OP(int, select_nodeinfo_set, (job_record_t * job), (job))              \
	OP(int, select_nodeinfo_get,                                           \
	   (select_nodeinfo_t * info, enum select_nodedata_type type,          \
	    enum node_states state, void *data),                               \
	   (info, type, state, data))                                          \
	OP(select_jobinfo_t *, select_jobinfo_alloc, (void), ())               \
	OP(int, select_jobinfo_free, (select_jobinfo_t * info), (info))        \
	OP(int, select_jobinfo_set,                                            \
	   (select_jobinfo_t * info, enum select_jobdata_type type,            \
	    void *data),                                                       \
	   (info, type, data))                                                 \
	OP(int, select_jobinfo_get,                                            \
	   (select_jobinfo_t * info, enum select_jobdata_type type,            \
	    void *data),                                                       \
	   (info, type, data))                                                 \
	OP(select_jobinfo_t *, select_jobinfo_copy, (select_jobinfo_t * info), \
	   (info))                                                             \
	OP(int, select_jobinfo_pack,                                           \
	   (select_jobinfo_t * info, buf_t * buffer, uint16_t protocol),       \
	   (info, buffer, protocol))                                           \
	OP(int, select_jobinfo_unpack,                                         \
	   (select_jobinfo_t * *info, buf_t * buffer, uint16_t protocol),      \
	   (info, buffer, protocol))                                           \
	OP(int, get_info_from_plugin,                                          \
	   (enum select_plugindata_info type, job_record_t * job, void *data), \
	   (type, job, data))                                                  \
	LB_SELECT_VERSION_OPS(OP)

/* Operations that select_adaptive.c adds to. */
#define LB_WRAPPED_OPS(OP)                                                     \
	OP(int, state_save, (char *dir), ())                                   \
	OP(int, job_init, (lb_list_t * jobs), ())                              \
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
	int (*fini)(void);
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
int lb_cons_tres_unload(void);

/* Ask stock. Whatever it answers, it has overwritten test->nodes. */
int lb_cons_tres_test(const lb_test_t *test);

/* Undo a success that is not to be used. */
void lb_cons_tres_discard(const lb_test_t *test);

/* Whether some job has this core of the node. */
bool lb_cons_tres_core_in_use(uint32_t node, uint32_t core);

#endif
