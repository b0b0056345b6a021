/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/node_limits.h"

#include "src/common/assoc_mgr.h"
#include "src/slurmctld/acct_policy.h"

#pragma weak accounting_enforce
#pragma weak node_record_count

typedef struct {
	job_record_t *job;
	bitstr_t *chosen, *to_narrow; /* either may be NULL */
	bool any, broken;
} walk_t;

/* Returns whether the limit is set. counted is NULL while none is in use. */
static bool _meet(walk_t *walk, uint64_t most, bitstr_t *counted)
{
	int added;

	if (most == INFINITE64)
		return false;
	walk->any = true;
	if (counted && bit_size(counted) != node_record_count)
		return true;
	if (walk->to_narrow && counted)
		bit_and(walk->to_narrow, counted);
	else if (walk->to_narrow)
		bit_clear_all(walk->to_narrow);
	if (!walk->chosen)
		return true;
	added = bit_set_count(walk->chosen) -
		(counted ? bit_overlap(walk->chosen, counted) : 0);
	walk->broken |=
		added &&
		(uint64_t) added + (counted ? bit_set_count(counted) : 0) >
			most;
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

static bool _meet_each(walk_t *walk, uint64_t most, lb_list_t *uses,
		       ListFindF is_ours)
{
	const slurmdb_used_limits_t *use =
		most != INFINITE64 && uses
			? list_find_first(uses, is_ours, walk->job)
			: NULL;

	return _meet(walk, most, use ? use->node_bitmap : NULL);
}

/* Of each kind, the first QOS that sets it decides; then the associations. */
static void _walk_accounting(walk_t *walk)
{
	assoc_mgr_lock_t locks = {.assoc = READ_LOCK, .qos = READ_LOCK};
	bool group = false, user = false, account = false;
	slurmdb_qos_rec_t *order[2];

	assoc_mgr_lock(&locks);
	acct_policy_set_qos_order(walk->job, &order[0], &order[1]);
	for (int q = 0; q < 2 && order[q] && order[q]->usage; q++) {
		const slurmdb_qos_rec_t *qos = order[q];

		group = group ||
			_meet(walk, qos->grp_tres_ctld[TRES_ARRAY_NODE],
			      qos->usage->grp_node_bitmap);
		user = user ||
		       _meet_each(walk, qos->max_tres_pu_ctld[TRES_ARRAY_NODE],
				  qos->usage->user_limit_list, _is_of_user);
		account =
			account ||
			_meet_each(walk, qos->max_tres_pa_ctld[TRES_ARRAY_NODE],
				   qos->usage->acct_limit_list, _is_of_account);
	}
	for (const slurmdb_assoc_rec_t *assoc = walk->job->assoc_ptr;
	     !group && assoc && assoc->usage;
	     assoc = assoc->usage->parent_assoc_ptr)
		_meet(walk, assoc->grp_tres_ctld[TRES_ARRAY_NODE],
		      assoc->usage->grp_node_bitmap);
	assoc_mgr_unlock(&locks);
}

static walk_t _walk(walk_t walk)
{
	if (accounting_enforce & ACCOUNTING_ENFORCE_LIMITS)
		_walk_accounting(&walk);
	_meet(&walk, lb_most_powered_nodes(), lb_powered_nodes());
	return walk;
}

bool lb_any_node_limits(job_record_t *job)
{
	return _walk((walk_t){.job = job}).any;
}

bool lb_breaks_node_limits(job_record_t *job, bitstr_t *nodes)
{
	return _walk((walk_t){.job = job, .chosen = nodes}).broken;
}

void lb_keep_counted_nodes(job_record_t *job, bitstr_t *nodes)
{
	_walk((walk_t){.job = job, .to_narrow = nodes});
}
