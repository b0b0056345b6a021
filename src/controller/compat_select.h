/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How the select API and cons_tres differ between Slurm's versions. */

#ifndef LBHOA_CONTROLLER_COMPAT_SELECT_H
#define LBHOA_CONTROLLER_COMPAT_SELECT_H

#include "controller/compat.h"

#if LB_SLURM_FROM(23, 11)
#include "src/common/core_array.h"
#include "src/plugins/select/cons_tres/part_data.h"
#include "src/slurmctld/licenses.h"
#else
#include "src/plugins/select/cons_common/part_data.h"
#endif

#if LB_SLURM_FROM(25, 5)
/* Only the configured plugin is loaded, and this id means cons_tres's ways. */
#define LB_SELECT_PLUGIN_ID(name) SELECT_PLUGIN_CONS_TRES
#else
/* Every select plugin in PluginDir is loaded, and their ids must differ. */
#define LB_SELECT_PLUGIN_ID(name) (190 + (name))
#endif

/* Operations that pass through, and that only some versions have. */
#if LB_SLURM_FROM(23, 11)
#define LB_OPS_TO_22_05(OP)
#else
#define LB_OPS_TO_22_05(OP)                                                    \
	OP(int, job_signal, (job_record_t * job, int signal), (job, signal))   \
	OP(char *, select_jobinfo_sprint,                                      \
	   (select_jobinfo_t * info, char *buf, size_t size, int mode),        \
	   (info, buf, size, mode))                                            \
	OP(char *, select_jobinfo_xstrdup,                                     \
	   (select_jobinfo_t * info, int mode), (info, mode))                  \
	OP(int, update_node_config, (int index), (index))                      \
	OP(bitstr_t *, resv_test,                                              \
	   (resv_desc_msg_t * resv, uint32_t node_count, bitstr_t * avail,     \
	    bitstr_t * *cores),                                                \
	   (resv, node_count, avail, cores))
#endif

#if LB_SLURM_FROM(25, 5)
#define LB_OPS_TO_24_11(OP)
#else
#define LB_OPS_TO_24_11(OP)                                                    \
	OP(int, state_save, (char *dir), (dir))                                \
	OP(int, state_restore, (char *dir), (dir))                             \
	OP(int, job_init, (lb_list_t * jobs), (jobs))                          \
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
	   (type, job, data))
#endif

/* One that we add to. */
#if LB_SLURM_FROM(26, 5)
#define LB_HAS_JOB_MEM_REDUCE 1
#define LB_OPS_FROM_26_05(OP) OP(void, job_mem_reduce, (job_record_t * job), ())
#else
#define LB_HAS_JOB_MEM_REDUCE 0
#define LB_OPS_FROM_26_05(OP)
#endif

/* Slurm ignores what fini() returns. */
#if LB_SLURM_FROM(25, 11)
typedef void lb_select_fini_t(void);
#else
typedef int lb_select_fini_t(void);
#endif

/* What follows the preemption lists in select_p_job_test(). */
#if LB_SLURM_FROM(24, 11)
typedef struct {
	resv_exc_t *resv_exc;
	will_run_data_t *will_run;
} lb_test_tail_t;
#define LB_TEST_TAIL_PARAMS resv_exc_t *resv_exc, will_run_data_t *will_run
#define LB_TEST_TAIL_NAMES resv_exc, will_run
#define LB_TEST_TAIL_ARGS(tail) (tail).resv_exc, (tail).will_run
#elif LB_SLURM_FROM(23, 11)
typedef struct {
	resv_exc_t *resv_exc;
} lb_test_tail_t;
#define LB_TEST_TAIL_PARAMS resv_exc_t *resv_exc
#define LB_TEST_TAIL_NAMES resv_exc
#define LB_TEST_TAIL_ARGS(tail) (tail).resv_exc
#else
typedef struct {
	bitstr_t *exc_cores;
} lb_test_tail_t;
#define LB_TEST_TAIL_PARAMS bitstr_t *exc_cores
#define LB_TEST_TAIL_NAMES exc_cores
#define LB_TEST_TAIL_ARGS(tail) (tail).exc_cores
#endif

/* From 24.11, backfill may ask about a later time, and is then told "now". */
#if LB_SLURM_FROM(24, 11)
#define lb_asks_about_later(tail, now)                                         \
	((tail).will_run && (tail).will_run->start > (now))
#else
#define lb_asks_about_later(tail, now) false
#endif

/* In 26.05, a forecast for one node keeps what it took of such a resource. */
static inline void lb_refill_hierarchical_resource(const job_record_t *job)
{
#if LB_SLURM_FROM(26, 5)
	const hres_select_t *left = job->hres_select;

	for (int i = 0; left && i < left->layers_cnt; i++)
		left->avail_hres[i] = left->avail_hres_orig[i];
#else
	(void) job;
#endif
}

#if LB_SLURM_FROM(23, 11)

#define LB_EMPTY_TEST_TAIL ((lb_test_tail_t){.resv_exc = &(resv_exc_t){0}})

/* A copy of a tail's excluded cores, to add to. */
typedef struct {
	lb_test_tail_t tail;
	resv_exc_t copy;
} lb_exclusion_t;

static inline void lb_exclusion_begin(lb_exclusion_t *exclusion,
				      lb_test_tail_t tail, uint32_t node_count)
{
	exclusion->copy = *tail.resv_exc;
	exclusion->copy.exc_cores =
		tail.resv_exc->exc_cores
			? copy_core_array(tail.resv_exc->exc_cores)
			: xcalloc(node_count, sizeof(bitstr_t *));
	exclusion->tail = tail;
	exclusion->tail.resv_exc = &exclusion->copy;
}

/* The bitmap that has the node's cores, from *first on. */
static inline bitstr_t *lb_exclusion_cores(lb_exclusion_t *exclusion,
					   const node_record_t *node,
					   bitoff_t *first)
{
	bitstr_t **cores = &exclusion->copy.exc_cores[node->index];

	if (!*cores)
		*cores = bit_alloc(node->tot_cores);
	else if (bit_size(*cores) < node->tot_cores)
		bit_realloc(*cores, node->tot_cores);
	*first = 0;
	return *cores;
}

static inline void lb_exclusion_end(lb_exclusion_t *exclusion)
{
	free_core_array(&exclusion->copy.exc_cores);
}

/*
 * Licences are checked inside cons_tres. A job that lacks one must be refused
 * for that cause, whatever else we found, or it blocks its partition.
 */
static inline int lb_cause_of_refusal(job_record_t *job, int rc)
{
	if (job->license_list &&
	    license_job_test(job, time(NULL), true) != SLURM_SUCCESS)
		return ESLURM_LICENSES_UNAVAILABLE;
	return rc;
}

#else

#define LB_EMPTY_TEST_TAIL ((lb_test_tail_t){NULL})

typedef struct {
	lb_test_tail_t tail;
} lb_exclusion_t;

static inline void lb_exclusion_begin(lb_exclusion_t *exclusion,
				      lb_test_tail_t tail, uint32_t node_count)
{
	bitoff_t size = cr_get_coremap_offset(node_count);

	exclusion->tail.exc_cores =
		tail.exc_cores ? bit_copy(tail.exc_cores) : bit_alloc(size);
	if (bit_size(exclusion->tail.exc_cores) < size)
		bit_realloc(exclusion->tail.exc_cores, size);
}

static inline bitstr_t *lb_exclusion_cores(lb_exclusion_t *exclusion,
					   const node_record_t *node,
					   bitoff_t *first)
{
	*first = cr_get_coremap_offset(node->index);
	return exclusion->tail.exc_cores;
}

static inline void lb_exclusion_end(lb_exclusion_t *exclusion)
{
	FREE_NULL_BITMAP(exclusion->tail.exc_cores);
}

/* Licences are checked before the select plugin is asked. */
#define lb_cause_of_refusal(job, rc) (rc)

#endif

/*
 * A copy of a job, for cons_tres to test in WILL_RUN or TEST_ONLY. It has for
 * itself all that such a test frees, replaces or fills in. It asks for no
 * licences: they do not depend on the node, and a running job holds its own.
 */
typedef struct {
	job_record_t job;
	job_details_t details;
	multi_core_data_t *shared_mc;
} lb_stand_in_t;

static inline void lb_stand_in_begin(lb_stand_in_t *stand_in,
				     const job_record_t *job)
{
	job_record_t *copy = &stand_in->job;

	*stand_in = (lb_stand_in_t){*job, *job->details, job->details->mc_ptr};
	copy->details = &stand_in->details;
	copy->job_resrcs = NULL;
	copy->license_list = NULL;
	copy->gres_list_req = gres_job_state_list_dup(job->gres_list_req);
	copy->gres_list_req_accum = NULL;
	copy->cpus_per_tres = xstrdup(job->cpus_per_tres);
	copy->mem_per_tres = xstrdup(job->mem_per_tres);
#if LB_SLURM_FROM(24, 11)
	copy->licenses_to_preempt = NULL;
	copy->node_bitmap_preempt = NULL;
#endif
#if LB_SLURM_FROM(25, 11)
	copy->hres_select = NULL;
	copy->topo_jobinfo = NULL;
#endif
}

static inline void lb_stand_in_end(lb_stand_in_t *stand_in)
{
	job_record_t *copy = &stand_in->job;

	free_job_resources(&copy->job_resrcs);
	FREE_NULL_LIST(copy->gres_list_req);
	FREE_NULL_LIST(copy->gres_list_req_accum);
	xfree(copy->cpus_per_tres);
	xfree(copy->mem_per_tres);
	if (stand_in->details.mc_ptr != stand_in->shared_mc)
		xfree(stand_in->details.mc_ptr);
#if LB_SLURM_FROM(24, 11)
	FREE_NULL_BITMAP(copy->node_bitmap_preempt);
#endif
#if LB_SLURM_FROM(25, 11)
	topology_g_jobinfo_free(copy->topo_jobinfo);
#endif
}

#endif
