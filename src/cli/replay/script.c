/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The batch script that stands in for one job of a workload. */

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/replay/replay.h"
#include "cli/sbatch/hint_lines.h"
#include "cli/shell.h"
#include "core/policy/rules.h"
#include "formats/text.h"

/* Slurm reads a time limit into an int of seconds. */
#define MAX_LIMIT_MIN (365 * 24 * 60)

lb_replay_name_t lb_replay_name(const lb_replay_t *replay, uint32_t j)
{
	const lb_workload_job_t *job = lb_workload_job(&replay->workload, j);
	lb_replay_name_t name;

	if (job->name)
		snprintf(name.text, sizeof(name.text), "replay-%s", job->name);
	else
		snprintf(name.text, sizeof(name.text), "replay-%" PRIu64,
			 job->id);
	for (unsigned char *c = (unsigned char *) name.text; *c; c++)
		if (!isalnum(*c) && *c != '-' && *c != '.')
			*c = '_';
	return name;
}

static void write_request(FILE *out, const lb_workload_job_t *job)
{
	fprintf(out, "#SBATCH --ntasks=%u\n", job->cpus);
	if (job->node_count)
		fprintf(out, "#SBATCH --nodes=%u\n", job->node_count);
	/* Slurm would take any split, or round an uneven share up. */
	if (job->node_count > 1 && job->cpus % job->node_count == 0)
		fprintf(out, "#SBATCH --ntasks-per-node=%u\n",
			job->cpus / job->node_count);
	if (job->memory_mb > 0)
		fprintf(out, "#SBATCH --%s=%.0fM\n",
			job->node_count ? "mem" : "mem-per-cpu",
			ceil(job->memory_mb /
			     (job->node_count ? job->node_count : job->cpus)));
	if (isfinite(job->limit_sec))
		fprintf(out, "#SBATCH --time=%.0f\n",
			fmin(ceil(job->limit_sec / 60), MAX_LIMIT_MIN));
	if (!job->is_array)
		return;
	/* From 0, as a trace's own indices may be past MaxArraySize. */
	fprintf(out, "#SBATCH --array=0-%u", job->task_count - 1);
	if (job->throttle)
		fprintf(out, "%%%u", job->throttle);
	fputc('\n', out);
}

/* A job that has ended is left out: Slurm may have forgotten its id. */
static void write_dependency(FILE *out, const lb_replay_t *replay,
			     const lb_workload_job_t *job)
{
	const uint32_t *afters = replay->workload.afters.items;
	uint32_t count = 0;

	for (uint32_t a = 0; a < job->after_count; a++) {
		const lb_replay_job_t *earlier =
			&replay->jobs[afters[job->first_after + a]];

		if (earlier->stage == LB_REPLAY_QUEUED)
			fprintf(out, "%s:%u",
				count++ ? "" : "#SBATCH --dependency=afterany",
				earlier->slurm_id);
	}
	if (count)
		fputc('\n', out);
}

static void write_hints(FILE *out, const lb_workload_t *workload,
			const lb_workload_job_t *job)
{
	const lb_workload_task_t *tasks =
		lb_workload_task(workload, job->first_task);
	const lb_pair_t *pairs = workload->pairs.items;
	lb_hint_lines_t work = {.out = out, .key = "work"};

	if (job->type)
		fprintf(out, "#SBATCH --comment=type:%s\n",
			lb_heuristic_name((lb_heuristic_t) job->type));
	if (job->movable)
		fputs("#LBHOA move:yes\n", out);
	for (uint32_t t = 0; job->tells_work && t < job->task_count; t++)
		lb_hint_lines_add(&work, t, '-', t, tasks[t].hint);
	lb_hint_lines_end(&work);
	if (job->tells_pairs)
		lb_hint_lines_comm(out, pairs + job->first_pair,
				   job->pair_count);
}

static void write_work(FILE *out, const lb_workload_t *workload,
		       const lb_workload_job_t *job)
{
	const lb_workload_task_t *tasks =
		lb_workload_task(workload, job->first_task);

	if (!job->is_array) {
		fprintf(out, "LBHOA_WORK=%.3f\n", tasks->work_sec);
		return;
	}
	fputs("case $SLURM_ARRAY_TASK_ID in\n", out);
	for (uint32_t t = 0; t < job->task_count; t++)
		fprintf(out, "%u) LBHOA_WORK=%.3f ;;\n", t, tasks[t].work_sec);
	fputs("esac\n", out);
}

static void write_command(FILE *out, const lb_workload_job_t *job,
			  const char *command)
{
	fputs("export LBHOA_WORK\nexport LBHOA_NAME=", out);
	lb_shell_word(out, job->name ? job->name : "");
	fprintf(out,
		"\nexport LBHOA_THREADS=%u LBHOA_USES_MB=%.0f "
		"LBHOA_TRANSFER_MB=%.0f\n%s\n",
		job->threads, job->uses_mb, job->transfer_bytes / 1e6, command);
}

/* The slowest of a job's nodes sets its pace. */
static void write_sleep(FILE *out, const lb_fleet_t *fleet)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < fleet->count; i++) {
		if (fleet->nodes[i].speed == 1)
			continue;
		if (!count++)
			fputs("nodes=$SLURMD_NODENAME\n"
			      "[ \"$SLURM_JOB_NUM_NODES\" = 1 ] || "
			      "nodes=$(scontrol show hostnames)\n"
			      "for node in $nodes; do\n\tcase $node in\n",
			      out);
		fputc('\t', out);
		lb_shell_word(out, fleet->nodes[i].name);
		fprintf(out, ") echo %s ;;\n",
			lb_number_text(fleet->nodes[i].speed).text);
	}
	fputs(count ? "\t*) echo 1 ;;\n\tesac\n"
		      "done | LC_ALL=C awk -v work=\"$LBHOA_WORK\" '\n"
		      "\twork / $1 > most { most = work / $1 }\n"
		      "\tEND { printf \"%.3f\\n\", most }' | xargs sleep\n"
		    : "exec sleep \"$LBHOA_WORK\"\n",
	      out);
}

char *lb_replay_script(const lb_replay_t *replay, uint32_t j)
{
	const lb_workload_job_t *job = lb_workload_job(&replay->workload, j);
	const char *command = replay->options.command;
	char *script = NULL;
	size_t len;
	FILE *out = open_memstream(&script, &len);

	if (!out)
		return NULL;
	fprintf(out, "#!/bin/sh\n#SBATCH --job-name=%s\n",
		lb_replay_name(replay, j).text);
	if (!command)
		fputs("#SBATCH --output=/dev/null --chdir=/\n", out);
	write_request(out, job);
	write_dependency(out, replay, job);
	write_hints(out, &replay->workload, job);
	write_work(out, &replay->workload, job);
	if (command)
		write_command(out, job, command);
	else
		write_sleep(out, &replay->fleet);
	if (ferror(out) | fclose(out)) {
		free(script);
		return NULL;
	}
	return script;
}
