/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/explain.h"

#include <math.h>

#include "plugins/select/adaptive/apps.h"

#pragma weak node_record_table_ptr

/* Slurm starts a job straight after its test, under the same lock. */
static const job_record_t *tested_job;
static lb_note_t tested_note;

static double _age_sec(const lb_figure_t *figure, const lb_query_t *query)
{
	return figure->at_sec > 0 ? fmax(query->now_sec - figure->at_sec, 0)
				  : NAN;
}

static void _name(char name[LB_NOTE_NAME_BYTES], uint32_t node)
{
	snprintf(name, LB_NOTE_NAME_BYTES, "%s",
		 node_record_table_ptr[node]->name);
}

static void _note_choice(lb_note_t *note, const lb_decision_t *decision)
{
	const lb_view_t *view = &decision->view;
	lb_choice_t choice = decision->choice;
	lb_figure_t merit;

	if (!note->heuristic || choice.chosen == LB_NO_NODE)
		return;
	merit = lb_node_merit(lb_table_node(view->table, choice.chosen),
			      &view->query);
	_name(note->chosen, choice.chosen);
	note->merit = fmax(merit.value, 0);
	note->merit_source = merit.source;
	note->merit_age_sec = _age_sec(&merit, &view->query);
	if (choice.runner_up == LB_NO_NODE)
		return;
	merit = lb_node_merit(lb_table_node(view->table, choice.runner_up),
			      &view->query);
	_name(note->runner_up, choice.runner_up);
	note->runner_up_merit = fmax(merit.value, 0);
}

static void _note_load(lb_note_t *note, const lb_view_t *view, uint32_t node)
{
	const lb_node_state_t *state = lb_table_node(view->table, node);
	lb_figure_t busy = lb_node_busy(state, &view->query);

	_name(note->loaded, node);
	note->busy = busy.value;
	note->busy_source = busy.source;
	note->busy_age_sec = _age_sec(&busy, &view->query);
	note->allowed_cpus = lb_node_allowed(state, &view->query);
	note->cpus = state->cpus;
}

static void _note_problem(lb_note_t *note, const job_record_t *job)
{
	lb_job_type_t type;
	lb_error_t err;

	if (!lb_hints_comment_type(job->comment, &type, &err))
		lb_fail(&err, "app:%s is not in the catalogue",
			lb_apps_wish(job).hint.text);
	snprintf(note->problem, sizeof(note->problem), "%.*s",
		 (int) sizeof(note->problem) - 1, err.text);
}

static void _fill_note(lb_note_t *note, const job_record_t *job,
		       const lb_decision_t *decision)
{
	*note = (lb_note_t){.heuristic = decision->typing.heuristic,
			    .origin = decision->typing.origin,
			    .hold = decision->hold};
	note->topology = decision->topology && note->heuristic;
	if (decision->typing.misspelt)
		_note_problem(note, job);
	_note_choice(note, decision);
	if (decision->hold) {
		note->since_sec = decision->delay.since_sec;
		note->until_sec = decision->delay.until_sec;
		_note_load(note, &decision->view, decision->delay.node);
	} else if (decision->view.kept_off != LB_NO_NODE) {
		_note_load(note, &decision->view, decision->view.kept_off);
	}
	note->advice = decision->advice && (note->heuristic || *note->loaded);
}

/* Whether the note says more than the planner's text, if there is one. */
static bool _outranks_planner(const lb_note_t *note, const char *comment)
{
	if (note->hold || !xstrstr(comment, LB_NOTE_PREFIX))
		return true;
	return note->heuristic &&
	       !xstrstr(comment, LB_NOTE_PREFIX LB_NOT_PLANNED);
}

static void _write(job_record_t *job, lb_note_t *note)
{
	char text[LB_NOTE_TEXT_BYTES + 1];
	lb_note_t old;

	if (!lb_note_read(job->system_comment, &old) &&
	    !_outranks_planner(note, job->system_comment))
		return;
	if (!note->hold && old.hold && !old.advice &&
	    old.since_sec >= (double) job->details->submit_time) {
		note->hold = LB_HOLD_EARLIER;
		note->since_sec = old.since_sec;
	}
	lb_note_write(note, text);
	if (*text || job->system_comment)
		lb_explain(job, text);
}

void lb_explain_if_started(job_record_t *job, const lb_decision_t *decision)
{
	tested_job = job;
	_fill_note(&tested_note, job, decision);
}

void lb_explain_forget(void)
{
	tested_job = NULL;
}

void lb_explain_start(job_record_t *job)
{
	job_record_t *rest = job->array_task_id != NO_VAL
				     ? find_job_record(job->array_job_id)
				     : NULL;
	lb_note_t note;

	if (job != tested_job)
		tested_note = (lb_note_t){0};
	tested_job = NULL;
	if (job->details)
		_write(job, &tested_note);
	/* The rest of an array has a copy of this task's hold. */
	if (rest && rest != job && IS_JOB_PENDING(rest) &&
	    lb_note_read(rest->system_comment, &note) && note.hold)
		lb_explain(rest, "");
}

void lb_explain_wait(job_record_t *job, const lb_decision_t *decision)
{
	lb_note_t note;

	if (!decision->hold && !decision->typing.misspelt &&
	    !lb_note_read(job->system_comment, &note))
		return;
	_fill_note(&note, job, decision);
	if (!decision->hold)
		*note.loaded = '\0';
	_write(job, &note);
}
