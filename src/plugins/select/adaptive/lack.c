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

static bool _enough(const job_record_t *job, bitstr_t *nodes)
{
	/* The test takes time for each node, and a few will do for most. */
	bitstr_t *sample = bit_pick_cnt(nodes, SAMPLE_NODES);
	bool enough =
		(sample && _could_hold(job, sample)) || _could_hold(job, nodes);

	FREE_NULL_BITMAP(sample);
	return enough;
}

typedef struct {
	const job_record_t *job;
	bitstr_t *healthy;
	time_t now;
	bool enough_healthy, enough_at_all; /* in some partition */
} question_t;

static int _ask_partition(void *partition, void *arg)
{
	question_t *question = arg;
	job_details_t details = *question->job->details;
	job_record_t there = *question->job;
	bitstr_t *possible, *healthy;

	there.details = &details;
	there.part_ptr = partition;
	there.part_ptr_list = NULL;
	if (question->job->part_ptr_list)
		_as_submitted(&there);
	possible = lb_possible_nodes(&there, question->now);
	healthy = bit_copy(possible);
	bit_and(healthy, question->healthy);
	question->enough_healthy = _enough(&there, healthy);
	if (!question->enough_healthy && !question->enough_at_all)
		question->enough_at_all = _enough(&there, possible);
	FREE_NULL_BITMAP(healthy);
	FREE_NULL_BITMAP(possible);
	return question->enough_healthy ? -1 : 0;
}

bool lb_too_few_possible(const job_record_t *job, bitstr_t *healthy, time_t now)
{
	question_t question = {job, healthy, now, false, false};

	if (job->part_ptr_list)
		list_for_each(job->part_ptr_list, _ask_partition, &question);
	else
		_ask_partition(job->part_ptr, &question);
	/* If Slurm has too few anyway, its own reason stands. */
	return !question.enough_healthy && question.enough_at_all;
}
