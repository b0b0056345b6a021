/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa why --json`. */

#include <math.h>

#include "cli/why/verdict.h"

static void add_type(json_object *job, const lb_note_t *note)
{
	static const char *const origins[] = {
		[LB_ORIGIN_COMMENT] = "comment",
		[LB_ORIGIN_SCRIPT] = "script",
		[LB_ORIGIN_PARTITION] = "partition_rule",
		[LB_ORIGIN_QOS] = "qos_rule",
		[LB_ORIGIN_JOB_NAME] = "job_name_rule",
		[LB_ORIGIN_COMMENT_RULE] = "comment_rule",
		[LB_ORIGIN_HISTORY] = "history",
		[LB_ORIGIN_SLOW_NODE] = "slow_node",
		[LB_ORIGIN_SPEEDS] = "speeds_differ",
		[LB_ORIGIN_APP] = "catalogue",
		[LB_ORIGIN_FORCED] = "forced"};

	lb_json_text(job, "type",
		     note->heuristic ? lb_heuristic_name(note->heuristic)
				     : NULL);
	lb_json_text(job, "origin",
		     note->heuristic ? origins[note->origin] : NULL);
	lb_json_text(job, "problem", note->problem);
}

static json_object *add_candidate(json_object *job, const char *key,
				  const lb_note_t *note, const char *node,
				  double merit)
{
	static const char *const units[LB_HEURISTIC_COUNT] = {
		[LB_HEURISTIC_CPU] = "speed",
		[LB_HEURISTIC_PARALLEL] = "speed*cpus",
		[LB_HEURISTIC_MEM] = "MB",
		[LB_HEURISTIC_NET] = "bit/s"};
	const char *unit = units[note->heuristic];
	json_object *group = lb_json_group(job, key, *node);

	if (group) {
		lb_json_text(group, "node", node);
		lb_json_number(group, "value", unit ? merit : NAN);
		lb_json_text(group, "unit", unit);
	}
	return group;
}

static void add_choice(json_object *job, const lb_note_t *note)
{
	json_object *chosen =
		add_candidate(job, "chosen", note, note->chosen, note->merit);

	if (chosen)
		lb_json_source(chosen, note->merit_source, note->merit_age_sec);
	add_candidate(job, "runner_up", note, note->runner_up,
		      note->runner_up_merit);
}

static void add_load(json_object *job, const lb_note_t *note)
{
	static const char *const holds[] = {[LB_HOLD_NOW] = "now",
					    [LB_HOLD_EARLIER] = "earlier",
					    [LB_HOLD_EXPIRED] = "expired"};
	json_object *group;

	if ((group = lb_json_group(job, "hold", note->hold))) {
		lb_json_text(group, "state", holds[note->hold]);
		lb_json_number(group, "since", note->since_sec);
		lb_json_number(group, "until",
			       note->hold == LB_HOLD_NOW ? note->until_sec
							 : NAN);
	}
	if ((group = lb_json_group(job, "load", *note->loaded))) {
		lb_json_text(group, "node", note->loaded);
		lb_json_number(group, "busy", note->busy);
		lb_json_source(group, note->busy_source, note->busy_age_sec);
		lb_json_number(group, "allowed_cpus", note->allowed_cpus);
		lb_json_number(group, "cpus", note->cpus);
	}
}

static void add_move(json_object *job, const lb_move_note_t *move)
{
	json_object *group = lb_json_group(job, "move", move->count);

	if (!group)
		return;
	lb_json_text(group, "from", move->left[0]);
	lb_json_text(group, "to", move->to);
	lb_json_number(group, "at", move->at_sec);
	lb_json_number(group, "busy", move->busy);
	lb_json_number(group, "gain_sec", move->balance.gain_sec);
	lb_json_number(group, "loss_sec", move->balance.loss_sec);
	lb_json_number(group, "count", move->count);
}

json_object *lb_why_json(const lb_site_t *site, const lb_record_t *record)
{
	static const char *const placements[] = {
		[LB_PLACED_STOCK] = "stock",
		[LB_PLACED_CAPPED] = "capped",
		[LB_PLACED_RANKED] = "type",
		[LB_PLACED_LEAST_LOADED] = "despite_load",
		[LB_PLACED_TOPOLOGY] = "topology",
		[LB_PLACED_PLAN] = "plan",
		[LB_PLACED_MOVE] = "move"};
	lb_verdict_t verdict = lb_judge(site, record);
	json_object *job = json_object_new_object();

	lb_json_text(job, "id", lb_record_label(record).text);
	lb_json_number(job, "job_id", record->job_id);
	lb_json_text(job, "name", record->job_name);
	lb_json_text(job, "state", record->state);
	/* Slurm's own text, which may be longer than a label. */
	json_object_object_add(
		job, "nodes",
		record->started ? json_object_new_string(record->nodes) : NULL);
	lb_json_text(job, "from",
		     record->from_accounting ? "accounting" : "slurmctld");
	lb_json_text(job, "placed", placements[verdict.placed]);
	lb_json_flag(job, "advice", verdict.note.advice);
	add_type(job, &verdict.note);
	add_choice(job, &verdict.note);
	lb_json_flag(job, "held_by_load", verdict.held_by_load);
	lb_json_text(job, "waits_for_app", verdict.note.lacking);
	add_load(job, &verdict.note);
	add_move(job, &verdict.move);
	lb_json_text(job, "reason", record->reason);
	lb_json_number(job, "expected_start",
		       record->expected_start ? (double) record->expected_start
					      : NAN);
	lb_json_text(job, "plan", verdict.is_plan ? verdict.text : NULL);
	lb_json_text(job, "note", verdict.text);
	return job;
}

void lb_why_print_json(const lb_site_t *site, const lb_jobs_t *jobs)
{
	json_object *report = json_object_new_object();
	json_object *list = json_object_new_array();

	lb_json_number(report, "version", 1);
	lb_json_flag(report, "adaptive", site->adaptive);
	for (size_t r = 0; r < jobs->count; r++)
		json_object_array_add(list,
				      lb_why_json(site, &jobs->records[r]));
	json_object_object_add(report, "jobs", list);
	lb_json_print(report);
}
