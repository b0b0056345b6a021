/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/sampler.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/cpu.h"
#include "agent/memory.h"
#include "agent/network.h"
#include "agent/slurm_cgroups.h"
#include "agent/tally.h"

/* How often to look for mounts, routes and Slurm's cgroups. */
#define SURVEY_SEC 30.0

/* A rise of other load by this share might be a job that has woken. */
#define SUSPECT_SHARE 0.05

struct lb_sampler {
	int root;
	const char *interface;
	double survey_sec;
	lb_cgroups_t cgroups;
	lb_slurm_cgroups_t slurm;
	lb_network_t network;
	lb_tally_t tally;
	/* As of the last sample: */
	lb_cpu_t cpu;
	double at_sec, own_sec, slurm_sec;
	bool tallied;
	/* The least other load since all of Slurm's processes were read. */
	double proven_share;
};

lb_sampler_t *lb_sampler_create(const char *root, const char *interface)
{
	lb_sampler_t *sampler = calloc(1, sizeof(*sampler));

	if (!sampler)
		return NULL;
	sampler->root = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (sampler->root < 0) {
		free(sampler);
		return NULL;
	}
	sampler->interface = interface;
	sampler->survey_sec = -INFINITY;
	sampler->at_sec = sampler->slurm_sec = NAN;
	return sampler;
}

void lb_sampler_destroy(lb_sampler_t *sampler)
{
	if (!sampler)
		return;
	lb_slurm_cgroups_clear(&sampler->slurm);
	lb_tally_clear(&sampler->tally);
	close(sampler->root);
	free(sampler);
}

/*
 * Slurm's cgroup is believed while it moves. One that stands still may be left
 * over from another configuration, and the processes of an idle node are cheap
 * to read. Returns NAN if in doubt.
 */
static double jobs_used_sec(lb_sampler_t *sampler, double expected_sec,
			    lb_sample_t *sample)
{
	double by_cgroup = lb_counter_gain(
		&sampler->slurm_sec,
		lb_slurm_cgroups_used_sec(sampler->root, &sampler->slurm));
	bool under_quota = isfinite(sample->quota_cpus);
	bool tallied_before = sampler->tallied;
	double by_processes = NAN;

	sampler->tallied = under_quota || !(by_cgroup > 0);
	if (sampler->tallied)
		by_processes = lb_tally_used_sec(sampler->root, &sampler->tally,
						 sampler->at_sec, expected_sec);
	if (under_quota)
		sample->values[LB_JOBS_THREADS] =
			lb_tally_threads(sampler->root, &sampler->tally);

	if (!(by_cgroup > 0) && tallied_before && !isnan(by_processes)) {
		sample->split = LB_SPLIT_PROCESSES;
		return by_processes;
	}
	sample->split = isnan(by_cgroup) ? LB_SPLIT_ASSUMED : LB_SPLIT_CGROUP;
	return by_cgroup;
}

static bool same_node(const lb_cpu_t *a, const lb_cpu_t *b)
{
	return a->capacity_cpus == b->capacity_cpus &&
	       a->whole_host == b->whole_host &&
	       !strcmp(a->account.path, b->account.path);
}

static void split_cpu(lb_sampler_t *sampler, const lb_cpu_t *cpu,
		      double span_sec, double own_sec, lb_sample_t *sample)
{
	double offered_sec = span_sec * cpu->capacity_cpus;
	double used_sec = cpu->used_sec - sampler->cpu.used_sec;
	bool known = same_node(cpu, &sampler->cpu) && used_sec >= 0 &&
		     offered_sec > 0;
	double jobs_sec, other_share;

	used_sec = fmax(0, used_sec - own_sec);
	jobs_sec = jobs_used_sec(
		sampler,
		used_sec -
			(sampler->proven_share + SUSPECT_SHARE) * offered_sec,
		sample);
	sampler->cpu = *cpu;
	if (!known)
		return;
	jobs_sec = isnan(jobs_sec) ? used_sec : fmin(jobs_sec, used_sec);
	/* A quota is granted by the period, so a sample may hold a bit more. */
	offered_sec = fmax(offered_sec, used_sec);
	other_share = (used_sec - jobs_sec) / offered_sec;
	if (sampler->tally.read_all || other_share < sampler->proven_share)
		sampler->proven_share = other_share;
	sample->values[LB_OTHER_SHARE] = other_share;
	sample->values[LB_JOBS_SHARE] = jobs_sec / offered_sec;
	/* slurm.conf may give the node more CPUs than it has. */
	if (!isfinite(sample->quota_cpus))
		sample->values[LB_JOBS_THREADS] =
			cpu->capacity_cpus * jobs_sec / offered_sec;
}

void lb_sampler_take(lb_sampler_t *sampler, double now_sec, double own_sec,
		     lb_sample_t *sample)
{
	double span_sec = lb_counter_gain(&sampler->at_sec, now_sec);
	bool survey = now_sec >= sampler->survey_sec;
	int root = sampler->root;
	lb_cpu_t cpu;

	if (survey) {
		sampler->survey_sec = now_sec + SURVEY_SEC;
		lb_cgroups_find(root, &sampler->cgroups);
		lb_network_find(root, sampler->interface, &sampler->network);
	}
	lb_cpu_read(root, &sampler->cgroups, &cpu);
	if (survey || !same_node(&cpu, &sampler->cpu))
		lb_slurm_cgroups_find(root, &cpu.account, &sampler->slurm);

	*sample = (lb_sample_t){.capacity_cpus = cpu.capacity_cpus,
				.quota_cpus = cpu.quota_cpus,
				.interface = sampler->network.name};
	for (int i = 0; i < LB_MEASURE_COUNT; i++)
		sample->values[i] = NAN;
	split_cpu(sampler, &cpu, span_sec,
		  lb_counter_gain(&sampler->own_sec, own_sec), sample);
	sample->values[LB_MEM_AVAILABLE_MB] =
		lb_memory_available_mb(root, &sampler->cgroups.memory);
	sample->values[LB_NET_BPS] =
		lb_network_bits(root, &sampler->network) / span_sec;
	sample->values[LB_LINK_BPS] = sampler->network.link_bps;
}
