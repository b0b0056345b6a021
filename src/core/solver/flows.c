/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/flows.h"

#include <stdlib.h>
#include <string.h>

/* A task sends to this many times the work that a node holds. */
#define REACH 6
#define MAX_TREE 1024
#define SWEEPS_PER_ENTRY 10
#define MAX_ROUNDS 24
/* Keeps the rounding of long sums from raising a bound. */
#define CAUTION (1 - 1e-7)

/* A task in a tree of paths from a source, which is entry 0. */
typedef struct {
	double ratio;	 /* the flow that ends here, over this task's work */
	uint32_t tie;	 /* that leads here */
	uint32_t parent; /* an earlier entry */
} entry_t;

typedef struct {
	lb_search_t *search;
	const lb_model_t *model;
	double held_sec;
	entry_t *entries;
	uint32_t *first, tree_limit; /* of each source's entries */
	double *level; /* of each source: a higher ratio would not leave its
			  node */
	/* Of each tie. Once paths are found, length holds cost over load. */
	double *load_sec, *length;
	/* For finding paths, by task. */
	double *distance;
	entry_t *way;
	uint32_t *seen_by;
	lb_keyed_t *heap;
	uint32_t heap_count;
	double scratch[MAX_TREE];
} flows_t;

static void push(flows_t *f, lb_keyed_t item)
{
	uint32_t i = ++f->heap_count;

	for (; i > 1 && f->heap[i / 2].key > item.key; i /= 2)
		f->heap[i] = f->heap[i / 2];
	f->heap[i] = item;
}

static lb_keyed_t pop(flows_t *f)
{
	lb_keyed_t top = f->heap[1], last = f->heap[f->heap_count--];
	uint32_t i = 1;

	for (uint32_t child = 2; child <= f->heap_count; child *= 2) {
		child += f->heap[child + 1].key < f->heap[child].key;
		if (f->heap[child].key >= last.key)
			break;
		f->heap[i] = f->heap[child];
		i = child;
	}
	f->heap[i] = last;
	return top;
}

static double work_at_sec(const flows_t *f, const entry_t *entry)
{
	return f->model->work_sec[f->model->pairs.ties[entry->tie].to];
}

/* Dijkstra's search, until the tree has enough work. Returns its ticks. */
static uint64_t grow_tree(flows_t *f, uint32_t source)
{
	const lb_ties_t *pairs = &f->model->pairs;
	entry_t *tree = f->entries + f->first[source];
	uint32_t count = 0;
	uint64_t ticks = 0;
	double work_sec = 0;

	f->heap_count = 0;
	f->seen_by[source] = source + 1;
	f->distance[source] = 0;
	push(f, (lb_keyed_t){0, source});
	while (f->heap_count && count < f->tree_limit &&
	       work_sec < REACH * f->held_sec) {
		lb_keyed_t near = pop(f);

		if (near.key > f->distance[near.index])
			continue;
		tree[count] = f->way[near.index];
		tree[count].ratio = f->level[source];
		work_sec += f->model->work_sec[near.index];
		for (uint32_t i = pairs->first[near.index];
		     i < pairs->first[near.index + 1]; i++) {
			uint32_t to = pairs->ties[i].to;
			double distance = near.key + f->length[i];

			if (f->seen_by[to] == source + 1 &&
			    distance >= f->distance[to])
				continue;
			f->seen_by[to] = source + 1;
			f->distance[to] = distance;
			f->way[to] = (entry_t){0, i, count};
			push(f, (lb_keyed_t){distance, to});
		}
		ticks += 32 + 2 * (uint64_t) lb_tie_count(pairs, near.index);
		count++;
	}
	f->first[source + 1] = f->first[source] + count;
	return ticks;
}

static void add_loads(flows_t *f, uint32_t source)
{
	const entry_t *tree = f->entries + f->first[source];
	uint32_t count = f->first[source + 1] - f->first[source];
	double *below_sec = f->scratch;

	memset(below_sec, 0, count * sizeof(double));
	while (--count) {
		below_sec[count] +=
			tree[count].ratio * work_at_sec(f, &tree[count]);
		below_sec[tree[count].parent] += below_sec[count];
		f->load_sec[tree[count].tie] += below_sec[count];
	}
}

/* Paths shun pairs that are cheap or already busy. */
static void set_length(flows_t *f, uint32_t tie)
{
	double cost =
		f->model->pairs.ties[tie].cost_sec / f->model->total_pair_sec;
	double use = (f->load_sec[tie] + 1.5 * f->held_sec) / f->held_sec;

	f->length[tie] = lb_min(use / cost / sqrt(cost), 1e200);
}

/* Gives up as soon as it is clear that the stage is too short. */
static bool route(flows_t *f)
{
	const lb_model_t *model = f->model;
	lb_meter_t *meter = &f->search->meter;

	for (uint32_t i = 0; i < lb_pair_ends(model); i++)
		set_length(f, i);
	for (uint32_t t = 0; t < model->task_count; t++) {
		f->level[t] = model->work_sec[t] / model->total_work_sec *
			      model->task_count;
		if (!lb_meter_spend(meter, grow_tree(f, t)) ||
		    lb_meter_progress(meter) >
			    0.1 + 0.8 * t / model->task_count)
			return false;
		add_loads(f, t);
		for (uint32_t i = f->first[t] + 1; i < f->first[t + 1]; i++)
			set_length(f, f->entries[i].tie);
	}
	return true;
}

/*
 * Scales each path by its fullest pair, after which all pairs can bear their
 * flow. Flow above the level is of no use, so it is left to other paths.
 */
static void rescale(flows_t *f, uint32_t source, bool first)
{
	const double *room = f->length;
	entry_t *tree = f->entries + f->first[source];
	uint32_t count = f->first[source + 1] - f->first[source];
	double *scale = f->scratch, above_sec = 0, flow_sec = 0, work_sec = 0;
	double level = f->level[source];

	scale[0] = INFINITY;
	for (uint32_t i = 1; i < count; i++) {
		double sec = work_at_sec(f, &tree[i]);

		scale[i] = lb_min(scale[tree[i].parent], room[tree[i].tie]);
		tree[i].ratio *= scale[i];
		above_sec += sec * (tree[i].ratio >= level);
		if (!first)
			tree[i].ratio = lb_min(tree[i].ratio, level * 1.8);
		flow_sec += sec * tree[i].ratio;
		work_sec += sec;
	}
	if (first)
		f->level[source] = flow_sec > 0 ? flow_sec / work_sec : 0;
	else
		f->level[source] *= pow(
			lb_min(3, lb_max(0.3, above_sec / f->held_sec)), 0.3);
}

static void balance(flows_t *f)
{
	const lb_model_t *model = f->model;
	lb_meter_t *meter = &f->search->meter;

	for (int round = 0; round < MAX_ROUNDS; round++) {
		double done = lb_meter_progress(meter);

		for (uint32_t i = 0; i < lb_pair_ends(model); i++) {
			f->length[i] =
				f->load_sec[i] > 0
					? lb_min(1e100,
						 model->pairs.ties[i].cost_sec /
							 f->load_sec[i])
					: 0;
			f->load_sec[i] = 0;
		}
		for (uint32_t t = 0; t < model->task_count; t++) {
			rescale(f, t, !round);
			add_loads(f, t);
		}
		lb_meter_spend(meter,
			       8 * (uint64_t) f->first[model->task_count]);
		if (3 * lb_meter_progress(meter) - 2 * done >= 1)
			return;
	}
}

/* Whatever tasks are beside the source keep at most slope * their work. */
static void state_toll(const flows_t *f, uint32_t source, lb_toll_t *toll)
{
	static const double shares[LB_TOLL_LINES] = {1.3, 0.9, 0.5};

	for (int k = 0; k < LB_TOLL_LINES; k++) {
		toll->slope[k] = shares[k] * f->level[source];
		toll->base_sec[k] = 0;
	}
	for (uint32_t i = f->first[source] + 1; i < f->first[source + 1]; i++)
		for (int k = 0; k < LB_TOLL_LINES; k++)
			toll->base_sec[k] +=
				CAUTION * work_at_sec(f, &f->entries[i]) *
				lb_min(f->entries[i].ratio, toll->slope[k]);
}

static bool allocate(flows_t *f)
{
	size_t tasks = f->model->task_count, ties = lb_pair_ends(f->model);

	f->entries = calloc(tasks * f->tree_limit + 1, sizeof(entry_t));
	f->first = calloc(tasks + 1, sizeof(uint32_t));
	f->level = calloc(tasks, sizeof(double));
	f->load_sec = calloc(ties, sizeof(double));
	f->length = calloc(ties, sizeof(double));
	f->distance = calloc(tasks, sizeof(double));
	f->way = calloc(tasks, sizeof(entry_t));
	f->seen_by = calloc(tasks, sizeof(uint32_t));
	f->heap = calloc(ties + 3, sizeof(lb_keyed_t));
	return f->entries && f->first && f->level && f->load_sec && f->length &&
	       f->distance && f->way && f->seen_by && f->heap;
}

int lb_find_tolls(lb_search_t *search, double held_sec, lb_toll_t *tolls)
{
	const lb_model_t *model = &search->model;
	flows_t f = {.search = search, .model = model, .held_sec = held_sec};
	size_t limit =
		search->memory_bytes / sizeof(entry_t) / model->task_count;
	int rc;

	f.tree_limit = (uint32_t) fmin(
		fmin(MAX_TREE, (double) limit),
		fmin(model->task_count,
		     lb_search_sweeps(search) / SWEEPS_PER_ENTRY));
	/* A tree that fits on one node shows nothing. */
	if (f.tree_limit * model->total_work_sec <=
	    1.5 * held_sec * model->task_count)
		return 0;
	rc = allocate(&f) ? route(&f) : -1;
	if (rc > 0)
		balance(&f);
	for (uint32_t t = 0; rc > 0 && t < model->task_count; t++)
		state_toll(&f, t, &tolls[t]);
	free(f.entries);
	free(f.first);
	free(f.level);
	free(f.load_sec);
	free(f.length);
	free(f.distance);
	free(f.way);
	free(f.seen_by);
	free(f.heap);
	return rc;
}
