/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/planner/cluster.h"

#include <stdlib.h>

/* A holding's start or end. */
typedef struct {
	double at_sec;
	lb_resources_t use;
	uint32_t owner;
	bool is_end;
} change_t;

typedef struct {
	change_t *changes;
	uint32_t count, room;
	bool sorted; /* latest first */
	uint64_t occupants;
} timeline_t;

struct lb_cluster {
	const lb_host_t *hosts;
	uint32_t count;
	timeline_t timelines[];
};

lb_cluster_t *lb_cluster_create(const lb_host_t *hosts, uint32_t count)
{
	lb_cluster_t *cluster =
		calloc(1, sizeof(*cluster) + count * sizeof(timeline_t));

	if (cluster) {
		cluster->hosts = hosts;
		cluster->count = count;
	}
	return cluster;
}

void lb_cluster_free(lb_cluster_t *cluster)
{
	for (uint32_t i = 0; cluster && i < cluster->count; i++)
		free(cluster->timelines[i].changes);
	free(cluster);
}

uint32_t lb_cluster_size(const lb_cluster_t *cluster)
{
	return cluster->count;
}

const lb_host_t *lb_cluster_host(const lb_cluster_t *cluster, uint32_t node)
{
	return &cluster->hosts[node];
}

int lb_cluster_hold(lb_cluster_t *cluster, uint32_t node,
		    const lb_holding_t *holding)
{
	timeline_t *line = &cluster->timelines[node];
	change_t change = {holding->end_sec, holding->use, holding->owner,
			   true};

	if (!(holding->end_sec > holding->start_sec))
		return 0;
	if (line->count + 2 > line->room) {
		uint32_t room = line->room * 2 + 2;
		change_t *changes =
			reallocarray(line->changes, room, sizeof(*changes));

		if (!changes)
			return -1;
		line->changes = changes;
		line->room = room;
	}
	line->changes[line->count++] = change;
	line->sorted = false;
	if (holding->start_sec > 0) {
		change.at_sec = holding->start_sec;
		change.is_end = false;
		line->changes[line->count++] = change;
	} else {
		line->occupants += holding->owner * 0x9e3779b97f4a7c15ULL + 1;
	}
	return 0;
}

uint64_t lb_cluster_occupants(const lb_cluster_t *cluster, uint32_t node)
{
	return cluster->timelines[node].occupants;
}

lb_resources_t lb_task_use(const lb_host_t *host, const lb_demand_t *demand)
{
	lb_resources_t use = demand->resources;
	uint64_t *cpus = &use.amount[LB_CPUS];
	uint64_t step = host->cpu_step ? host->cpu_step : 1;

	*cpus = *cpus ? (*cpus + step - 1) / step * step : step;
	if (demand->all_cpus && *cpus < host->capacity.amount[LB_CPUS])
		*cpus = host->capacity.amount[LB_CPUS];
	if (demand->all_memory)
		use.amount[LB_MEMORY_MB] = host->capacity.amount[LB_MEMORY_MB];
	else if (demand->memory_per_cpu)
		use.amount[LB_MEMORY_MB] *= *cpus;
	return use;
}

static uint32_t _fit(const lb_resources_t *capacity, const lb_resources_t *held,
		     const lb_resources_t *use)
{
	uint64_t fit = UINT32_MAX;

	for (int r = 0; r < LB_RESOURCE_COUNT; r++) {
		uint64_t left = capacity->amount[r] > held->amount[r]
					? capacity->amount[r] - held->amount[r]
					: 0;
		uint64_t each = use->amount[r];

		/* NOLINTNEXTLINE(*UndefinedBinaryOperatorResult): not 0 / 0 */
		if (each && left / each < fit)
			fit = left / each;
	}
	return (uint32_t) fit;
}

uint32_t lb_slots(const lb_host_t *host, const lb_demand_t *demand)
{
	lb_resources_t none = {0}, use = lb_task_use(host, demand);

	return _fit(&host->capacity, &none, &use);
}

/* Latest first; at one moment, starts before ends, as time runs backwards. */
static int _compare_changes(const void *left, const void *right)
{
	const change_t *a = left, *b = right;

	if (a->at_sec != b->at_sec)
		return a->at_sec < b->at_sec ? 1 : -1;
	return a->is_end - b->is_end;
}

/* Walk back from the empty future: each time fewer tasks fit, lanes begin. */
void lb_cluster_lanes(lb_cluster_t *cluster, uint32_t node,
		      const lb_demand_t *demand, uint32_t owner,
		      lb_lane_t *lanes, uint32_t count)
{
	const lb_host_t *host = &cluster->hosts[node];
	timeline_t *line = &cluster->timelines[node];
	lb_resources_t held = {0}, use = lb_task_use(host, demand);

	if (!line->sorted && line->count)
		qsort(line->changes, line->count, sizeof(change_t),
		      _compare_changes);
	line->sorted = true;

	for (uint32_t c = 0; c < line->count && count; c++) {
		const change_t *change = &line->changes[c];
		uint32_t fit;

		for (int r = 0; r < LB_RESOURCE_COUNT; r++)
			held.amount[r] += change->is_end
						  ? change->use.amount[r]
						  : -change->use.amount[r];
		fit = _fit(&host->capacity, &held, &use);
		while (count > fit)
			lanes[--count] = (lb_lane_t){change->at_sec,
						     change->owner != owner};
	}
	while (count)
		lanes[--count] = (lb_lane_t){0};
}
