/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa replay`: a workload, scaled and submitted to the live cluster. */

#include "cli/replay/replay.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "cli/cli.h"
#include "cli/report.h"
#include "cli/slurm/site.h"

/* It keeps its memory for each CPU. */
static void shrink_job(lb_workload_job_t *job, double factor)
{
	uint32_t cpus = (uint32_t) ceil(job->cpus / factor);

	job->memory_mb = job->memory_mb * cpus / job->cpus;
	job->cpus = cpus;
	job->node_count = MIN((uint32_t) ceil(job->node_count / factor), cpus);
}

/* The first job is submitted at once. */
static void scale(lb_workload_t *workload, const lb_replay_options_t *o)
{
	double first_sec = lb_workload_job(workload, 0)->submit_sec;
	lb_pair_t *pairs = workload->pairs.items;

	for (size_t j = 0; j < workload->jobs.count; j++) {
		lb_workload_job_t *job = lb_workload_job(workload, j);

		job->submit_sec = (job->submit_sec - first_sec) / o->speedup;
		job->limit_sec /= o->speedup;
		shrink_job(job, o->shrink);
	}
	for (size_t t = 0; t < workload->tasks.count; t++) {
		lb_workload_task(workload, t)->work_sec /= o->speedup;
		lb_workload_task(workload, t)->hint /= o->speedup;
	}
	for (size_t p = 0; p < workload->pairs.count; p++)
		pairs[p].cost_sec /= o->speedup;
}

static void warn_of_omissions(const lb_replay_t *replay)
{
	const lb_workload_t *workload = &replay->workload;
	bool works = false;

	if (*replay->fleet.warning.text)
		lb_cli_warn("%s", replay->fleet.warning.text);
	if (*workload->warning.text)
		lb_cli_warn("%s: %s", lb_cli_input_name(replay->options.path),
			    workload->warning.text);
	if (workload->episodes.count)
		lb_cli_warn("the owners' load on the nodes is not replayed");
	for (uint32_t j = 0; j < replay->job_count; j++) {
		const lb_workload_job_t *job = lb_workload_job(workload, j);

		works |= job->pair_count || job->threads || job->uses_mb > 0 ||
			 job->transfer_bytes > 0;
	}
	if (works && !replay->options.command)
		lb_cli_warn("jobs that sleep pay nothing for Comm, Threads, "
			    "UsesMB or TransferMB; see --command");
}

static int load(lb_replay_t *replay, lb_error_t *err)
{
	const lb_replay_options_t *o = &replay->options;
	lb_workload_t *workload = &replay->workload;

	if (lb_fleet_configure(&replay->fleet, o->conf_path, err) ||
	    (o->nodes_path &&
	     (lb_fleet_read(&replay->fleet, o->nodes_path, err) ||
	      lb_fleet_finish(&replay->fleet, err))) ||
	    lb_workload_read(workload, o->path, &o->reading, &replay->fleet,
			     err))
		return -1;
	if (!workload->jobs.count)
		return lb_fail(err, "%s: no job to replay",
			       lb_cli_input_name(o->path));
	scale(workload, o);
	replay->job_count = MIN(workload->jobs.count, o->most_jobs);
	replay->jobs = calloc(replay->job_count, sizeof(*replay->jobs));
	replay->tasks = calloc(workload->tasks.count, sizeof(*replay->tasks));
	if (!replay->jobs || !replay->tasks)
		return lb_fail(err, "out of memory");
	warn_of_omissions(replay);
	return 0;
}

static int run(lb_replay_t *replay)
{
	const lb_workload_job_t *last =
		lb_workload_job(&replay->workload, replay->job_count - 1);
	lb_error_t err;
	lb_site_t site;
	int rc;

	if (lb_site_open(&site, &err))
		return lb_cli_fail("%s", err.text);
	lb_cli_warn("submitting %u job%s to %s over %s", replay->job_count,
		    replay->job_count == 1 ? "" : "s", site.cluster,
		    lb_span_text(last->submit_sec).text);
	if ((rc = lb_replay_run(replay, site.cluster, &err)))
		lb_cli_warn("%s", err.text);
	return lb_replay_print_results(replay) || rc ? LB_EXIT_FAILURE
						     : LB_EXIT_OK;
}

int lb_replay_main(int argc, char **argv)
{
	lb_replay_t replay = {0};
	int status = lb_replay_options_parse(argc, argv, &replay.options);
	lb_error_t err;

	if (status)
		return status;
	if (replay.options.help)
		fputs(lb_replay_help, stdout);
	else if (load(&replay, &err))
		status = lb_cli_fail("%s", err.text);
	else if (replay.options.dry_run)
		status = lb_replay_print_scripts(&replay);
	else
		status = run(&replay);
	for (size_t t = 0; replay.tasks && t < replay.workload.tasks.count; t++)
		free(replay.tasks[t].nodes);
	free(replay.tasks);
	free(replay.jobs);
	lb_workload_clear(&replay.workload);
	lb_fleet_clear(&replay.fleet);
	return status;
}
