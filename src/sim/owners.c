/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the nodes' owners do: by their calendars, and unannounced. */

#include "core/knowledge/calendar_windows.h"
#include "sim/state.h"

typedef struct {
	double at_sec;
	uint32_t episode;
	bool is_end;
} edge_t;

struct sim_owners {
	size_t next, count;
	edge_t edges[];
};

static int by_time(const void *left, const void *right)
{
	const edge_t *a = left, *b = right;

	if (a->at_sec != b->at_sec)
		return a->at_sec < b->at_sec ? -1 : 1;
	if (a->is_end != b->is_end)
		return a->is_end - b->is_end;
	return (a->episode > b->episode) - (a->episode < b->episode);
}

void sim_owners_change(sim_t *sim)
{
	const lb_episode_t *episodes = sim->workload->episodes.items;
	struct sim_owners *owners = sim->owners;

	for (; owners->next < owners->count; owners->next++) {
		const edge_t *edge = &owners->edges[owners->next];
		const lb_episode_t *episode = &episodes[edge->episode];
		sim_node_t *node = &sim->nodes[episode->node];

		if (edge->at_sec > sim->now_sec) {
			sim_alarm(sim, SIM_OWNERS, edge->at_sec);
			return;
		}
		node->episodes += edge->is_end ? -1 : 1;
		node->episode_busy +=
			edge->is_end ? -episode->busy : episode->busy;
		if (!node->episodes)
			node->episode_busy = 0;
		sim_node_changed(sim, episode->node);
	}
}

void sim_calendar_change(sim_t *sim, uint32_t i)
{
	/* The timer's rounding must not leave it just before the minute. */
	int64_t minute = (int64_t) ((sim_wall_sec(sim) + 1e-3) / 60), until_min;
	double busy = lb_calendar_level(sim->fleet->nodes[i].calendar, minute,
					&until_min);
	double next_sec = 60 * (double) until_min;

	sim->nodes[i].calendar_busy = isnan(busy) ? 0 : busy;
	sim_node_changed(sim, i);
	if (sim->knowledge)
		next_sec = fmin(next_sec, sim_look_ahead(sim, i));
	lb_timers_set(
		&sim->timers, sim_calendar_timer(sim, i),
		fmax(next_sec - sim->workload->origin_sec, sim->now_sec + 1));
}

void sim_owners_open(sim_t *sim)
{
	const lb_episode_t *episodes = sim->workload->episodes.items;
	size_t count = sim->workload->episodes.count;
	struct sim_owners *owners = sim->owners =
		sim_alloc(sim, 0, sizeof(*owners) + 2 * count * sizeof(edge_t));

	if (!owners)
		return;
	for (uint32_t e = 0; e < count; e++) {
		owners->edges[owners->count++] =
			(edge_t){episodes[e].from_sec, e, false};
		owners->edges[owners->count++] =
			(edge_t){episodes[e].to_sec, e, true};
	}
	qsort(owners->edges, owners->count, sizeof(edge_t), by_time);
	sim_owners_change(sim);
	for (uint32_t i = 0; i < sim->fleet->count; i++)
		if (sim->fleet->nodes[i].calendar)
			sim_calendar_change(sim, i);
}

void sim_owners_close(sim_t *sim)
{
	free(sim->owners);
}
