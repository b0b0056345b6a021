/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/resources.h"

#include <math.h>

typedef struct {
	const lb_gres_kinds_t *kinds;
	lb_resources_t *resources;
	uint32_t offset;
} gres_walk_t;

static bool _counts_memory(void)
{
	return slurm_conf.select_type_param & CR_MEMORY;
}

static int _add_kind(void *element, void *arg)
{
	const gres_state_t *gres = element;
	const gres_job_state_t *request = gres->gres_data;
	lb_gres_kinds_t *kinds = arg;

	for (int k = 0; k < kinds->count; k++)
		if (kinds->kind[k].plugin_id == gres->plugin_id &&
		    kinds->kind[k].type_id == request->type_id)
			return 0;
	if (kinds->count < LB_RESOURCE_COUNT - LB_FIRST_GRES) {
		kinds->kind[kinds->count].plugin_id = gres->plugin_id;
		kinds->kind[kinds->count++].type_id = request->type_id;
	}
	return 0;
}

void lb_add_gres_kinds(lb_gres_kinds_t *kinds, const job_record_t *job)
{
	if (job->gres_list_req)
		list_for_each(job->gres_list_req, _add_kind, kinds);
}

static void _add_gres(const gres_walk_t *walk, uint32_t plugin_id,
		      uint32_t type_id, uint64_t count)
{
	for (int k = 0; k < walk->kinds->count; k++)
		if (walk->kinds->kind[k].plugin_id == plugin_id &&
		    (!walk->kinds->kind[k].type_id ||
		     walk->kinds->kind[k].type_id == type_id))
			walk->resources->amount[LB_FIRST_GRES + k] += count;
}

static int _add_node_gres(void *element, void *arg)
{
	const gres_state_t *gres = element;
	const gres_node_state_t *state = gres->gres_data;
	uint64_t scale = state->no_consume ? UINT16_MAX : 1;
	uint64_t untyped = state->gres_cnt_avail;

	for (int t = 0; t < state->type_cnt; t++) {
		_add_gres(arg, gres->plugin_id, state->type_id[t],
			  state->type_cnt_avail[t] * scale);
		untyped -= MIN(untyped, state->type_cnt_avail[t]);
	}
	_add_gres(arg, gres->plugin_id, 0, untyped * scale);
	return 0;
}

lb_host_t lb_host_of(const node_record_t *node, const lb_gres_kinds_t *kinds)
{
	lb_host_t host = {.weight = node->weight,
			  .completing = lb_node_settles(node)};
	gres_walk_t walk = {kinds, &host.capacity, 0};
	uint32_t units = slurm_conf.select_type_param & CR_SOCKET
				 ? node->tot_sockets
				 : node->tot_cores;

	host.cpu_step = MAX(node->cpus / MAX(units, 1), 1);
	host.capacity.amount[LB_CPUS] = node->cpus_efctv;
	host.capacity.amount[LB_MEMORY_MB] =
		node->real_memory -
		MIN(node->mem_spec_limit, node->real_memory);
	if (kinds->count && node->gres_list)
		list_for_each(node->gres_list, _add_node_gres, &walk);
	return host;
}

typedef struct {
	gres_walk_t walk;
	uint32_t tasks;
	bool names_memory;
	uint64_t cpus, memory_mb;
} request_walk_t;

static int _add_requested_gres(void *element, void *arg)
{
	const gres_state_t *gres = element;
	const gres_job_state_t *request = gres->gres_data;
	request_walk_t *sum = arg;
	uint64_t count = MAX(MAX(request->gres_per_job, request->gres_per_node),
			     MAX(request->gres_per_socket,
				 request->gres_per_task * sum->tasks));

	_add_gres(&sum->walk, gres->plugin_id, request->type_id, count);
	sum->cpus +=
		count * (request->cpus_per_gres ? request->cpus_per_gres
						: request->def_cpus_per_gres);
	sum->memory_mb += count * (request->mem_per_gres || sum->names_memory
					   ? request->mem_per_gres
					   : request->def_mem_per_gres);
	return 0;
}

static uint32_t _task_count(const job_details_t *details)
{
	return details->num_tasks && details->num_tasks != NO_VAL
		       ? details->num_tasks
		       : 1;
}

lb_demand_t lb_demand_of(const job_record_t *job, const lb_gres_kinds_t *kinds)
{
	const job_details_t *details = job->details;
	lb_demand_t demand = {.all_cpus = lb_wants_whole_node(details) ||
					  !details->share_res ||
					  !job->part_ptr->max_share};
	request_walk_t sum = {.walk = {kinds, &demand.resources, 0},
			      .tasks = _task_count(details),
			      .names_memory = job->bit_flags & JOB_MEM_SET};
	uint64_t *amount = demand.resources.amount;

	if (job->gres_list_req)
		list_for_each(job->gres_list_req, _add_requested_gres, &sum);
	amount[LB_CPUS] =
		MAX(MAX(details->min_cpus, details->pn_min_cpus), sum.cpus);
	if (!_counts_memory())
		return demand;
	if (sum.memory_mb) {
		amount[LB_MEMORY_MB] = sum.memory_mb;
	} else {
		amount[LB_MEMORY_MB] = details->pn_min_memory & ~MEM_PER_CPU;
		demand.memory_per_cpu = details->pn_min_memory & MEM_PER_CPU;
		demand.all_memory = !amount[LB_MEMORY_MB];
	}
	return demand;
}

static int _add_allocated_gres(void *element, void *arg)
{
	const gres_state_t *gres = element;
	const gres_job_state_t *held = gres->gres_data;
	const gres_walk_t *walk = arg;

	if (held->gres_cnt_node_alloc && walk->offset < held->node_cnt &&
	    held->gres_cnt_node_alloc[walk->offset] != NO_CONSUME_VAL64)
		_add_gres(walk, gres->plugin_id, held->type_id,
			  held->gres_cnt_node_alloc[walk->offset]);
	return 0;
}

lb_resources_t lb_use_of(const job_record_t *job, uint32_t offset,
			 const lb_host_t *host, const lb_gres_kinds_t *kinds)
{
	const job_resources_t *held = job->job_resrcs;
	lb_demand_t demand = {.all_cpus = held->node_req == NODE_CR_RESERVED};
	gres_walk_t walk = {kinds, &demand.resources, offset};

	demand.resources.amount[LB_CPUS] = held->cpus[offset];
	if (_counts_memory() && held->memory_allocated)
		demand.resources.amount[LB_MEMORY_MB] =
			held->memory_allocated[offset];
	if (kinds->count && job->gres_list_alloc)
		list_for_each(job->gres_list_alloc, _add_allocated_gres, &walk);
	return lb_task_use(host, &demand);
}

const char *lb_why_not_lanes(job_record_t *job)
{
	const job_details_t *details = job->details;

	if (details->min_nodes != 1 || details->max_nodes > 1)
		return "each task takes several nodes";
	if (details->max_nodes != 1 && _task_count(details) > 1 &&
	    details->ntasks_per_node < _task_count(details))
		return "a task may span nodes without --nodes=1";
	if (lb_placed_in_parts(job) || lb_has_bracketed_constraint(job))
		return "its constraint has counts or brackets";
	if (details->prefer)
		return "it prefers some nodes";
	if (!lb_partitions_alike(job))
		return "its partitions differ in tier or in what they admit";
	/* Declining a node in one could make it preempt in the next. */
	if (job->part_ptr_list && list_count(job->part_ptr_list) > 1 &&
	    slurm_conf.preempt_type &&
	    !xstrstr(slurm_conf.preempt_type, "none"))
		return "it has several partitions, and preemption is on";
	if (lb_may_share_cpus(job))
		return "its CPUs are oversubscribed";
	if (lb_closes_its_nodes(job) && !lb_wants_whole_node(details) &&
	    job->part_ptr->max_share)
		return "each task closes its node to others";
	return NULL;
}
