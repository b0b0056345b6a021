/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A replay's figures, in the workload's own seconds; or its scripts. */

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/replay/replay.h"
#include "cli/report.h"
#include "formats/workload/readers.h"

#define REPLAY_VERSION 1

/* Why a task did not run, by the stage that its job reached. */
static const lb_skipped_t causes[LB_REPLAY_STAGE_COUNT] = {
	[LB_REPLAY_UNSENT] = {"stopped",
			      "that had not ended when the replay stopped", 0},
	[LB_REPLAY_QUEUED] = {"stopped",
			      "that had not ended when the replay stopped", 0},
	[LB_REPLAY_LEFT_QUEUE] = {"vanished",
				  "cancelled by others, or forgotten by Slurm",
				  0},
	[LB_REPLAY_REFUSED] = {"refused", "refused by Slurm", 0},
	[LB_REPLAY_UNFIT] = {"unfit",
			     "that could never start in their partition", 0},
	[LB_REPLAY_ORPHAN] = {"follows_skipped", "that follow a skipped job",
			      0},
};

typedef struct {
	uint64_t ran, failed, not_run, skipped;
	double makespan_sec, mean_response_sec, p95_response_sec, mean_wait_sec;
} figures_t;

static double shown_sec(const lb_replay_t *replay, double live_sec)
{
	return round(1000 * live_sec * replay->options.speedup) / 1000;
}

static int ascending(const void *left, const void *right)
{
	double a = *(const double *) left, b = *(const double *) right;

	return (a > b) - (a < b);
}

/* Tasks that did not run are added to the workload's skipped ones. */
static figures_t count_up(lb_replay_t *replay, double *responses)
{
	double first = INFINITY, last = -INFINITY, response = 0, wait = 0;
	lb_workload_t *workload = &replay->workload;
	figures_t f = {0};

	for (uint32_t j = 0; j < replay->job_count; j++) {
		const lb_workload_job_t *asked = lb_workload_job(workload, j);
		const lb_replay_job_t *job = &replay->jobs[j];
		const lb_replay_task_t *task =
			replay->tasks + asked->first_task;

		for (uint32_t t = 0; t < asked->task_count; t++, task++) {
			if (!task->ran) {
				lb_workload_skip(workload,
						 causes[job->stage].name,
						 causes[job->stage].reason, 1);
				f.not_run++;
				continue;
			}
			f.failed += !task->completed;
			response += responses[f.ran++] =
				task->end_sec - job->submit_sec;
			wait += task->start_sec - job->submit_sec;
			first = fmin(first, job->submit_sec);
			last = fmax(last, task->end_sec);
		}
	}
	for (uint32_t s = 0; s < workload->skip_reason_count; s++)
		f.skipped += workload->skipped[s].count;
	qsort(responses, f.ran, sizeof(*responses), ascending);
	f.makespan_sec = shown_sec(replay, last - first);
	f.mean_response_sec = shown_sec(replay, response / (double) f.ran);
	f.mean_wait_sec = shown_sec(replay, wait / (double) f.ran);
	f.p95_response_sec =
		f.ran ? shown_sec(replay, responses[(95 * f.ran - 1) / 100])
		      : NAN;
	return f;
}

static void add_runs(json_object *list, const lb_replay_t *replay, uint32_t j)
{
	const lb_workload_job_t *asked = lb_workload_job(&replay->workload, j);
	const lb_replay_task_t *task = replay->tasks + asked->first_task;

	for (uint32_t t = 0; t < asked->task_count; t++, task++) {
		json_object *item;

		if (!task->ran)
			continue;
		item = lb_json_item(list);
		lb_json_text(item, "name", lb_replay_name(replay, j).text);
		lb_json_number(item, "job_id", replay->jobs[j].slurm_id);
		lb_json_number(item, "index",
			       asked->is_array ? (double) t : NAN);
		lb_json_number(item, "submit",
			       shown_sec(replay, replay->jobs[j].submit_sec));
		lb_json_number(item, "start",
			       shown_sec(replay, task->start_sec));
		lb_json_number(item, "end", shown_sec(replay, task->end_sec));
		lb_json_text(item, "nodes", task->nodes);
		lb_json_flag(item, "completed", task->completed);
	}
}

static void print_json(const lb_replay_t *replay, const figures_t *f)
{
	const lb_workload_t *workload = &replay->workload;
	json_object *root = json_object_new_object(), *part;

	lb_json_number(root, "version", REPLAY_VERSION);
	lb_json_number(root, "jobs", (double) f->ran);
	lb_json_number(root, "failed", (double) f->failed);
	lb_json_number(root, "skipped", (double) f->skipped);
	part = lb_json_group(root, "skipped_by_reason", true);
	for (uint32_t s = 0; s < workload->skip_reason_count; s++)
		lb_json_number(part, workload->skipped[s].name,
			       (double) workload->skipped[s].count);
	lb_json_number(root, "makespan", f->makespan_sec);
	lb_json_number(root, "mean_response", f->mean_response_sec);
	lb_json_number(root, "p95_response", f->p95_response_sec);
	lb_json_number(root, "mean_wait", f->mean_wait_sec);
	lb_json_number(root, "most_late",
		       shown_sec(replay, replay->most_late_sec));
	lb_json_number(root, "speedup", replay->options.speedup);
	part = lb_json_list(root, "runs");
	for (uint32_t j = 0; j < replay->job_count; j++)
		add_runs(part, replay, j);
	lb_json_print(root);
}

static void print_table(const lb_replay_t *replay, const figures_t *f)
{
	const lb_workload_t *workload = &replay->workload;

	printf("Jobs run         %" PRIu64, f->ran);
	if (f->failed)
		printf(", of which %" PRIu64 " did not complete", f->failed);
	putchar('\n');
	for (uint32_t s = 0; s < workload->skip_reason_count; s++)
		printf("Skipped          %" PRIu64 " %s\n",
		       workload->skipped[s].count, workload->skipped[s].reason);
	if (!f->ran)
		return;
	printf("Makespan         %.1f s\n"
	       "Mean response    %.1f s\n"
	       "95th percentile  %.1f s\n"
	       "Mean wait        %.1f s\n"
	       "Submitted late   by at most %.1f s\n",
	       f->makespan_sec, f->mean_response_sec, f->p95_response_sec,
	       f->mean_wait_sec, shown_sec(replay, replay->most_late_sec));
	if (replay->options.speedup != 1)
		printf("Times are the workload's: %g times those on the "
		       "cluster.\n",
		       replay->options.speedup);
}

int lb_replay_print_results(lb_replay_t *replay)
{
	double *responses =
		calloc(replay->workload.tasks.count, sizeof(*responses));
	figures_t figures;

	if (!responses)
		return lb_cli_fail("out of memory");
	figures = count_up(replay, responses);
	free(responses);
	(replay->options.json ? print_json : print_table)(replay, &figures);
	return figures.failed || figures.not_run ? LB_EXIT_FAILURE : LB_EXIT_OK;
}

/* The jobs get the ids 1, 2, ..., to show their dependencies. */
int lb_replay_print_scripts(lb_replay_t *replay)
{
	json_object *root = json_object_new_object(), *list, *item;

	lb_json_number(root, "version", REPLAY_VERSION);
	list = lb_json_list(root, "submissions");
	for (uint32_t j = 0; j < replay->job_count; j++) {
		double at_sec =
			lb_workload_job(&replay->workload, j)->submit_sec;
		char *script = lb_replay_script(replay, j);

		if (!script) {
			json_object_put(root);
			return lb_cli_fail("out of memory");
		}
		replay->jobs[j] = (lb_replay_job_t){.stage = LB_REPLAY_QUEUED,
						    .slurm_id = j + 1};
		if (replay->options.json) {
			item = lb_json_item(list);
			lb_json_number(item, "at", at_sec);
			json_object_object_add(item, "script",
					       json_object_new_string(script));
		} else {
			printf("%s# Job %u, after %.1f s\n%s", j ? "\n" : "",
			       j + 1, at_sec, script);
		}
		free(script);
	}
	if (replay->options.json)
		lb_json_print(root);
	else
		json_object_put(root);
	return LB_EXIT_OK;
}
