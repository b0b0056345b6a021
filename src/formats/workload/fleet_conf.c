/* SPDX-License-Identifier: GPL-2.0-or-later */
/* NodeName lines, of a slurm.conf or of a job stream. */

#include <math.h>

#include "core/number.h"
#include "formats/config/hostlist.h"
#include "formats/config/values.h"
#include "formats/workload/fleet.h"

enum {
	CPUS,
	PROCS,
	BOARDS,
	SOCKETS,
	SOCKETS_PER_BOARD,
	CORES,
	THREADS,
	MEMORY,
	WEIGHT,
	SYSTEM_CORES,
	SYSTEM_MEMORY,
	COUNT_KEYS,
	SPEED = COUNT_KEYS,
	BANDWIDTH,
	BUSY,
	STATE,
	NAME
};

static const char *const keys[] = {"cpus",
				   "procs",
				   "boards",
				   "sockets",
				   "socketsperboard",
				   "corespersocket",
				   "threadspercore",
				   "realmemory",
				   "weight",
				   "corespeccount",
				   "memspeclimit",
				   "speed",
				   "bandwidth",
				   "busy",
				   "state",
				   "nodename",
				   NULL};

typedef struct {
	lb_fleet_t *fleet;
	const char *names;
	uint32_t counts[COUNT_KEYS]; /* 0 if not given */
	bool is_future;
	lb_fleet_node_t node;
} entry_t;

bool lb_line_opens_with(const char *text, const char *key)
{
	span_t line = lb_trim(span_of(text));

	if (!span_starts(line, key))
		return false;
	line = lb_trim(span_after(line, strlen(key)));
	return line.len && *line.at == '=';
}

static int take(entry_t *entry, int key, const char *name, const char *value,
		lb_error_t *err)
{
	lb_fleet_node_t *node = &entry->node;
	const char *wanted = NULL;

	if (key == NAME) {
		entry->names = value;
	} else if (key == STATE) {
		entry->is_future = span_is(span_of(value), "future");
	} else if (key == BUSY) {
		node->calendar = lb_fleet_calendar(entry->fleet, value, err);
		return node->calendar ? 0 : -1;
	} else if (key == BANDWIDTH) {
		if (!lb_read_bandwidth_bps(span_of(value),
					   &node->bandwidth_bps))
			wanted = "bits a second, such as 100M or 10G";
	} else if (key == SPEED) {
		node->speed_given = true;
		if (!lb_read_decimal(value, strlen(value), 1e6, &node->speed) ||
		    node->speed < 1e-6)
			wanted = "a number above 0, such as 1.5";
	} else if (key == WEIGHT && (span_is(span_of(value), "unlimited") ||
				     span_is(span_of(value), "infinite"))) {
		entry->counts[key] = UINT32_MAX;
	} else if (!lb_read_uint32(value, strlen(value), &entry->counts[key])) {
		wanted = "a whole number";
	}
	return wanted ? lb_fail(err, "%s=%.60s: expected %s", name, value,
				wanted)
		      : 0;
}

/* Those that jobs can have, as Slurm counts them. */
static double cpus_of(const uint32_t *counts)
{
	double sockets =
		counts[SOCKETS_PER_BOARD]
			? counts[SOCKETS_PER_BOARD] * fmax(counts[BOARDS], 1)
			: fmax(counts[SOCKETS], fmax(counts[BOARDS], 1));
	double cores = sockets * fmax(counts[CORES], 1);
	double threads = fmax(counts[THREADS], 1), cpus = cores * threads;

	if (counts[CPUS] || counts[PROCS])
		cpus = counts[CPUS] ? counts[CPUS] : counts[PROCS];
	return fmax(cpus - counts[SYSTEM_CORES] * (cpus == cores ? 1 : threads),
		    1);
}

static int add_node(const char *name, void *arg, lb_error_t *err)
{
	entry_t *entry = arg;

	return lb_fleet_add(entry->fleet, name, &entry->node, err);
}

static int read_line(char *text, entry_t *defaults, bool strict,
		     lb_error_t *err)
{
	entry_t entry = *defaults;
	char *name, *value;
	int more;

	while ((more = lb_line_next_pair(&text, &name, &value, err)) > 0) {
		int key = lb_find_word(keys, span_of(name));

		if (key < 0 && strict)
			return lb_fail(err,
				       "unknown key %.60s; a node takes CPUs, "
				       "Speed, RealMemory, Bandwidth, Weight "
				       "and Busy",
				       name);
		if (key >= 0 && take(&entry, key, name, value, err))
			return -1;
	}
	if (more < 0)
		return -1;
	if (span_is(span_of(entry.names), "default")) {
		*defaults = entry;
		return 0;
	}
	if (entry.is_future)
		return 0;
	entry.node.cpus = (uint32_t) fmin(cpus_of(entry.counts), UINT32_MAX);
	entry.node.weight = entry.counts[WEIGHT];
	/* Slurm's default of 1 MB stands for a site that does not count it. */
	if (entry.counts[MEMORY] > 1)
		entry.node.memory_mb = fmax((double) entry.counts[MEMORY] -
						    entry.counts[SYSTEM_MEMORY],
					    1);
	return lb_hostlist_each(entry.names, add_node, &entry, err);
}

int lb_fleet_read_lines(lb_fleet_t *fleet, const lb_lines_t *lines, bool strict,
			lb_error_t *err)
{
	entry_t defaults = {.fleet = fleet,
			    .names = "",
			    .counts = {[WEIGHT] = 1},
			    .node = {.speed = 1, .memory_mb = INFINITY}};
	bool counts_memory = true;
	lb_error_t cause;

	for (size_t n = 0; n < lines->count; n++) {
		const lb_line_t *line = &lines->items[n];
		char *copy;
		int rc;

		if (lb_line_opens_with(line->text, "selecttypeparameters")) {
			/* Unless they name memory, Slurm does not count it. */
			counts_memory &= !!strcasestr(line->text, "memory");
			fleet->asks_for_lln |= !!strcasestr(line->text, "lln");
		}
		if (!lb_line_opens_with(line->text, "nodename"))
			continue;
		if (!(copy = strdup(line->text)))
			return lb_fail(err, "out of memory");
		rc = read_line(copy, &defaults, strict, &cause);
		free(copy);
		if (rc)
			return lb_line_fail(line, err, "%s", cause.text);
	}
	for (uint32_t i = 0; i < fleet->count && !counts_memory; i++)
		fleet->nodes[i].memory_mb = INFINITY;
	return 0;
}
