/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "plugins/select/adaptive/lack.h"

#include "controller/eligible.h"
#include "plugins/select/adaptive/cons_tres.h"

#pragma weak node_record_count
#pragma weak node_record_table_ptr

#define SAMPLE_NODES 64

bool lb_too_few(const job_record_t *job, bitstr_t *nodes)
{
	const job_details_t *details = job->details;

	return (uint32_t) bit_set_count(nodes) < MAX(details->min_nodes, 1) ||
	       (details->req_nodes && details->req_node_bitmap &&
		!bit_super_set(details->req_node_bitmap, nodes));
}

/* From 25.11, cons_tres takes quadratic time to find that they have not. */
static bool _have_the_cpus(const job_details_t *details, bitstr_t *nodes)
{
	uint64_t cpus = 0;

	for (int i = 0; i < node_record_count && cpus < details->min_cpus; i++)
		if (bit_test(nodes, i) && node_record_table_ptr[i])
			cpus += node_record_table_ptr[i]->cpus_efctv;
	return cpus >= details->min_cpus || details->overcommit;
}

/* Whether they have the CPUs and GRES for it, were they empty. */
static bool _could_hold(const job_record_t *job, bitstr_t *nodes)
{
	const job_details_t *details = job->details;
	uint32_t least = MAX(details->min_nodes, 1);
	lb_stand_in_t stand_in;
	lb_test_t test = {.job = &stand_in.job,
			  .min_nodes = least,
			  .max_nodes = details->max_nodes
					       ? details->max_nodes
					       : (uint32_t) node_record_count,
			  .req_nodes = least,
			  .mode = SELECT_MODE_TEST_ONLY,
			  .tail = LB_EMPTY_TEST_TAIL,
			  .pn_min_memory = details->pn_min_memory};
	int rc;

	if (lb_too_few(job, nodes) || !_have_the_cpus(details, nodes))
		return false;
	test.nodes = bit_copy(nodes);
	lb_stand_in_begin(&stand_in, job);
	rc = lb_cons_tres_test(&test);
	lb_stand_in_end(&stand_in);
	FREE_NULL_BITMAP(test.nodes);
	return rc == SLURM_SUCCESS;
}

/* Each partition's defaults and limits rewrite these; the last one's stay. */
static void _as_submitted(job_record_t *job)
{
	job_details_t *details = job->details;
	uint64_t default_mb = job->part_ptr->def_mem_per_cpu;

	if (job->bit_flags & JOB_MEM_SET)
		details->pn_min_memory = details->orig_pn_min_memory;
	else
		details->pn_min_memory =
			default_mb == NO_VAL64 ? 0 : default_mb;
	details->cpus_per_task = details->orig_cpus_per_task == NO_VAL16
					 ? 1
					 : details->orig_cpus_per_task;
	details->min_cpus = MIN(details->min_cpus, details->orig_min_cpus);
	details->pn_min_cpus =
		MIN(details->pn_min_cpus, details->orig_pn_min_cpus);
}

/* With NULL for healthy, every node counts. */
static bool _enough_in(const job_record_t *job, part_record_t *partition,
		       bitstr_t *healthy, time_t now)
{
	job_details_t details = *job->details;
	job_record_t there = *job;
	bitstr_t *nodes, *sample;
	bool enough;

	there.details = &details;
	there.part_ptr = partition;
	there.part_ptr_list = NULL;
	if (job->part_ptr_list)
		_as_submitted(&there);
	nodes = lb_possible_nodes(&there, now);
	if (healthy)
		bit_and(nodes, healthy);
	/* The test takes time for each node, and a few will do for most. */
	sample = bit_pick_cnt(nodes, SAMPLE_NODES);
	enough = (sample && _could_hold(&there, sample)) ||
		 _could_hold(&there, nodes);
	FREE_NULL_BITMAP(sample);
	FREE_NULL_BITMAP(nodes);
	return enough;
}

static bool _enough(const job_record_t *job, bitstr_t *healthy, time_t now)
{
	part_record_t *partition;
	void *each;

	if (!job->part_ptr_list)
		return _enough_in(job, job->part_ptr, healthy, now);
	each = list_iterator_create(job->part_ptr_list);
	do
		partition = list_next(each);
	while (partition && !_enough_in(job, partition, healthy, now));
	list_iterator_destroy(each);
	return partition;
}

bool lb_too_few_possible(const job_record_t *job, bitstr_t *healthy, time_t now)
{
	/* If Slurm has too few anyway, its own reason stands. */
	return !_enough(job, healthy, now) && _enough(job, NULL, now);
}
