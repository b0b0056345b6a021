/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/job.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/trace/tres.h"

/* Some versions print Slurm's flag for "each CPU" as part of ReqMem. */
#define PER_CPU_FLAG_BYTES (0x1p31 * LB_MIB)
#define PACKET_BYTES 1514 /* a full Ethernet frame */

/* The first that is known. */
static double either(double a, double b)
{
	return isnan(a) ? b : a;
}

/* For figures in which Slurm writes 0 when it has none. */
static double positive(double value)
{
	return value > 0 ? value : NAN;
}

/* The sum of those that are known. */
static double plus(double a, double b)
{
	return either(a + b, either(a, b));
}

static double count(const lb_row_t *row, lb_field_t allocated, lb_field_t alias,
		    const char *tres, lb_field_t requested)
{
	double n = positive(fmax(row->value[allocated], row->value[alias]));

	if (isnan(n))
		n = positive(lb_tres_count(row->text[LB_F_ALLOC_TRES], tres));
	n = either(n, positive(row->value[requested]));
	if (isnan(n))
		n = positive(lb_tres_count(row->text[LB_F_REQ_TRES], tres));
	return n <= UINT32_MAX ? n : NAN;
}

/* Of "[01-04,9]", and moves to its "]". NAN if it is malformed. */
static double count_numbers(const char **at)
{
	double sum = 0;
	char *end;

	do {
		double first, last;

		if (!isdigit((unsigned char) (*at)[1]))
			return NAN;
		first = last = (double) strtoull(*at + 1, &end, 10);
		if (*end == '-' && isdigit((unsigned char) end[1]))
			last = (double) strtoull(end + 1, &end, 10);
		sum += positive(last - first + 1);
		*at = end;
	} while (*end == ',');
	return *end == ']' ? sum : NAN;
}

/* Spelling out each name would cost as much as the job is wide. */
static double count_hosts(const char *list)
{
	double sum = 0, names = 0;

	for (const char *at = list; *at && !isnan(names); at++) {
		if (*at == ',') {
			sum += names;
			names = 0;
		} else {
			names = fmax(names, 1);
			names *= *at == '[' ? count_numbers(&at) : 1;
		}
	}
	return sum + names <= UINT32_MAX ? positive(sum + names) : NAN;
}

static double count_nodes(const lb_row_t *row)
{
	double n = count(row, LB_F_ALLOC_NODES, LB_F_NNODES, "node",
			 LB_F_REQ_NODES);

	return isnan(n) ? count_hosts(row->text[LB_F_NODE_LIST]) : n;
}

/* Before 21.08 ReqMem is for each node or CPU, and ends in n or c. */
static double memory_mb(const lb_row_t *row, double cpus, double nodes)
{
	const char *text = row->text[LB_F_REQ_MEM];
	int per = *text ? tolower((unsigned char) text[strlen(text) - 1]) : 0;
	double bytes = positive(row->value[LB_F_REQ_MEM]);

	if (bytes >= PER_CPU_FLAG_BYTES) {
		/* In any unit but M, rounding has lost the rest. */
		bytes = strpbrk(text, "Mm")
				? positive(bytes - PER_CPU_FLAG_BYTES)
				: NAN;
		per = 'c';
	}
	bytes *= per == 'c' ? cpus : per == 'n' ? nodes : 1;
	if (isnan(bytes))
		bytes = either(lb_tres_count(row->text[LB_F_ALLOC_TRES], "mem"),
			       lb_tres_count(row->text[LB_F_REQ_TRES], "mem"));
	return positive(bytes) / LB_MIB;
}

static double cpu_sec(const lb_row_t *row)
{
	return positive(either(
		row->value[LB_F_TOTAL_CPU],
		plus(row->value[LB_F_USER_CPU], row->value[LB_F_SYSTEM_CPU])));
}

static double both_ways(const lb_row_t *row, const char *tres)
{
	return plus(lb_tres_count(row->text[LB_F_USAGE_IN], tres),
		    lb_tres_count(row->text[LB_F_USAGE_OUT], tres));
}

/* The sysfs plugin counts packets, where the others count bytes. */
static double net_bytes(const lb_row_t *row)
{
	double packets = either(both_ways(row, "ic/sysfs"), 0);

	return both_ways(row, "ic/") + packets * (PACKET_BYTES - 1);
}

/* The Lustre plugin gives MiB, unless the count is too large to be that. */
static double lustre_bytes(const char *usage)
{
	double value = lb_tres_count(usage, "fs/lustre");

	return value < LB_MIB ? value * LB_MIB : value;
}

static void add_usage(lb_run_t *run, const lb_row_t *row)
{
	const double *value = row->value;
	const char *in = row->text[LB_F_USAGE_IN];
	double tasks = either(positive(value[LB_F_NTASKS]), 1);
	double nodes = either(count_nodes(row), positive(run->node_count));
	/* Each task on a node reports that whole node's counters. */
	double repeats = fmax(tasks / nodes, 1);
	double memory =
		either(lb_tres_count(in, "mem"), value[LB_F_AVE_RSS] * tasks);
	double disk = either(
		plus(value[LB_F_AVE_DISK_READ], value[LB_F_AVE_DISK_WRITE]) *
			tasks,
		plus(value[LB_F_MAX_DISK_READ], value[LB_F_MAX_DISK_WRITE]));
	double file =
		plus(lustre_bytes(in), lustre_bytes(row->text[LB_F_USAGE_OUT]));
	double tres_disk = both_ways(row, "fs/disk");

	if (isnan(file))
		file = positive(both_ways(row, "fs/") - either(tres_disk, 0));
	/* MaxRSS is of one task, and a node may have held several. */
	memory = positive(fmax(value[LB_F_MAX_RSS], memory / nodes));
	run->peak_mb = fmax(run->peak_mb, memory / LB_MIB);
	run->disk_bytes = plus(run->disk_bytes, either(tres_disk, disk));
	/* Steps that overlap see the same traffic. */
	run->net_bytes = fmax(run->net_bytes, net_bytes(row) / repeats);
	run->file_bytes = fmax(run->file_bytes, file / repeats);
}

void lb_run_add_step(lb_run_t *run, const lb_row_t *step, double *step_cpu_sec)
{
	double cpu = cpu_sec(step);

	if (isnan(cpu))
		cpu = either(lb_tres_count(step->text[LB_F_USAGE_IN], "cpu"),
			     step->value[LB_F_AVE_CPU] *
				     step->value[LB_F_NTASKS]);
	*step_cpu_sec = plus(*step_cpu_sec, cpu);
	/* The job's own figure, if it has one, is already the sum. */
	run->cpu_sec = fmax(run->cpu_sec, positive(*step_cpu_sec));
	add_usage(run, step);
}

/* Returns LB_SKIP_COUNT if there is no reason to skip it. */
static lb_skip_t read_times(const lb_row_t *row, lb_run_t *run, lb_error_t *err)
{
	const double *value = row->value;
	double state = value[LB_F_STATE];
	double start = value[LB_F_START], end = value[LB_F_END];
	double elapsed = either(value[LB_F_ELAPSED_RAW], value[LB_F_ELAPSED]);
	double paused = either(value[LB_F_SUSPENDED], 0);

	if (state == LB_STATE_WAITING ||
	    !strcasecmp(row->text[LB_F_NODE_LIST], "None assigned") ||
	    (isnan(start) && *row->text[LB_F_START] && !(elapsed > 0)))
		return LB_SKIP_NOT_STARTED;
	if (state == LB_STATE_ACTIVE ||
	    (isnan(state) && isnan(end) && *row->text[LB_F_END]))
		return LB_SKIP_NOT_ENDED;
	if (end < start)
		end = lb_trace_time_again(end);
	if (end < start && isnan(elapsed)) {
		lb_fail(err, "End is before Start");
		return LB_SKIP_DAMAGED;
	}
	if (isnan(start) + isnan(end) + isnan(elapsed) > 1)
		return LB_SKIP_NO_RUN_TIME;
	elapsed = either(elapsed, fmax(end - start - paused, 0));
	/* A job that is cancelled as it waits gets a start at its end. */
	if (elapsed == 0 && state == LB_RUN_CANCELLED)
		return LB_SKIP_NOT_STARTED;
	run->elapsed_sec = elapsed;
	run->start_sec = either(start, end - elapsed - paused);
	run->end_sec = fmax(either(end, run->start_sec + elapsed + paused),
			    run->start_sec + elapsed);
	run->submit_sec = fmin(value[LB_F_SUBMIT], run->start_sec);
	return LB_SKIP_COUNT;
}

bool lb_run_from_row(const lb_row_t *row, lb_run_t *run, lb_skip_t *skip,
		     lb_error_t *err)
{
	const double *value = row->value;
	double nodes = count_nodes(row);
	double cpus =
		count(row, LB_F_ALLOC_CPUS, LB_F_NCPUS, "cpu", LB_F_REQ_CPUS);

	*run = (lb_run_t){
		.user = row->text[*row->text[LB_F_USER] ? LB_F_USER : LB_F_UID],
		.name = row->text[LB_F_JOB_NAME],
		.comment = row->text[LB_F_COMMENT],
		.admin_comment = row->text[LB_F_ADMIN_COMMENT],
		.nodes = row->text[LB_F_NODE_LIST],
		.outcome = value[LB_F_EXIT_CODE] > 0 ? LB_RUN_FAILED
						     : LB_RUN_COMPLETED,
		.limit_sec = positive(either(value[LB_F_TIMELIMIT_RAW],
					     value[LB_F_TIMELIMIT])),
		.cpus = (uint32_t) either(cpus, 0),
		.node_count = (uint32_t) either(nodes, 0),
		.memory_mb = memory_mb(row, cpus, nodes),
		.cpu_sec = cpu_sec(row),
		.net_bytes = NAN,
		.file_bytes = NAN,
		.disk_bytes = NAN,
	};
	if (value[LB_F_STATE] >= 0)
		run->outcome = (lb_outcome_t) value[LB_F_STATE];
	/* sacct leaves this to the steps, but a digest of them may not. */
	run->peak_mb = positive(value[LB_F_MAX_RSS]) / LB_MIB;
	*skip = read_times(row, run, err);
	return *skip == LB_SKIP_COUNT;
}
