/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A second exact search, lane by lane, for where LBHOA is weak: many tasks of
 * like size, where a bad choice shows only when the lanes are nearly full.
 *
 * Below a limit the lanes have little room to spare, so each must take a set of
 * tasks that nearly fills it, pairs included. Such sets are few. They are
 * listed, and then searched for one for each lane that together cover the
 * tasks.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/solver/prices.h"

#define MIN_SETS_TO_REPRICE 100
#define FIRST_ROUNDS 40
#define LATER_ROUNDS 12
/* With more tasks, the lists for the best plan seldom fit in memory. */
#define FEW_TASKS 32

/* Lanes that are alike. */
typedef struct {
	uint32_t lanes[LB_COVER_LANES], count;
	double most_sec; /* no set on one of them has more work */
} kind_t;

/* One level of the search, which tries the sets of a task or of a kind. */
typedef struct {
	lb_market_t market;
	lb_subset_t *top; /* of the memory in use */
	uint64_t wanted;  /* a set to try has one of these tasks */
	uint32_t kind, stop_kind;
	lb_subset_t *next, chosen;
} level_t;

typedef struct {
	lb_search_t *search;
	lb_subsets_t subsets;
	kind_t kinds[LB_COVER_LANES];
	uint32_t kind_count;
	level_t levels[LB_COVER_LANES + 1];
	lb_subset_t *memory, *memory_end;
	double limit_sec;
	double rounding_sec; /* allowed for in sums of work */
	bool overflowed;
} cover_t;

static void sort_into_kinds(cover_t *c)
{
	const lb_model_t *model = &c->search->model;
	bool anchored = lb_tie_total(model) > lb_pair_ends(model);

	for (uint32_t l = 0; l < model->lane_count; l++) {
		const lb_lane_t *lane = &model->lanes[l];
		kind_t *kind = c->kinds;

		for (; kind->count; kind++) {
			const lb_lane_t *other = &model->lanes[kind->lanes[0]];

			if (other->speed == lane->speed &&
			    other->ready_sec == lane->ready_sec &&
			    lb_same_standing(model, other->node, lane->node) &&
			    (!anchored || other->node == lane->node))
				break;
		}
		c->kind_count += !kind->count;
		kind->lanes[kind->count++] = l;
	}
}

/* By how much the lanes' best sets exceed the work. */
static double spare_sec(const cover_t *c)
{
	double sec = c->rounding_sec - c->search->model.total_work_sec;

	for (uint32_t k = 0; k < c->kind_count; k++)
		sec += c->kinds[k].count * c->kinds[k].most_sec;
	return sec;
}

/* Lowers most_sec to the truth. With a level, also lists the sets there. */
static void scan_kind(cover_t *c, uint32_t k, level_t *level)
{
	kind_t *kind = &c->kinds[k];
	double most_sec = 0;
	const lb_subset_t *set;

	lb_subsets_start(&c->subsets, kind->lanes[0], c->limit_sec,
			 kind->most_sec - spare_sec(c));
	if (level)
		level->market.lists[k] = (lb_sets_t){.begin = level->top,
						     .lanes_left = kind->count};
	while (!c->overflowed && (set = lb_subsets_next(&c->subsets))) {
		most_sec = lb_max(most_sec, set->worth_sec);
		if (!level)
			c->subsets.min_work_sec = most_sec;
		else if (level->top < c->memory_end)
			*level->top++ = *set;
		else
			c->overflowed = true;
	}
	if (level) {
		level->market.lists[k].end = level->top;
		level->market.lists[k].most_sec = most_sec;
	}
	kind->most_sec = most_sec;
}

/* Returns false if the lanes turn out to have too little room. */
static bool list_sets(cover_t *c)
{
	const lb_model_t *model = &c->search->model;
	lb_keyed_t order[LB_COVER_LANES];
	level_t *root = &c->levels[0];

	for (uint32_t k = 0; k < c->kind_count; k++) {
		const lb_lane_t *lane = &model->lanes[c->kinds[k].lanes[0]];

		c->kinds[k].most_sec =
			lb_min(model->total_work_sec,
			       lb_max(0, c->limit_sec - lane->ready_sec) *
				       lane->speed);
		order[k] = (lb_keyed_t){c->kinds[k].most_sec, k};
	}
	/* Small lanes are quick to scan, and narrow the scan of large ones. */
	lb_sort_keyed(order, c->kind_count);
	for (uint32_t i = 0;
	     lb_pair_ends(model) && i < c->kind_count && spare_sec(c) >= 0; i++)
		if (i + 1 < c->kind_count || c->kinds[order[i].index].count > 1)
			scan_kind(c, order[i].index, NULL);
	root->top = c->memory;
	root->market.kind_count = c->kind_count;
	memcpy(root->market.price_sec, model->work_sec,
	       model->task_count * sizeof(double));
	root->market.tasks =
		UINT64_MAX >> (LB_SUBSET_TASKS - model->task_count);
	root->market.worth_sec = model->total_work_sec;
	for (uint32_t i = 0; i < c->kind_count && spare_sec(c) >= 0; i++)
		scan_kind(c,
			  order[lb_pair_ends(model) ? c->kind_count - 1 - i : i]
				  .index,
			  root);
	return spare_sec(c) >= 0;
}

static double level_spare_sec(const cover_t *c, const level_t *level)
{
	return lb_surplus_sec(&level->market) + c->rounding_sec;
}

/* Reprices long lists and thins them out. Returns false if no cover is left. */
static bool thin_out(cover_t *c, level_t *level)
{
	lb_market_t *market = &level->market;
	ptrdiff_t count = 0;
	double spare;

	for (uint32_t k = 0; k < c->kind_count; k++)
		count += market->lists[k].end - market->lists[k].begin;
	if (count < MIN_SETS_TO_REPRICE)
		return true;
	lb_reprice(market, level == c->levels ? FIRST_ROUNDS : LATER_ROUNDS,
		   &c->search->meter);
	spare = level_spare_sec(c, level);
	for (uint32_t k = 0; k < c->kind_count && spare >= 0; k++) {
		lb_sets_t *list = &market->lists[k];
		const lb_subset_t *end = list->end;

		list->end = list->begin;
		for (const lb_subset_t *set = list->begin; set < end; set++)
			if (set->worth_sec >= list->most_sec - spare)
				*list->end++ = *set;
	}
	return spare >= 0;
}

/* Branches on the task, or the kind of lane, with the fewest sets. */
static void choose_branch(cover_t *c, level_t *level)
{
	uint32_t sets[LB_SUBSET_TASKS] = {0};
	double spare = level_spare_sec(c, level);
	size_t fewest = SIZE_MAX;

	for (uint32_t k = 0; k < c->kind_count; k++) {
		const lb_sets_t *list = &level->market.lists[k];
		size_t count = list->end - list->begin;

		for (const lb_subset_t *set = list->begin; set < list->end;
		     set++)
			for (uint64_t bits = set->tasks; bits; bits &= bits - 1)
				sets[__builtin_ctzll(bits)]++;
		c->search->meter.ticks += 2 * count;
		/* The kind must be one that cannot stay empty. */
		if (list->lanes_left * list->most_sec > spare &&
		    count < fewest) {
			fewest = count;
			level->wanted = UINT64_MAX;
			level->kind = k;
			level->stop_kind = k + 1;
		}
	}
	for (uint64_t bits = level->market.tasks; bits; bits &= bits - 1) {
		if (sets[__builtin_ctzll(bits)] < fewest) {
			fewest = sets[__builtin_ctzll(bits)];
			level->wanted = bits & -bits;
			level->kind = 0;
			level->stop_kind = c->kind_count;
		}
	}
	level->next = level->market.lists[level->kind].begin;
}

/* Takes the level's next set. It is struck out, for later ones need not try it.
 */
static bool choose_set(level_t *level)
{
	for (;;) {
		for (; level->next < level->market.lists[level->kind].end;
		     level->next++) {
			if (level->next->tasks & level->wanted) {
				level->chosen = *level->next;
				level->next++->end_sec = INFINITY;
				return true;
			}
		}
		if (++level->kind == level->stop_kind)
			return false;
		level->next = level->market.lists[level->kind].begin;
	}
}

/* Fills the next level with the sets that go with the chosen one. */
static bool descend(cover_t *c, const level_t *from, level_t *to)
{
	double spare = level_spare_sec(c, from) -
		       (from->market.lists[from->kind].most_sec -
			from->chosen.worth_sec);

	to->top = from->top;
	to->market.tasks = from->market.tasks & ~from->chosen.tasks;
	to->market.worth_sec = from->market.worth_sec - from->chosen.worth_sec;
	for (uint32_t k = 0; k < c->kind_count && spare >= 0; k++) {
		const lb_sets_t *old = &from->market.lists[k];
		lb_sets_t *list = &to->market.lists[k];
		double least_sec = old->most_sec - spare;

		*list = (lb_sets_t){to->top, to->top,
				    old->lanes_left - (k == from->kind), 0};
		if (!list->lanes_left)
			continue;
		for (const lb_subset_t *set = old->begin; set < old->end;
		     set++) {
			if ((set->tasks & from->chosen.tasks) ||
			    set->worth_sec < least_sec ||
			    set->end_sec >= c->limit_sec)
				continue;
			if (list->end == c->memory_end) {
				c->overflowed = true;
				return false;
			}
			*list->end++ = *set;
			list->most_sec = lb_max(list->most_sec, set->worth_sec);
		}
		c->search->meter.ticks += (old->end - old->begin) / 2;
		to->top = list->end;
		spare -= list->lanes_left * (old->most_sec - list->most_sec);
	}
	if (spare < 0)
		return false;
	to->market.kind_count = c->kind_count;
	memcpy(to->market.price_sec, from->market.price_sec,
	       sizeof(to->market.price_sec));
	return thin_out(c, to);
}

/* Offers the chosen sets as a plan. Returns the first level it makes useless.
 */
static int offer(cover_t *c, int depth)
{
	uint32_t lane_of[LB_SUBSET_TASKS];
	int useless = 0;

	for (const level_t *level = c->levels; level <= c->levels + depth;
	     level++) {
		const kind_t *kind = &c->kinds[level->kind];

		for (uint64_t bits = level->chosen.tasks; bits;
		     bits &= bits - 1)
			lane_of[__builtin_ctzll(bits)] =
				kind->lanes[kind->count -
					    level->market.lists[level->kind]
						    .lanes_left];
	}
	lb_search_offer(c->search, lane_of);
	c->limit_sec = lb_min(c->limit_sec, lb_search_limit_sec(c->search));
	while (useless < depth &&
	       c->levels[useless].chosen.end_sec < c->limit_sec)
		useless++;
	return useless;
}

/* Returns true if the search ended, so that no plan is below c->limit_sec. */
static bool exhaust(cover_t *c)
{
	lb_meter_t *meter = &c->search->meter;
	int depth = -1;

	if (list_sets(c) && !c->overflowed && lb_meter_spend(meter, 0) &&
	    thin_out(c, c->levels))
		choose_branch(c, &c->levels[++depth]);
	while (lb_meter_spend(meter, 8) && !c->overflowed) {
		level_t *level;

		if (depth < 0 || lb_search_proven(c->search))
			return true;
		level = &c->levels[depth];
		if (!choose_set(level))
			depth--;
		else if (level->chosen.end_sec >= c->limit_sec)
			continue;
		else if (level->chosen.tasks == level->market.tasks)
			depth = offer(c, depth);
		else if (descend(c, level, level + 1))
			choose_branch(c, &c->levels[++depth]);
	}
	return false;
}

/*
 * Lists grow fast with the limit, so it rises in steps from the bound. With
 * pairs the bound is far too low for that to pay, unless memory runs out.
 */
static void run(cover_t *c)
{
	lb_search_t *search = c->search;
	double step_sec = search->best_sec - search->bound_sec;
	int retreats = 2;

	if (!lb_pair_ends(&search->model) ||
	    search->model.task_count > FEW_TASKS)
		step_sec /= 32;
	sort_into_kinds(c);
	lb_subsets_init(&c->subsets, search);
	c->rounding_sec = search->model.total_work_sec * LB_TOLERANCE / 16;
	while (!lb_search_proven(search)) {
		c->limit_sec = lb_min(search->bound_sec + step_sec,
				      lb_search_limit_sec(search));
		c->overflowed = false;
		if (exhaust(c)) {
			search->bound_sec =
				lb_max(search->bound_sec, c->limit_sec);
			step_sec *= 1.5;
		} else if (c->overflowed && retreats--) {
			step_sec = (c->limit_sec - search->bound_sec) / 4;
		} else {
			return;
		}
	}
}

int lb_cover(lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	size_t capacity = search->memory_bytes / sizeof(lb_subset_t);
	cover_t *c;

	if (model->task_count > LB_SUBSET_TASKS ||
	    model->lane_count > LB_COVER_LANES || model->trimmed || !capacity ||
	    (lb_pair_ends(model) &&
	     (lb_is_wide(model) || model->links.group_count)))
		return 0;
	c = calloc(1, sizeof(*c));
	if (!c)
		return -1;
	c->search = search;
	c->memory = malloc(capacity * sizeof(lb_subset_t));
	if (c->memory) {
		c->memory_end = c->memory + capacity;
		run(c);
	}
	free(c->memory);
	free(c);
	return 0;
}
