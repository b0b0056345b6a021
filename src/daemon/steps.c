/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/compat_steps.h"

#include "daemon/steps.h"

#include <math.h>

#include "system/clock.h"

#define MB 1048576.0

void lb_steps_init(void)
{
	lb_prepare_for_step_answers();
}

/* The oldest are the likeliest to be there next time. Extern steps do little.
 */
static int _compare_steps(const void *left, const void *right)
{
	const job_step_info_t *a = left, *b = right;
	int order = (a->step_id.step_id == SLURM_EXTERN_CONT) -
		    (b->step_id.step_id == SLURM_EXTERN_CONT);

	if (order)
		return order;
	if (a->start_time != b->start_time)
		return a->start_time < b->start_time ? -1 : 1;
	if (a->step_id.job_id != b->step_id.job_id)
		return a->step_id.job_id < b->step_id.job_id ? -1 : 1;
	return (a->step_id.step_id > b->step_id.step_id) -
	       (a->step_id.step_id < b->step_id.step_id);
}

long lb_steps_list(double least_age_sec, lb_step_visitor_t visit, void *arg,
		   lb_error_t *err)
{
	job_step_info_response_msg_t *list = NULL;
	long count;

	if (lb_get_all_steps(&list, SHOW_ALL | SHOW_LOCAL))
		return lb_fail(err, "%s", slurm_strerror(errno));
	if (!list)
		return 0;
	if ((count = list->job_step_count))
		qsort(list->job_steps, count, sizeof(*list->job_steps),
		      _compare_steps);
	for (long s = 0; s < count; s++) {
		const job_step_info_t *info = &list->job_steps[s];
		lb_step_t step = {info->step_id.job_id, info->step_id.step_id,
				  info->step_id.step_het_comp,
				  info->start_protocol_ver};

		if (info->state == JOB_RUNNING && info->nodes &&
		    (double) info->run_time >= least_age_sec)
			visit(&step, info->nodes, arg);
	}
	slurm_free_job_step_info_response_msg(list);
	return count;
}

/* The place of a TRES in the answer's arrays, or -1. name may be NULL. */
static int _place(const jobacctinfo_t *usage, const char *type,
		  const char *name)
{
	void *each = list_iterator_create(usage->tres_list);
	const slurmdb_tres_rec_t *tres;

	while ((tres = list_next(each)))
		if (!xstrcmp(tres->type, type) &&
		    (!name || !xstrcmp(tres->name, name)))
			break;
	list_iterator_destroy(each);
	for (uint32_t t = 0; tres && t < usage->tres_count; t++)
		if (usage->tres_ids[t] == tres->id)
			return (int) t;
	return -1;
}

static double _value(const uint64_t *values, int place)
{
	return place < 0 || !values || values[place] >= NO_VAL64
		       ? NAN
		       : (double) values[place];
}

/* Never 0, and the same in any order. */
static uint64_t _fingerprint(const job_step_pids_t *pids)
{
	uint64_t sum = 0;

	for (uint32_t p = 0; p < pids->pid_cnt; p++)
		sum += (uint64_t) pids->pid[p] * pids->pid[p] + pids->pid[p];
	return sum | 1;
}

/*
 * Each task reads the node's counters, so their total is too much, and the
 * highest task has the truth. Where each process adds them to its task's, only
 * the total over the processes has it.
 */
static void _read_node_counters(const job_step_stat_t *stat, bool per_process,
				lb_step_use_t *use)
{
	static const struct {
		const char *type, *name;
		lb_counter_t in, out;
		double unit;
	} kinds[] = {/* This plugin puts packets where the others put sizes. */
		     {"ic", "sysfs", LB_COUNTER_PACKETS_IN,
		      LB_COUNTER_PACKETS_OUT, 1.0 / LB_SYSFS_COUNTS_PER_PACKET},
		     {"ic", "ofed", LB_COUNTER_FABRIC_BYTES_IN,
		      LB_COUNTER_FABRIC_BYTES_OUT, 1},
		     {"fs", "lustre", LB_COUNTER_LUSTRE_BYTES_IN,
		      LB_COUNTER_LUSTRE_BYTES_OUT, MB}};
	const jobacctinfo_t *usage = stat->jobacct;
	const uint64_t *in = usage->tres_usage_in_max;
	const uint64_t *out = usage->tres_usage_out_max;
	double readers = 1;

	if (per_process) {
		in = usage->tres_usage_in_tot;
		out = usage->tres_usage_out_tot;
		readers = NAN;
		use->processes = 1;
	}
	if (per_process && stat->step_pids && stat->step_pids->pid_cnt) {
		readers = stat->step_pids->pid_cnt;
		use->processes = _fingerprint(stat->step_pids);
	}
	for (size_t k = 0; k < ARRAY_SIZE(kinds); k++) {
		int place = _place(usage, kinds[k].type, kinds[k].name);
		double scale = kinds[k].unit / readers;

		use->counters[kinds[k].in] = _value(in, place) * scale;
		use->counters[kinds[k].out] = _value(out, place) * scale;
	}
}

static void _read_step_counters(const jobacctinfo_t *usage, lb_step_use_t *use)
{
	const uint64_t *in = usage->tres_usage_in_tot;
	int disk = _place(usage, "fs", "disk");

	use->resident_mb = _value(in, _place(usage, "mem", NULL)) / MB;
	use->counters[LB_COUNTER_CPU_SEC] =
		_value(in, _place(usage, "cpu", NULL)) / CPU_TIME_ADJ;
	use->counters[LB_COUNTER_FILE_BYTES] =
		_value(in, disk) + _value(usage->tres_usage_out_tot, disk);
}

lb_step_answer_t lb_step_ask(const lb_step_t *step, char *node,
			     bool linux_gather, lb_step_use_t *use,
			     lb_error_t *err)
{
	slurm_step_id_t id = {.job_id = step->job_id,
			      .step_id = step->step_id,
			      .step_het_comp = step->het_component};
	job_step_stat_response_msg_t *answer = NULL;
	int rc = slurm_job_step_stat(&id, node, step->protocol, &answer);
	const job_step_stat_t *stat = answer && answer->stats_list
					      ? list_peek(answer->stats_list)
					      : NULL;
	lb_step_answer_t result = LB_STEP_GONE;

	if (stat && stat->num_tasks && stat->jobacct &&
	    stat->jobacct->tres_list) {
		*use = (lb_step_use_t){.id = (uint64_t) step->job_id << 32 |
					     step->step_id,
				       .at_sec = lb_now_sec()};
		_read_step_counters(stat->jobacct, use);
		_read_node_counters(
			stat, LB_NODE_COUNTERS_PER_PROCESS && linux_gather,
			use);
		result = LB_STEP_ANSWERED;
	} else if (rc && rc != ESLURM_INVALID_JOB_ID) {
		lb_fail(err, "%s", slurm_strerror(rc));
		result = LB_STEP_NO_ANSWER;
	}
	slurm_job_step_stat_response_msg_free(answer);
	return result;
}
