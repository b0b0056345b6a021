/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/calibrate/measure.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/calibrate/session.h"
#include "cli/calibrate/srun.h"
#include "cli/interrupt.h"
#include "cli/calibrate/worker.h"
#include "cli/cli.h"
#include "cli/slurm/lookup.h"
#include "cli/slurm/site.h"

/* NULL if the files have given all. */
static const char *cpu_part(const lb_survey_t *survey)
{
	bool heavy = !lb_survey_has(survey, LB_SERIES_HALF_CPUS);

	if (lb_survey_has(survey, LB_SERIES_ALL_CPUS))
		return heavy ? LB_WORK_HEAVY : NULL;
	return heavy ? LB_WORK_CPU : LB_WORK_LIGHT;
}

static bool lacks_network(const lb_survey_t *survey)
{
	for (size_t s = 0; s < survey->count; s++)
		if (!lb_series_is_cpu(survey->series[s]->kind))
			return false;
	return true;
}

static int prepare(const lb_calibration_t *o, unsigned *cpus, lb_error_t *err)
{
	lb_site_t site;

	if (getenv("SLURM_JOB_ID") || getenv("SLURM_JOBID"))
		return lb_fail(err, "calibrate takes whole nodes with jobs of "
				    "its own; run it outside any job");
	if (lb_site_open(&site, err))
		return -1;
	for (size_t n = 0; n < o->node_count; n++)
		if (lb_node_cpus(o->nodes[n], &cpus[n], err))
			return -1;
	return 0;
}

static bool run(const lb_calibration_t *o, const lb_session_t *session,
		lb_survey_t *survey)
{
	size_t before = survey->count;
	lb_error_t err;

	if (lb_interrupted())
		return false;
	if (!lb_session_run(session, o, survey, &err))
		return true;
	lb_survey_cut(survey, before);
	lb_cli_warn("%s: %s", session->nodes, err.text);
	return false;
}

/* A node left over talks to the first, which keeps the figure of its pair. */
static bool run_pairs(const lb_calibration_t *o, lb_survey_t *survey)
{
	bool ok = true;

	for (size_t n = 0; n < o->node_count; n += 2) {
		const char *second = o->nodes[(n + 1) % o->node_count];
		char nodes[2 * LB_NODE_NAME_BYTES];
		lb_session_t session = {LB_WORK_NETWORK,
					nodes,
					n + 1 < o->node_count ? nodes
							      : o->nodes[n],
					1,
					{o->nodes[n], second}};

		snprintf(nodes, sizeof(nodes), "%s,%s", o->nodes[n], second);
		ok &= run(o, &session, survey);
	}
	return ok;
}

bool lb_measure(const lb_calibration_t *options, lb_survey_t *survey)
{
	const char *part = options->skip_cpu ? NULL : cpu_part(survey);
	bool network = !options->skip_network && lacks_network(survey);
	char own_path[PATH_MAX] = "";
	unsigned cpus[LB_MAX_MEASURED_NODES] = {0};
	lb_calibration_t o = *options;
	bool ok = true;
	lb_error_t err;

	if (network && o.node_count == 1) {
		lb_cli_warn("measuring the network takes two nodes");
		network = false;
	}
	if (!o.node_count || (!part && !network))
		return true;
	if (!o.program) {
		o.program = own_path;
		if (readlink("/proc/self/exe", own_path, PATH_MAX - 1) < 0) {
			lb_cli_warn("cannot find its own path; give --program");
			return false;
		}
	}
	if (prepare(&o, cpus, &err)) {
		lb_cli_warn("%s", err.text);
		return false;
	}
	lb_catch_interrupts();
	/* First, since the load that follows lingers in a node's average. */
	if (network)
		ok = run_pairs(&o, survey);
	for (size_t n = 0; part && n < o.node_count; n++)
		ok &= run(&o,
			  &(lb_session_t){
				  part, o.nodes[n], o.nodes[n], cpus[n], {0}},
			  survey);
	return ok;
}
