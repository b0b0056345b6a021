/* SPDX-License-Identifier: GPL-2.0-or-later */
/* /metrics, in Prometheus's text format. */

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "daemon/http/handlers.h"
#include "daemon/log.h"
#include "formats/text.h"
#include "system/clock.h"

#define MIB 1048576.0

typedef enum {
	CPUS,
	ALLOWED,
	HELD,
	LOAD,
	AGE,
	SPEED,
	MEMORY,
	NETWORK,
	GAUGE_COUNT
} gauge_t;

static const char *const gauges[GAUGE_COUNT][2] = {
	[CPUS] = {"node_cpus", "The node's CPUs"},
	[ALLOWED] = {"node_allowed_cpus",
		     "CPUs that Slurm may hold under the node's load"},
	[HELD] = {"node_held_cpus", "CPUs that Slurm holds"},
	[LOAD] = {"node_load_ratio", "Share of the CPUs in use outside Slurm"},
	[AGE] = {"node_load_age_seconds",
		 "Age of the sample that gave the load"},
	[SPEED] = {"node_speed_ratio",
		   "Relative speed of one core, with no load"},
	[MEMORY] = {"node_available_bytes", "Memory that a new job could have"},
	[NETWORK] = {"node_network_used_ratio",
		     "Share of the bandwidth in use"}};

static void _declare(FILE *out, const char *name, const char *type,
		     const char *help)
{
	fprintf(out, "# HELP lbhoa_%s %s.\n# TYPE lbhoa_%s %s\n", name, help,
		name, type);
}

static void _put(FILE *out, const char *name, const char *type,
		 const char *help, double value)
{
	_declare(out, name, type, help);
	fprintf(out, "lbhoa_%s %s\n", name, lb_number_text(value).text);
}

static void _put_summary(FILE *out, const char *name, const char *help,
			 double sum, double count)
{
	_declare(out, name, "summary", help);
	fprintf(out, "lbhoa_%s_sum %s\nlbhoa_%s_count %.0f\n", name,
		lb_number_text(sum).text, name, count);
}

/* Leaves the braces open. The table's names are printable ASCII. */
static void _begin_node(FILE *out, const char *name,
			const lb_node_status_t *node)
{
	fprintf(out, "lbhoa_%s{node=\"", name);
	for (const char *c = node->name; *c; c++) {
		if (*c == '"' || *c == '\\')
			fputc('\\', out);
		fputc(*c, out);
	}
	fputc('"', out);
}

static double _known(const lb_figure_t *figure)
{
	return figure->source == LB_FROM_NOWHERE ? NAN : figure->value;
}

static double _gauge(const lb_node_status_t *node, gauge_t gauge,
		     double now_sec)
{
	const lb_figure_t *busy = &node->figures[LB_BUSY];
	const double values[GAUGE_COUNT] = {
		[CPUS] = node->cpus,
		[ALLOWED] = node->allowed_cpus,
		[HELD] = node->held_cpus,
		[LOAD] = _known(busy),
		[AGE] = busy->at_sec > 0
				? round(fmax(now_sec - busy->at_sec, 0))
				: NAN,
		[SPEED] = node->figures[LB_SPEED].value,
		[MEMORY] =
			round(fmax(node->figures[LB_AVAIL_MB].value, 0) * MIB),
		[NETWORK] = _known(&node->figures[LB_NET_USED])};

	return values[gauge];
}

static void _put_nodes(FILE *out, const lb_status_t *status, double now_sec)
{
	const lb_node_status_t *node, *end = status->nodes + status->node_count;

	for (gauge_t g = 0; g < GAUGE_COUNT; g++) {
		_declare(out, gauges[g][0], "gauge", gauges[g][1]);
		for (node = status->nodes; node < end; node++) {
			double value = _gauge(node, g, now_sec);

			if (isnan(value))
				continue;
			_begin_node(out, gauges[g][0], node);
			fprintf(out, "} %s\n", lb_number_text(value).text);
		}
	}
	_declare(out, "node_load_info", "gauge",
		 "The source and class of the node's load");
	for (node = status->nodes; node < end; node++) {
		_begin_node(out, "node_load_info", node);
		fprintf(out, ",source=\"%s\",class=\"%s\"} 1\n",
			lb_source_name(node->figures[LB_BUSY].source),
			lb_class_name(node->cpu_class));
	}
}

static void _put_plans(FILE *out, const lb_plan_totals_t *totals)
{
	_put_summary(out, "plan_cpu_seconds", "Time spent on a plan",
		     totals->plan_cpu_sec, totals->plan_count);
	_put_summary(out, "plan_gap_ratio",
		     "A plan's makespan over its lower bound, less 1",
		     totals->gap_sum, totals->gap_count);
	_put_summary(out, "array_predicted_seconds",
		     "From an ended array's plan to the end that it predicted",
		     totals->predicted_sec, totals->ended_count);
	_put_summary(out, "array_actual_seconds",
		     "From an ended array's plan to its real end",
		     totals->actual_sec, totals->ended_count);
	_put_summary(out, "array_error_seconds",
		     "Between an array's predicted and real ends, either way",
		     totals->error_sec, totals->ended_count);
}

static void _put_counts(FILE *out)
{
	uint64_t counts[LB_COUNT_KINDS];

	lb_counts_read(counts);
	_declare(out, "daemon_events_total", "counter",
		 "What lbhoad has counted since it started");
	for (lb_count_t k = 0; k < LB_COUNT_KINDS; k++)
		fprintf(out,
			"lbhoa_daemon_events_total{event=\"%s\"} %" PRIu64 "\n",
			lb_count_name(k), counts[k]);
}

/* What cannot be read is left out. */
static void _make(lb_request_t *request, bool with_nodes)
{
	double now_sec = lb_wall_sec();
	lb_status_t status = {0};
	lb_plan_file_t *plans;
	char *text = NULL;
	size_t len;
	FILE *out = open_memstream(&text, &len);

	if (!out)
		return;
	if (!lb_read_status(request, &status)) {
		double age_sec = round(fmax(now_sec - status.written_sec, 0));

		_put(out, "table_age_seconds", "gauge",
		     "Age of the controller's table of nodes", age_sec);
		if (with_nodes && age_sec <= LB_STATUS_STALE_SEC)
			_put_nodes(out, &status, now_sec);
	}
	if ((plans = lb_read_plans(request)))
		_put_plans(out, &plans->totals);
	_put_counts(out);
	lb_reply_text(request, "text/plain; version=0.0.4; charset=utf-8",
		      fclose(out) ? NULL : text);
	free(status.nodes);
	free(plans);
	free(text);
}

static void _make_all(lb_request_t *request)
{
	_make(request, true);
}

static void _make_public(lb_request_t *request)
{
	_make(request, false);
}

void lb_get_metrics(lb_request_t *request)
{
	static lb_reply_cache_t all = {.lock = PTHREAD_MUTEX_INITIALIZER};
	static lb_reply_cache_t public = {.lock = PTHREAD_MUTEX_INITIALIZER};

	if (!lb_admit_to_nodes(request))
		lb_reply_cached(request, &all, _make_all);
	else if (!request->authorization)
		lb_reply_cached(request, &public, _make_public);
}
