/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/eligible.h"

#pragma weak avail_node_bitmap
#pragma weak node_record_count
#pragma weak node_record_table_ptr
#pragma weak resv_list

#define BOOKING_SEC 300
#define CLOSING_FLAGS                                                          \
	(PART_FLAG_REQ_RESV | PART_FLAG_ROOT_ONLY | PART_FLAG_NO_ROOT |        \
	 PART_FLAG_EXCLUSIVE_USER)

static bool _yet_to_register(const node_record_t *node)
{
	return IS_NODE_UNKNOWN(node) && !IS_NODE_NO_RESPOND(node) &&
	       !IS_NODE_DRAIN(node) && !IS_NODE_FAIL(node);
}

bool lb_node_settles(const node_record_t *node)
{
	return IS_NODE_COMPLETING(node) || _yet_to_register(node);
}

static int _add_partition(void *element, void *nodes)
{
	const part_record_t *partition = element;

	if (partition->node_bitmap && (partition->state_up & PARTITION_SCHED))
		bit_or(nodes, partition->node_bitmap);
	return 0;
}

static bool _has_time_for(const part_record_t *partition,
			  const job_record_t *job)
{
	return job->time_limit == NO_VAL ||
	       job->time_limit <= partition->max_time;
}

/* The limit on a node's memory that might bar the job; 0 for none. */
static uint64_t _memory_bar(const part_record_t *partition,
			    const job_record_t *job)
{
	uint64_t most = partition->max_mem_per_cpu ? partition->max_mem_per_cpu
						   : slurm_conf.max_mem_per_cpu;
	uint64_t asked = job->details->orig_pn_min_memory;

	/* Above a limit for each CPU, Slurm gives the job more CPUs. */
	if ((most & MEM_PER_CPU) ||
	    (asked && !(asked & MEM_PER_CPU) && asked <= most))
		return 0;
	return most;
}

static int _differs(void *element, void *arg)
{
	const job_record_t *job = arg;
	const part_record_t *a = element, *b = job->part_ptr;

	return a->priority_tier != b->priority_tier ||
	       a->qos_ptr != b->qos_ptr ||
	       (a->min_nodes > 1) != (b->min_nodes > 1) ||
	       ((a->flags ^ b->flags) & CLOSING_FLAGS) ||
	       _has_time_for(a, job) != _has_time_for(b, job) ||
	       _memory_bar(a, job) != _memory_bar(b, job) ||
	       xstrcmp(a->allow_accounts, b->allow_accounts) ||
	       xstrcmp(a->deny_accounts, b->deny_accounts) ||
	       xstrcmp(a->allow_qos, b->allow_qos) ||
	       xstrcmp(a->deny_qos, b->deny_qos) ||
	       xstrcmp(a->allow_groups, b->allow_groups) ||
	       xstrcmp(a->allow_alloc_nodes, b->allow_alloc_nodes);
}

bool lb_partitions_alike(job_record_t *job)
{
	return !job->part_ptr_list ||
	       !list_find_first(job->part_ptr_list, _differs, job);
}

typedef enum {
	READY,
	ELIGIBLE,
	POSSIBLE /* a node counts even if it is not sure to be usable */
} reach_t;

typedef struct {
	const job_record_t *job;
	bitstr_t *nodes;
	time_t now;
	reach_t reach;
} reservation_walk_t;

/* With --signal=R, a job may run there until the reservation needs the node. */
static bool _gives_way(const job_record_t *job, const slurmctld_resv_t *resv)
{
	return (job->warn_flags & KILL_JOB_RESV) &&
	       job->warn_time <= resv->max_start_delay;
}

static bool _keeps_out(const slurmctld_resv_t *resv,
		       const reservation_walk_t *walk)
{
	bool floats = resv->flags & RESERVE_FLAG_TIME_FLOAT;
	time_t start = resv->start_time + (floats ? walk->now : 0);

	if (!(resv->ctld_flags & RESV_CTLD_FULL_NODE))
		return false;
	/* Backfill may shorten the job, or book the nodes for afterwards. */
	if (walk->reach == POSSIBLE)
		return !floats && !(resv->flags & RESERVE_FLAG_MAGNETIC) &&
		       !_gives_way(walk->job, resv) && start <= walk->now &&
		       resv->end_time > walk->now + BOOKING_SEC;
	return difftime(start, walk->now) < lb_time_limit_sec(walk->job) &&
	       (resv->end_time > walk->now || floats);
}

/* Under FLEX, Slurm takes other nodes only when the reserved ones are full. */
static bool _keeps_in(const slurmctld_resv_t *resv,
		      const reservation_walk_t *walk)
{
	if (resv->flags & RESERVE_FLAG_ANY_NODES)
		return false;
	return !(resv->flags & RESERVE_FLAG_FLEX) ||
	       (walk->reach == READY &&
		bit_overlap_any(walk->nodes, resv->node_bitmap));
}

/* job_test_resv() would be exact, but it can hold the job and log it. */
static int _apply_reservation(void *element, void *arg)
{
	const slurmctld_resv_t *resv = element;
	const reservation_walk_t *walk = arg;
	const job_record_t *job = walk->job;

	if (!resv->node_bitmap)
		return 0;
	if (job->resv_name) {
		/* Of several, that is only the last that Slurm tried. */
		if (resv == job->resv_ptr &&
		    !(walk->reach == POSSIBLE && job->resv_list) &&
		    _keeps_in(resv, walk))
			bit_and(walk->nodes, resv->node_bitmap);
		return 0;
	}
	if (_keeps_out(resv, walk))
		bit_and_not(walk->nodes, resv->node_bitmap);
	return 0;
}

/* Slurm writes to the feature list, so it gets a copy. */
static void _apply_constraints(const job_record_t *job, bitstr_t *nodes,
			       bool no_reboot)
{
	job_details_t details = *job->details;
	job_record_t copy = *job;
	bool has_choice = false;
	int rc;

	copy.details = &details;
	details.features_use = details.features;
	details.feature_list_use = details.feature_list =
		feature_list_copy(details.feature_list);
	rc = job_req_node_filter(&copy, nodes, true);
	if (rc == SLURM_SUCCESS && no_reboot && details.feature_list) {
		find_feature_nodes(details.feature_list, true);
		rc = valid_feature_counts(&copy, true, nodes, &has_choice);
	}
	/* A choice between features that need a reboot narrows nothing. */
	if (rc != SLURM_SUCCESS || has_choice)
		bit_clear_all(nodes);
	FREE_NULL_LIST(details.feature_list);
}

static void _drop_unavailable(bitstr_t *nodes)
{
	for (int i = 0; i < node_record_count; i++)
		if (!bit_test(avail_node_bitmap, i) &&
		    !(node_record_table_ptr[i] &&
		      _yet_to_register(node_record_table_ptr[i])))
			bit_clear(nodes, i);
}

static bitstr_t *_nodes(const job_record_t *job, time_t now, reach_t reach)
{
	const job_details_t *details = job->details;
	bitstr_t *nodes = bit_alloc(node_record_count);
	reservation_walk_t walk = {job, nodes, now, reach};

	if (job->part_ptr_list)
		list_for_each(job->part_ptr_list, _add_partition, nodes);
	else
		_add_partition(job->part_ptr, nodes);
	_drop_unavailable(nodes);
	if (details->exc_node_bitmap)
		bit_and_not(nodes, details->exc_node_bitmap);
	if (details->req_nodes && details->req_node_bitmap)
		bit_and(nodes, details->req_node_bitmap);
	if (resv_list)
		list_for_each(resv_list, _apply_reservation, &walk);
	/* Slurm tries what a job prefers in place of its constraints. */
	if (reach != POSSIBLE || !details->prefer)
		_apply_constraints(job, nodes, reach == READY);
	return nodes;
}

bitstr_t *lb_eligible_nodes(const job_record_t *job, time_t now)
{
	return _nodes(job, now, ELIGIBLE);
}

bitstr_t *lb_ready_nodes(const job_record_t *job, time_t now)
{
	return _nodes(job, now, READY);
}

static int _add_feature(void *item, void *nodes)
{
	const job_feature_t *feature = item;

	if (feature->node_bitmap_avail)
		bit_or(nodes, feature->node_bitmap_avail);
	return 0;
}

bitstr_t *lb_featured_nodes(const job_record_t *job, time_t now)
{
	bitstr_t *nodes = lb_eligible_nodes(job, now), *named;
	void *features = feature_list_copy(job->details->feature_list);

	if (!features)
		return nodes;
	named = bit_alloc(node_record_count);
	find_feature_nodes(features, true);
	list_for_each(features, _add_feature, named);
	bit_and(nodes, named);
	FREE_NULL_BITMAP(named);
	list_destroy(features);
	return nodes;
}

bitstr_t *lb_possible_nodes(const job_record_t *job, time_t now)
{
	job_details_t details = *job->details;
	job_record_t anywhere = *job;

	/* A job may take more nodes than it names. */
	details.req_nodes = NULL;
	anywhere.details = &details;
	return _nodes(&anywhere, now, POSSIBLE);
}
