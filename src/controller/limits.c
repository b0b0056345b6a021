/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/limits.h"

#include "controller/compat_limits.h"

#pragma weak accounting_enforce
#pragma weak node_record_count
#pragma weak slurmctld_tres_cnt

static bool _accounting_limits(void)
{
	return accounting_enforce & ACCOUNTING_ENFORCE_LIMITS;
}

bool lb_any_limits(void)
{
	return _accounting_limits() || lb_most_powered_nodes() != INFINITE64;
}

static bool _wakes_too_many(bitstr_t *nodes)
{
	bitstr_t *powered = lb_powered_nodes();
	uint64_t added;

	if (!powered || bit_size(powered) != node_record_count)
		return false;
	added = bit_set_count(nodes) - bit_overlap(nodes, powered);
	return added &&
	       added + bit_set_count(powered) > lb_most_powered_nodes();
}

/* A job that takes whole nodes is charged for all their GRES. */
static void _count_gres(const job_record_t *job, bitstr_t *nodes,
			uint64_t *tres)
{
	lb_list_t *whole = NULL;
	node_record_t *node;

	for (int i = 0;
	     lb_wants_whole_node(job->details) && (node = next_node(&i)); i++)
		if (bit_test(nodes, i) && node->gres_list)
			lb_add_whole_node_gres(&whole, node->gres_list,
					       job->job_id, node->name);
	lb_count_gres(whole ? whole : job->gres_list_req, bit_set_count(nodes),
		      tres, false);
	FREE_NULL_LIST(whole);
}

static bool _accounting_allows(const job_record_t *job, lb_grant_t grant)
{
	uint64_t *tres = xcalloc(slurmctld_tres_cnt, sizeof(*tres));
	bool allowed;

	memcpy(tres, job->tres_req_cnt, slurmctld_tres_cnt * sizeof(*tres));
	tres[TRES_ARRAY_CPU] = grant.cpus;
	tres[TRES_ARRAY_MEM] = grant.memory_mb;
	tres[TRES_ARRAY_NODE] = bit_set_count(grant.nodes);
	_count_gres(job, grant.nodes, tres);
	tres[TRES_ARRAY_BILLING] = (uint64_t) assoc_mgr_tres_weighted(
		tres, job->part_ptr->billing_weights, slurm_conf.priority_flags,
		false);
	allowed = lb_passes_post_select(job, grant.nodes, tres);
	xfree(tres);
	return allowed;
}

bool lb_within_limits(const job_record_t *job, lb_grant_t grant)
{
	return !_wakes_too_many(grant.nodes) &&
	       (!_accounting_limits() || !job->tres_req_cnt || !job->part_ptr ||
		_accounting_allows(job, grant));
}

static bool _may_use_its_qos(const job_record_t *job)
{
	const slurmdb_assoc_rec_t *assoc = job->assoc_ptr;
	const slurmdb_qos_rec_t *qos = job->qos_ptr;
	bitstr_t *valid =
		assoc && assoc->usage ? assoc->usage->valid_qos : NULL;

	if (!qos)
		return !job->qos_id;
	if (!assoc || job->limit_set.qos ||
	    !(accounting_enforce & ACCOUNTING_ENFORCE_QOS))
		return true;
	return valid && qos->id < bit_size(valid) && bit_test(valid, qos->id);
}

static bool _would_get_less_time(const job_record_t *job)
{
	const part_record_t *partition = job->part_ptr;

	return job->limit_set.time == LB_TIME_SET_BY_SLURM &&
	       partition->default_time != NO_VAL &&
	       partition->default_time < job->time_limit;
}

bool lb_admitted(const job_record_t *job, time_t start)
{
	assoc_mgr_lock_t locks = {.assoc = READ_LOCK, .qos = READ_LOCK};
	bool taken;

	assoc_mgr_lock(&locks);
	taken = _may_use_its_qos(job) && lb_partition_takes_qos(job) &&
		!part_policy_valid_acct(
			job->part_ptr,
			job->assoc_ptr ? job->assoc_ptr->acct : NULL, NULL);
	assoc_mgr_unlock(&locks);
	return taken && validate_group(job->part_ptr, job->user_id) &&
	       !_would_get_less_time(job) && lb_passes_pre_select(job, start);
}

/* Returns whether the limit is set. counted is NULL while none is in use. */
static bool _narrow(bitstr_t *nodes, uint64_t most, bitstr_t *counted)
{
	if (most == INFINITE64)
		return false;
	if (!counted)
		bit_clear_all(nodes);
	else if (bit_size(counted) == node_record_count)
		bit_and(nodes, counted);
	return true;
}

static int _is_of_user(void *element, void *job)
{
	return ((slurmdb_used_limits_t *) element)->uid ==
	       ((job_record_t *) job)->user_id;
}

static int _is_of_account(void *element, void *job)
{
	const slurmdb_assoc_rec_t *assoc = ((job_record_t *) job)->assoc_ptr;

	return assoc &&
	       !xstrcmp(((slurmdb_used_limits_t *) element)->acct, assoc->acct);
}

static bitstr_t *_counted(job_record_t *job, lb_list_t *uses, ListFindF is_ours)
{
	const slurmdb_used_limits_t *use =
		uses ? list_find_first(uses, is_ours, job) : NULL;

	return use ? use->node_bitmap : NULL;
}

/* Of each kind, the first QOS that sets it decides; then the associations. */
static void _narrow_by_accounting(job_record_t *job, bitstr_t *nodes)
{
	assoc_mgr_lock_t locks = {.assoc = READ_LOCK, .qos = READ_LOCK};
	bool group = false, user = false, account = false;
	slurmdb_qos_rec_t *order[2];

	assoc_mgr_lock(&locks);
	acct_policy_set_qos_order(job, &order[0], &order[1]);
	for (int q = 0; q < 2 && order[q] && order[q]->usage; q++) {
		const slurmdb_qos_rec_t *qos = order[q];

		group = group ||
			_narrow(nodes, qos->grp_tres_ctld[TRES_ARRAY_NODE],
				qos->usage->grp_node_bitmap);
		user = user ||
		       _narrow(nodes, qos->max_tres_pu_ctld[TRES_ARRAY_NODE],
			       _counted(job, qos->usage->user_limit_list,
					_is_of_user));
		account = account ||
			  _narrow(nodes, qos->max_tres_pa_ctld[TRES_ARRAY_NODE],
				  _counted(job, qos->usage->acct_limit_list,
					   _is_of_account));
	}
	for (const slurmdb_assoc_rec_t *assoc = job->assoc_ptr;
	     !group && assoc && assoc->usage;
	     assoc = assoc->usage->parent_assoc_ptr)
		_narrow(nodes, assoc->grp_tres_ctld[TRES_ARRAY_NODE],
			assoc->usage->grp_node_bitmap);
	assoc_mgr_unlock(&locks);
}

void lb_keep_counted_nodes(job_record_t *job, bitstr_t *nodes)
{
	if (_accounting_limits())
		_narrow_by_accounting(job, nodes);
	_narrow(nodes, lb_most_powered_nodes(), lb_powered_nodes());
}
