/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/print.h"

#include <math.h>
#include <stdio.h>

static const struct {
	const char *key, *label, *unit;
	double scale;
	int decimals;
} measures[LB_MEASURE_COUNT] = {
	[LB_OTHER_SHARE] = {"other_share", "Other load", "%", 100, 0},
	[LB_JOBS_SHARE] = {"jobs_share", "Slurm's jobs", "%", 100, 0},
	[LB_JOBS_THREADS] = {"jobs_threads", "Job threads", "", 1, 0},
	[LB_MEM_AVAILABLE_MB] = {"mem_available_mb", "Available memory", " MB",
				 1, 0},
	[LB_NET_BPS] = {"net_bps", "Traffic", " Mbit/s", 1e-6, 1},
	[LB_LINK_BPS] = {"link_bps", "Link speed", " Mbit/s", 1e-6, 0},
	[LB_CORE_SPEED] = {"core_speed", "Core speed", "", 1, 3},
};

static const char *const splits[] = {
	[LB_SPLIT_CGROUP] = "cgroup",
	[LB_SPLIT_PROCESSES] = "processes",
	[LB_SPLIT_ASSUMED] = "assumed",
};

void lb_print_text(const lb_agent_report_t *report, const lb_sample_t *sample)
{
	printf("%-18s%s\n", "Node", report->node);
	printf("%-18s%g%s\n", "CPUs", sample->capacity_cpus,
	       isfinite(sample->quota_cpus) ? " (quota)" : "");
	printf("%-18s%s\n", "Split", splits[sample->split]);
	printf("%-18s%s\n", "Interface",
	       *sample->interface ? sample->interface : "-");
	for (int i = 0; i < LB_MEASURE_COUNT; i++) {
		printf("%-18s", measures[i].label);
		if (isnan(report->values[i]))
			puts("-");
		else
			printf("%.*f%s\n", measures[i].decimals,
			       report->values[i] * measures[i].scale,
			       measures[i].unit);
	}
	printf("%-18s%g\n", "Speed confidence", report->speed_confidence);
}

static void print_number(const char *key, double value)
{
	if (isfinite(value))
		printf(",\"%s\":%.6g", key, value);
	else
		printf(",\"%s\":null", key);
}

static void print_string(const char *key, const char *text)
{
	printf(",\"%s\":\"", key);
	for (const unsigned char *at = (const unsigned char *) text; *at; at++)
		if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\')
			printf("\\u%04x", *at);
		else
			putchar(*at);
	putchar('"');
}

void lb_print_json(const lb_agent_report_t *report, const lb_sample_t *sample)
{
	printf("{\"version\":1");
	print_string("node", report->node);
	print_number("cpus", sample->capacity_cpus);
	print_number("quota_cpus", sample->quota_cpus);
	print_string("split", splits[sample->split]);
	print_string("interface", sample->interface);
	for (int i = 0; i < LB_MEASURE_COUNT; i++)
		print_number(measures[i].key, report->values[i]);
	print_number("speed_confidence", report->speed_confidence);
	printf(",\"urgent\":%s}\n", report->urgent ? "true" : "false");
}
