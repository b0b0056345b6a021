/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/planner/network.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Keeps costs finite under any depth of switches. */
#define MAX_SCALE 1e9
#define WORD_BITS 64
#define SET_WORDS (LB_MAX_GROUPS / WORD_BITS)

typedef uint64_t group_set_t[SET_WORDS];

/* The switches of one level. */
typedef struct {
	const lb_switch_t *first, *end;
} level_t;

static int _highest_first(const void *left, const void *right)
{
	const lb_switch_t *a = left, *b = right;

	return (a->level < b->level) - (a->level > b->level);
}

static level_t _level_from(const lb_switch_t *first, const lb_switch_t *end)
{
	level_t level = {first, first};

	while (level.end < end && level.end->level == first->level)
		level.end++;
	return level;
}

/*
 * Each switch splits the groups that it covers in part. Returns false, with the
 * groups half split, if they become too many.
 */
static bool _split(lb_network_t *network, uint32_t node_count, level_t level)
{
	uint32_t size[LB_MAX_GROUPS] = {0}, *group = network->group;

	for (uint32_t i = 0; i < node_count; i++)
		size[group[i]]++;
	for (const lb_switch_t *s = level.first; s < level.end; s++) {
		uint32_t covered[LB_MAX_GROUPS] = {0}, becomes[LB_MAX_GROUPS];

		for (uint32_t n = 0; n < s->node_count; n++)
			covered[group[s->nodes[n]]]++;
		for (uint32_t g = network->group_count; g--;) {
			becomes[g] = g;
			if (!covered[g] || covered[g] == size[g])
				continue;
			if (network->group_count == LB_MAX_GROUPS)
				return false;
			becomes[g] = network->group_count++;
			size[becomes[g]] = covered[g];
			size[g] -= covered[g];
		}
		for (uint32_t n = 0; n < s->node_count; n++)
			group[s->nodes[n]] = becomes[group[s->nodes[n]]];
	}
	return true;
}

/* From the top down. Moves *end up to the first level that does not fit. */
static int _find_groups(lb_network_t *network, uint32_t node_count,
			const lb_switch_t *first, const lb_switch_t **end)
{
	size_t bytes = ((size_t) node_count + 1) * sizeof(uint32_t);
	uint32_t *before = malloc(bytes);

	network->group_count = 1;
	network->group = calloc(1, bytes);
	if (!before || !network->group) {
		free(before);
		return -1;
	}
	while (first < *end) {
		level_t level = _level_from(first, *end);
		uint32_t count_before = network->group_count;

		memcpy(before, network->group, bytes);
		if (!_split(network, node_count, level)) {
			memcpy(network->group, before, bytes);
			network->group_count = count_before;
			network->merged_levels = first->level + 1;
			*end = first;
		}
		first = level.end;
	}
	free(before);
	return 0;
}

static bool _has(const group_set_t set, uint32_t group)
{
	return set[group / WORD_BITS] >> group % WORD_BITS & 1;
}

/* Sets of bits, as a fat tree has hundreds of switches above all groups. */
static void _join(lb_network_t *network, level_t level, double scale,
		  group_set_t *reach)
{
	uint32_t count = network->group_count;

	memset(reach, 0, count * sizeof(*reach));
	for (const lb_switch_t *s = level.first; s < level.end; s++) {
		group_set_t below = {0};

		for (uint32_t n = 0; n < s->node_count; n++) {
			uint32_t g = network->group[s->nodes[n]];

			below[g / WORD_BITS] |= 1ULL << g % WORD_BITS;
		}
		for (uint32_t g = 0; g < count; g++)
			for (int w = 0; _has(below, g) && w < SET_WORDS; w++)
				reach[g][w] |= below[w];
	}
	for (uint32_t g = 0; g < count; g++)
		for (uint32_t h = 0; h < count; h++)
			if (_has(reach[g], h))
				network->scale[g * count + h] = scale;
}

static double _scale_at(double level, double level_rate)
{
	return fmin(pow(level_rate, -level), MAX_SCALE);
}

/* Lower switches overwrite what the higher ones set. */
static int _find_scales(lb_network_t *network, const lb_switch_t *first,
			const lb_switch_t *end, double level_rate)
{
	size_t count = network->group_count;
	group_set_t *reach = calloc(count, sizeof(*reach));
	double apart_scale = _scale_at(first->level + 1.0, level_rate);

	network->scale = calloc(count * count, sizeof(double));
	if (!reach || !network->scale) {
		free(reach);
		return -1;
	}
	for (size_t i = 0; i < count * count; i++)
		network->scale[i] = apart_scale;
	while (first < end) {
		level_t level = _level_from(first, end);

		_join(network, level, _scale_at(first->level, level_rate),
		      reach);
		first = level.end;
	}
	free(reach);
	return 0;
}

int lb_network_of_switches(lb_network_t *network, uint32_t node_count,
			   lb_switch_t *switches, size_t switch_count,
			   double level_rate)
{
	const lb_switch_t *end;

	*network = (lb_network_t){0};
	if (!switch_count)
		return 0;
	qsort(switches, switch_count, sizeof(*switches), _highest_first);
	end = switches + switch_count;
	if (_find_groups(network, node_count, switches, &end) ||
	    _find_scales(network, switches, end, level_rate)) {
		lb_network_clear(network);
		return -1;
	}
	return 0;
}

void lb_network_clear(lb_network_t *network)
{
	free(network->group);
	free(network->scale);
	*network = (lb_network_t){0};
}
