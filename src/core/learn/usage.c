/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/learn/usage.h"

#include <math.h>
#include <stdlib.h>

#include "core/learn/median.h"

#define DEFAULT_MB_PER_CPU 4096
#define DEFAULT_BANDWIDTH_BPS 1e9
#define LEAST_SEC 2
/* A node on which no job has had more is one on which all have slept. */
#define LEAST_CPU_SHARE 0.05
/* Below this a node is under a quota, which one thread can use up. */
#define WHOLE_CPU_SHARE 0.8

#define NET_SHARE 0.15 /* where the paper's light load ends */
#define MEMORY_SHARE 0.75
#define BUSY_CPU 0.4
#define PARALLEL_CPUS 1.5

int lb_typical_node(lb_typical_t *typical, const lb_machine_t *machines,
		    uint32_t count)
{
	double *memories = calloc(2 * (size_t) count + 1, sizeof(double));
	double *links = memories + count;
	uint32_t memory_count = 0, link_count = 0;

	*typical = (lb_typical_t){DEFAULT_MB_PER_CPU, DEFAULT_BANDWIDTH_BPS};
	if (!memories)
		return -1;
	for (const lb_machine_t *node = machines; node < machines + count;
	     node++) {
		/* Slurm gives a node 1 MB unless slurm.conf says more. */
		if (node->cpus && node->memory_mb > 1)
			memories[memory_count++] = node->memory_mb / node->cpus;
		if (node->bandwidth_bps > 0)
			links[link_count++] = node->bandwidth_bps;
	}
	if (memory_count)
		typical->mb_per_cpu = lb_median(memories, memory_count);
	if (link_count)
		typical->bandwidth_bps = lb_median(links, link_count);
	free(memories);
	return 0;
}

void lb_habit_add(lb_habit_t *habit, const lb_past_t *run,
		  const lb_paces_t *paces)
{
	double cpus = fmax(run->cpus, 1), nodes = fmax(run->node_count, 1);
	double share = 1;
	lb_usage_t usage;

	if ((run->outcome != LB_RUN_COMPLETED &&
	     run->outcome != LB_RUN_TIMED_OUT) ||
	    run->elapsed_sec < LEAST_SEC ||
	    (isnan(run->cpu_sec) && isnan(run->peak_mb) &&
	     isnan(run->traffic_bytes)))
		return;
	if (run->node < paces->node_count &&
	    paces->nodes[run->node].cpu_share >= LEAST_CPU_SHARE)
		share = paces->nodes[run->node].cpu_share;
	usage = (lb_usage_t){.busy_cpus =
				     run->cpu_sec / run->elapsed_sec / share,
			     .mb_per_cpu = run->peak_mb * nodes / cpus,
			     .traffic_bps = 8.0 * run->traffic_bytes /
					    run->elapsed_sec / nodes,
			     .spans_nodes = nodes > 1};
	usage.efficiency = usage.busy_cpus / cpus;
	/* There, only what it asked for tells how many threads it has. */
	if (share < WHOLE_CPU_SHARE && usage.busy_cpus > BUSY_CPU)
		usage.busy_cpus = cpus;
	habit->runs[habit->count++ % LB_USAGE_RUNS] = usage;
}

/* The lower one: a node's counters also hold its other jobs' traffic. */
static double _middle(const lb_habit_t *habit, size_t offset)
{
	double values[LB_USAGE_RUNS];
	size_t count = 0;

	for (uint32_t r = 0; r < habit->count && r < LB_USAGE_RUNS; r++) {
		values[count] =
			*(const double *) ((const char *) &habit->runs[r] +
					   offset);
		count += !isnan(values[count]);
	}
	return count ? lb_nth_least(values, count, (count - 1) / 2) : NAN;
}

lb_usage_t lb_habit_usage(const lb_habit_t *habit)
{
	return (lb_usage_t){
		_middle(habit, offsetof(lb_usage_t, busy_cpus)),
		_middle(habit, offsetof(lb_usage_t, efficiency)),
		_middle(habit, offsetof(lb_usage_t, mb_per_cpu)),
		_middle(habit, offsetof(lb_usage_t, traffic_bps)),
		habit->count && habit->runs[(habit->count - 1) % LB_USAGE_RUNS]
					.spans_nodes};
}

lb_job_type_t lb_habit_type(const lb_habit_t *habit,
			    const lb_typical_t *typical)
{
	lb_usage_t usage = lb_habit_usage(habit);
	bool computes = usage.busy_cpus > BUSY_CPU;

	/* One busy job's traffic may have been its neighbour's. */
	if (usage.traffic_bps > NET_SHARE * typical->bandwidth_bps &&
	    (!computes || usage.spans_nodes || habit->count > 1))
		return LB_TYPE_NET;
	if (usage.mb_per_cpu > MEMORY_SHARE * typical->mb_per_cpu)
		return LB_TYPE_MEM;
	if (usage.busy_cpus > PARALLEL_CPUS)
		return LB_TYPE_PARALLEL;
	return computes ? LB_TYPE_CPU : LB_TYPE_NONE;
}
