/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa why` for people. */

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "cli/why/verdict.h"
#include "core/learn/remarks.h"
#include "formats/label.h"

#define MAX_RECORDS_SHOWN 20
#define NAME_COLUMNS 60

__attribute__((format(printf, 3, 4))) static void
row(json_object *rows, const char *title, const char *format, ...)
{
	json_object *item = lb_json_item(rows);
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	json_object_object_add(item, "title", json_object_new_string(title));
	json_object_object_add(
		item, "text",
		json_object_new_string(lb_label(text, INT_MAX).text));
}

static lb_short_text_t source_text(lb_load_source_t source, double age_sec)
{
	static const char *const sources[] = {
		[LB_LOAD_AGENT] = "measured by the agent",
		[LB_LOAD_CALENDAR] = "by its calendar",
		[LB_LOAD_SLURM] = "measured by Slurm",
		[LB_LOAD_ACCOUNTING] = "counted for its running jobs",
		[LB_LOAD_WEEK] = "by its learned week",
		[LB_FROM_HISTORY] = "learned from run times",
		[LB_FROM_SLOWDOWN] =
			"since its run times show that it has become slow",
		[LB_FROM_CONFIG] = "from lbhoa.conf",
		[LB_FROM_ALLOCATIONS] = "by Slurm's allocations",
		[LB_FROM_NOWHERE] = "by default"};
	lb_short_text_t out;

	if (isnan(age_sec))
		snprintf(out.text, sizeof(out.text), "%s", sources[source]);
	else
		snprintf(out.text, sizeof(out.text), "%s, %.20s old",
			 sources[source], lb_span_text(age_sec).text);
	return out;
}

/* Empty for a heuristic that ranks on no figure. */
static lb_short_text_t merit_text(lb_heuristic_t heuristic, double merit)
{
	lb_short_text_t out = {""};
	const size_t size = sizeof(out.text);

	if (heuristic == LB_HEURISTIC_CPU)
		snprintf(out.text, size, " with speed %g", merit);
	else if (heuristic == LB_HEURISTIC_PARALLEL)
		snprintf(out.text, size, " with speed x free CPUs %g", merit);
	else if (heuristic == LB_HEURISTIC_MEM)
		snprintf(out.text, size, " with %.0f MB available", merit);
	else if (heuristic == LB_HEURISTIC_NET)
		snprintf(out.text, size, " with %.30s free",
			 lb_rate_text(merit).text);
	return out;
}

static void add_type(json_object *rows, const lb_verdict_t *verdict)
{
	static const char *const origins[] = {
		[LB_ORIGIN_COMMENT] = "from its comment",
		[LB_ORIGIN_SCRIPT] = "from an #LBHOA line of its script",
		[LB_ORIGIN_PARTITION] = "by the site's rule for its partition",
		[LB_ORIGIN_QOS] = "by the site's rule for its QOS",
		[LB_ORIGIN_JOB_NAME] = "by the site's rule for its name",
		[LB_ORIGIN_COMMENT_RULE] = "by the site's rule for its comment",
		[LB_ORIGIN_HISTORY] = "learned from earlier jobs of its name",
		[LB_ORIGIN_SLOW_NODE] = "since stock would take a slow node",
		[LB_ORIGIN_SPEEDS] =
			"since it has none and the nodes' speeds differ",
		[LB_ORIGIN_APP] = "from its application in the catalogue",
		[LB_ORIGIN_FORCED] = "forced by the site for all jobs"};
	const lb_note_t *note = &verdict->note;

	if (note->heuristic)
		row(rows, "Type", "%s, %s%s",
		    lb_heuristic_name(note->heuristic), origins[note->origin],
		    verdict->type_unused ? ", but not used" : "");
	if (*note->problem)
		row(rows, "Ignored", "%s", note->problem);
}

static void add_choice(json_object *rows, const lb_note_t *note)
{
	const char *title = note->advice ? "Advised" : "Chosen";
	lb_short_text_t merit = merit_text(note->heuristic, note->merit);

	if (*note->chosen && *merit.text)
		row(rows, title, "%s%s (%s)", note->chosen, merit.text,
		    source_text(note->merit_source, note->merit_age_sec).text);
	else if (*note->chosen)
		row(rows, title, "%s", note->chosen);
	if (*note->runner_up)
		row(rows, "Runner-up", "%s%s", note->runner_up,
		    merit_text(note->heuristic, note->runner_up_merit).text);
}

static void add_load(json_object *rows, const lb_note_t *note)
{
	lb_short_text_t since = lb_time_text(note->since_sec);
	bool now = note->hold == LB_HOLD_NOW;

	if (now && isfinite(note->until_sec))
		row(rows, note->advice ? "Would hold" : "Held",
		    "by load since %s, until %s at most", since.text,
		    lb_time_text(note->until_sec).text);
	else if (now)
		row(rows, note->advice ? "Would hold" : "Held",
		    "by load since %s, until the load falls", since.text);
	else if (note->hold)
		row(rows, note->advice ? "Would hold" : "Was held",
		    "by load from %s", since.text);
	if (*note->loaded)
		row(rows, "Load", "%s %s %g%% busy (%s) and %s %u of %u CPUs",
		    note->loaded, now ? "is" : "was", note->busy * 100,
		    source_text(note->busy_source, note->busy_age_sec).text,
		    now ? "allows" : "allowed", note->allowed_cpus, note->cpus);
}

static void add_move(json_object *rows, const lb_move_note_t *move)
{
	if (!move->count)
		return;
	row(rows, "Moved", "at %s from %s, which was %g%% busy, to %s",
	    lb_time_text(move->at_sec).text, move->left[0], move->busy * 100,
	    move->to);
	row(rows, "",
	    "as it said move:yes: the restart was to gain %s and cost %s",
	    lb_span_text(move->balance.gain_sec).text,
	    lb_span_text(move->balance.loss_sec).text);
	for (uint32_t m = 1; m < move->count; m++)
		row(rows, "", "and before that from %s", move->left[m]);
}

static void add_wait(json_object *rows, const lb_record_t *record)
{
	if (*record->reason)
		row(rows, "Waits", "for Slurm's reason %s", record->reason);
	else
		row(rows, "Waits", "for Slurm, which gives no reason yet");
	if (record->expected_start)
		row(rows, "Start", "expected by Slurm at %s",
		    lb_time_text((double) record->expected_start).text);
}

json_object *lb_why_rows(const lb_site_t *site, const lb_record_t *record)
{
	static const char *const placements[] = {
		[LB_PLACED_STOCK] = "as stock Slurm does",
		[LB_PLACED_CAPPED] = "as stock Slurm does, within the CPUs "
				     "that load allowed",
		[LB_PLACED_RANKED] = "by its type",
		[LB_PLACED_LEAST_LOADED] = "in spite of the load, after the "
					   "longest delay that the site allows",
		[LB_PLACED_TOPOLOGY] = "by the site's topology, which comes "
				       "before the type",
		[LB_PLACED_PLAN] = "by its array's plan",
		[LB_PLACED_MOVE] = "by a move"};
	lb_verdict_t verdict = lb_judge(site, record);
	lb_app_hint_t app = lb_comment_app_hint(record->comment);
	json_object *rows = json_object_new_array();

	if (verdict.placed)
		row(rows, "Placed", "%s%s", placements[verdict.placed],
		    verdict.note.advice ? ", because Mode=advise" : "");
	else if (!record->pending && !record->started)
		row(rows, "Placed", "nowhere: it never started");
	else if (record->started && !verdict.is_unknown)
		row(rows, "Placed", "not known: accounting has no note for it");
	add_move(rows, &verdict.move);
	if (*app.text && !*verdict.note.lacking && !*verdict.note.problem)
		row(rows, "App", "%s: it asks for nodes where that is healthy",
		    app.text);
	add_type(rows, &verdict);
	add_choice(rows, &verdict.note);
	add_load(rows, &verdict.note);
	if (verdict.is_plan || verdict.is_unknown)
		row(rows, verdict.is_plan ? "Planner" : "Note", "%s",
		    verdict.text);
	if (*verdict.note.lacking)
		row(rows, "Waits",
		    "for a node where %s is healthy: see lbhoa app show %s",
		    verdict.note.lacking, verdict.note.lacking);
	else if (record->pending && !verdict.held_by_load)
		add_wait(rows, record);
	return rows;
}

static void print_record(const lb_site_t *site, const lb_record_t *record)
{
	json_object *rows = lb_why_rows(site, record);

	printf("Job %s (%s): %s", lb_record_label(record).text,
	       lb_label(record->job_name, NAME_COLUMNS).text, record->state);
	if (record->started)
		printf(" on %s", lb_label(record->nodes, INT_MAX).text);
	puts(record->from_accounting ? ", from accounting" : "");
	for (size_t r = 0; r < json_object_array_length(rows); r++) {
		json_object *item = json_object_array_get_idx(rows, r);

		printf("  %-10s %s\n",
		       json_object_get_string(
			       json_object_object_get(item, "title")),
		       json_object_get_string(
			       json_object_object_get(item, "text")));
	}
	json_object_put(rows);
}

void lb_why_print_text(const lb_site_t *site, const lb_jobs_t *jobs)
{
	for (size_t r = 0; r < jobs->count && r < MAX_RECORDS_SHOWN; r++) {
		if (r)
			putchar('\n');
		print_record(site, &jobs->records[r]);
	}
	if (jobs->count > MAX_RECORDS_SHOWN)
		printf("\n%zu more are not shown: name one, such as %s, or use "
		       "--json.\n",
		       jobs->count - MAX_RECORDS_SHOWN,
		       lb_record_label(&jobs->records[MAX_RECORDS_SHOWN]).text);
	if (!site->adaptive)
		printf("\nselect/adaptive is not configured: this cluster "
		       "places jobs with %s.\n",
		       lb_label(site->select_type, NAME_COLUMNS).text);
}
