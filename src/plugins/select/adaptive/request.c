/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/request.h"

#include "plugins/select/adaptive/apps.h"
#include "plugins/select/adaptive/lessons.h"
#include "system/clock.h"

#pragma weak node_record_count
#pragma weak node_record_table_ptr

lb_typing_t lb_type_of(const job_record_t *job, const lb_config_t *config,
		       lb_job_type_t script_type)
{
	lb_typing_t typing = {.origin = LB_ORIGIN_COMMENT};
	lb_wish_t wish = lb_apps_wish(job);
	lb_job_type_t type;
	lb_error_t err;

	typing.misspelt = lb_hints_comment_type(job->comment, &type, &err) ||
			  (*wish.hint.text && !wish.entry);
	if (!type && script_type) {
		type = script_type;
		typing.origin = LB_ORIGIN_SCRIPT;
	} else if (!type && wish.type) {
		type = wish.type;
		typing.origin = LB_ORIGIN_APP;
	} else if (!type) {
		lb_job_facts_t facts = lb_facts_of(job);

		type = lb_config_default_type(config, &facts, &typing.origin);
	}
	/* A rule that says "none" has changed the origin, and stands. */
	if (!type && typing.origin == LB_ORIGIN_COMMENT &&
	    (type = lb_lessons_type(job, config)))
		typing.origin = LB_ORIGIN_HISTORY;
	if (config->policy.forced)
		typing.origin = LB_ORIGIN_FORCED;
	typing.heuristic = lb_heuristic_for(&config->policy, type);
	return typing;
}

static uint64_t _memory_mb(const lb_test_t *test, uint32_t cpus)
{
	const job_record_t *job = test->job;
	uint64_t mb = test->pn_min_memory;

	/* Memory per GPU replaces a default. */
	if (!(slurm_conf.select_type_param & CR_MEMORY) ||
	    (job->gres_list_req && !(job->bit_flags & JOB_MEM_SET)))
		return 0;
	return mb & MEM_PER_CPU ? (mb & ~MEM_PER_CPU) * cpus : mb;
}

lb_query_t lb_query_of(const lb_test_t *test, const lb_config_t *config)
{
	const job_record_t *job = test->job;
	const job_details_t *details = job->details;
	uint32_t cpus = MAX(details->pn_min_cpus, 1);
	double now_sec = lb_wall_sec();

	if (test->max_nodes == 1 && !details->overcommit)
		cpus = MAX(cpus, details->min_cpus);
	return (lb_query_t){.policy = &config->policy,
			    .now_sec = now_sec,
			    .duration_sec = lb_time_limit_sec(job),
			    .cpus = cpus,
			    .memory_mb = _memory_mb(test, cpus),
			    .whole_node = lb_wants_whole_node(details) ||
					  !job->part_ptr->max_share,
			    .seed = (uint64_t) (now_sec * 1e6) << 20};
}

/* As with --gpus=8, which any number of nodes may give. */
static int _may_be_spread(void *gres, void *key)
{
	const gres_job_state_t *request = ((gres_state_t *) gres)->gres_data;

	(void) key;
	return request->gres_per_job > 1;
}

bool lb_takes_one_node(const lb_test_t *test)
{
	const job_record_t *job = test->job;

	if (test->max_nodes == 1)
		return true;
	if (test->req_nodes > 1 || job->details->num_tasks > 1)
		return false;
	return job->details->num_tasks || !job->gres_list_req ||
	       !list_find_first(job->gres_list_req, _may_be_spread, NULL);
}

bool lb_follows_topology(const lb_test_t *test)
{
	const job_record_t *job = test->job;

	if (lb_takes_one_node(test))
		return lb_topology_has_blocks(job->part_ptr);
	return job->req_switch || job->details->contiguous ||
	       lb_has_topology(job->part_ptr);
}

uint32_t lb_cpus_per_core(const node_record_t *node)
{
	return MAX(node->cpus / MAX(node->tot_cores, 1), 1);
}

uint64_t lb_usable_mb(const node_record_t *node)
{
	return node->real_memory - MIN(node->mem_spec_limit, node->real_memory);
}

uint32_t lb_given_cpus(const job_resources_t *held, const node_record_t *node,
		       uint32_t offset)
{
	uint32_t step = lb_cpus_per_core(node);

	if (held->node_req == NODE_CR_RESERVED)
		return node->cpus_efctv;
	return MIN((held->cpus[offset] + step - 1) / step * step,
		   node->cpus_efctv);
}

bool lb_next_share(const job_record_t *job, lb_share_t *share)
{
	const job_resources_t *held = job->job_resrcs;
	lb_charge_t *charge = &share->charge;
	uint32_t offset = share->passed++;
	bitoff_t i;

	if (!held || !held->cpus || !held->node_bitmap ||
	    offset >= held->nhosts ||
	    bit_size(held->node_bitmap) != node_record_count)
		return false;
	i = offset ? (bitoff_t) share->node->index + 1
		   : bit_ffs(held->node_bitmap);
	while (i >= 0 && i < node_record_count &&
	       !bit_test(held->node_bitmap, i))
		i++;
	if (i < 0 || i == node_record_count ||
	    !(share->node = node_record_table_ptr[i]))
		return false;

	*charge =
		(lb_charge_t){.job_id = job->job_id,
			      .cpus = lb_given_cpus(held, share->node, offset),
			      .start_sec = (double) job->start_time};
	if (held->memory_allocated &&
	    (slurm_conf.select_type_param & CR_MEMORY))
		charge->expected_mb = charge->allocated_mb =
			held->memory_allocated[offset];
	/* A job that names no memory is expected to use its CPUs' share. */
	if (!charge->expected_mb)
		charge->expected_mb = lb_usable_mb(share->node) * charge->cpus /
				      MAX(share->node->cpus_efctv, 1);
	return true;
}
