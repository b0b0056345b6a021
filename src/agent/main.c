/* SPDX-License-Identifier: GPL-2.0-or-later */
/* lbhoa-agent: measures a node and reports to lbhoad. */

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/benchmark.h"
#include "agent/log.h"
#include "agent/pace.h"
#include "agent/print.h"
#include "agent/sender.h"
#include "agent/slurm_conf.h"
#include "agent/speed.h"
#include "system/clock.h"

#define ONCE_SEC 1.0
#define EXIT_USAGE 2

typedef struct {
	lb_options_t options;
	lb_sampler_t *sampler;
	lb_sender_t *sender;
	lb_speed_t speed;
	lb_sample_t sample;
	double sampled_sec;
	lb_agent_report_t report;
} agent_t;

static void take_sample(agent_t *agent)
{
	agent->sampled_sec = lb_clock_sec(CLOCK_MONOTONIC);
	lb_sampler_take(agent->sampler, agent->sampled_sec,
			lb_clock_sec(CLOCK_PROCESS_CPUTIME_ID), &agent->sample);
}

/* Take the next sample period_sec after the last, and add the core's speed. */
static void measure(agent_t *agent, double period_sec)
{
	double at_sec = agent->sampled_sec + period_sec;
	struct timespec at = {at_sec, fmod(at_sec, 1) * 1e9};
	lb_sample_t *sample = &agent->sample;

	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &at, NULL) ==
	       EINTR)
		;
	take_sample(agent);
	if (lb_speed_due(&agent->speed, sample, agent->sampled_sec))
		lb_speed_record(&agent->speed, sample, agent->sampled_sec,
				lb_benchmark_run());
	sample->values[LB_CORE_SPEED] = lb_speed_value(&agent->speed, sample);
	agent->report.speed_confidence = agent->speed.confidence;
}

static int flush_output(void)
{
	if (!fflush(stdout))
		return EXIT_SUCCESS;
	lb_log("cannot write the output: %s", strerror(errno));
	return EXIT_FAILURE;
}

static int print_once(agent_t *agent)
{
	for (int run = 1; run < LB_SPEED_RESULTS; run++)
		measure(agent, ONCE_SEC / 2);
	measure(agent, ONCE_SEC);
	memcpy(agent->report.values, agent->sample.values,
	       sizeof(agent->report.values));
	(agent->options.json ? lb_print_json : lb_print_text)(&agent->report,
							      &agent->sample);
	return flush_output();
}

/* Nothing needs saving. As PID 1 of a container, there is no default action. */
static void stop(int signal_number)
{
	(void) signal_number;
	_exit(EXIT_SUCCESS);
}

static void check_sample(const agent_t *agent, lb_trouble_t *no_interface)
{
	const char *interface = agent->options.interface;

	if (interface && isnan(agent->sample.values[LB_NET_BPS]))
		lb_trouble_begin(no_interface,
				 "cannot read the traffic of interface %s; "
				 "will keep trying",
				 interface);
}

static _Noreturn void report_forever(agent_t *agent)
{
	const lb_options_t *options = &agent->options;
	lb_trouble_t no_interface = {0};
	lb_pace_t pace = {0};

	signal(SIGTERM, stop);
	signal(SIGINT, stop);
	signal(SIGPIPE, SIG_IGN);
	srand48((long) fmod(agent->sampled_sec * 1e9, 1e9) ^ getpid());
	for (size_t i = 0; i < options->server_count; i++)
		lb_log("reporting as %s to %s port %s", options->node,
		       options->servers[i].host, options->servers[i].port);
	for (;;) {
		lb_sender_resolve(agent->sender, agent->sampled_sec);
		measure(agent, lb_pace_period_sec(&pace));
		check_sample(agent, &no_interface);
		lb_pace_add(&pace, &agent->sample);
		if (!lb_pace_due(&pace, agent->sampled_sec, &agent->report) ||
		    !lb_sender_send(agent->sender, &agent->report))
			continue;
		lb_pace_sent(&pace, agent->sampled_sec, drand48());
		if (options->json) {
			lb_print_json(&agent->report, &agent->sample);
			fflush(stdout);
		}
	}
}

int main(int argc, char **argv)
{
	static agent_t agent;
	lb_options_t *options = &agent.options;
	lb_error_t err;

	if (lb_options_parse(argc, argv, options, &err)) {
		lb_log("%s; see lbhoa-agent --help", err.text);
		return EXIT_USAGE;
	}
	if (options->help) {
		fputs(lb_options_help, stdout);
		return flush_output();
	}
	if (!options->once && !options->server_count &&
	    lb_slurm_conf_read(options, &err)) {
		lb_log("%s; name lbhoad's host with --server", err.text);
		return EXIT_FAILURE;
	}
	if (!(agent.sampler =
		      lb_sampler_create(options->root, options->interface))) {
		lb_log("cannot open %s: %s", options->root, strerror(errno));
		return EXIT_FAILURE;
	}
	memcpy(agent.report.node, options->node, sizeof(options->node));
	take_sample(&agent);
	if (isnan(agent.sample.capacity_cpus)) {
		lb_log("found no CPUs: %s must hold the kernel's proc and sys",
		       options->root);
		return EXIT_FAILURE;
	}
	if (options->once)
		return print_once(&agent);
	if (!(agent.sender = lb_sender_create(options))) {
		lb_log("out of memory");
		return EXIT_FAILURE;
	}
	report_forever(&agent);
}
