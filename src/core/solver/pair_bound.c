/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A lower bound that counts pairs. With its toll (flows.h), a task takes a
 * known least time on each class of node. Put any price on each class's time:
 * if the tasks, each where it is cheapest, cost more than all the time up to
 * some end, then no plan ends by then.
 */

#include <stdlib.h>

#include "core/solver/flows.h"

#define MAX_CLASSES 16
#define MAX_TESTS 12
#define MAX_REPRICINGS 30
#define LENIENCE (1 + 1e-9)

/* Nodes of like size, each taken to be as good as the best of them. */
typedef struct {
	double per_speed, held_sec,
		lane_sec;	   /* held_sec of work; one lane's time */
	double room_sec, used_sec; /* of all its lanes */
	double price;
} class_t;

typedef struct {
	lb_search_t *search;
	const lb_toll_t *tolls;
	uint8_t *class_of; /* each node */
	class_t classes[MAX_CLASSES];
	uint32_t class_count;
	double *task_sec; /* for each task and class */
} pricing_t;

static double node_rate(const lb_model_t *model, uint32_t node)
{
	return model->lanes[model->first_lane[node]].speed *
	       lb_node_width(model, node);
}

/* Cuts the range of rates into equal ratios, and numbers those with nodes. */
static void classify(pricing_t *p)
{
	const lb_model_t *model = &p->search->model;
	double low = INFINITY, high = 0;
	uint8_t number[MAX_CLASSES] = {0};

	for (uint32_t i = 0; i < model->node_count; i++) {
		low = lb_min(low, node_rate(model, i));
		high = lb_max(high, node_rate(model, i));
	}
	for (uint32_t i = 0; i < model->node_count; i++) {
		double share = (log(node_rate(model, i)) - log(low)) /
			       (log(high) - log(low) + 1e-6);
		int k = (int) fmin(share * MAX_CLASSES, MAX_CLASSES - 1);

		if (!number[k])
			number[k] = (uint8_t) ++p->class_count;
		p->class_of[i] = number[k] - 1;
	}
}

static void size_classes(pricing_t *p, double by_sec)
{
	const lb_model_t *model = &p->search->model;

	for (uint32_t k = 0; k < p->class_count; k++)
		p->classes[k] = (class_t){.per_speed = INFINITY,
					  .price = p->classes[k].price};
	for (uint32_t i = 0; i < model->node_count; i++) {
		const lb_lane_t *lanes = &model->lanes[model->first_lane[i]];
		class_t *class = &p->classes[p->class_of[i]];
		double room_sec = 0;

		for (uint32_t l = 0; l < lb_node_width(model, i); l++)
			room_sec += lb_max(0, by_sec - lanes[l].ready_sec);
		class->room_sec += room_sec;
		class->held_sec =
			lb_max(class->held_sec, room_sec * lanes->speed);
		class->lane_sec =
			lb_max(class->lane_sec, by_sec - lanes->ready_sec);
		class->per_speed = lb_min(class->per_speed, 1 / lanes->speed);
	}
}

static void time_tasks(pricing_t *p)
{
	const lb_model_t *model = &p->search->model;

	for (uint32_t k = 0; k < p->class_count; k++) {
		class_t *class = &p->classes[k];
		double total_sec = 0;

		for (uint32_t t = 0; t < model->task_count; t++) {
			double work_sec = model->work_sec[t];
			double sec =
				model->setup_sec + work_sec * class->per_speed;
			bool fits = sec <= class->lane_sec;

			sec += model->least_scale *
			       lb_toll_sec(&p->tolls[t],
					   class->held_sec - work_sec);
			total_sec += sec;
			p->task_sec[t * p->class_count + k] =
				fits ? sec : INFINITY;
		}
		if (class->price == 0)
			class->price = model->total_work_sec / total_sec;
	}
}

static bool is_too_dear(pricing_t *p)
{
	const double *task_sec = p->task_sec;
	double cost = 0, worth = 0;

	for (uint32_t k = 0; k < p->class_count; k++) {
		p->classes[k].used_sec = 0;
		worth += p->classes[k].price * p->classes[k].room_sec;
	}
	for (uint32_t t = 0; t < p->search->model.task_count; t++) {
		uint32_t best = 0;
		double least = INFINITY;

		for (uint32_t k = 0; k < p->class_count; k++) {
			double offer = p->classes[k].price * task_sec[k];

			best = offer < least ? k : best;
			least = lb_min(offer, least);
		}
		cost += least;
		p->classes[best].used_sec += task_sec[best];
		task_sec += p->class_count;
	}
	return cost > worth * LENIENCE;
}

/* Prices rise where the tasks ask for more time than there is. */
static bool is_refuted(pricing_t *p, double by_sec)
{
	uint64_t ticks =
		(uint64_t) p->search->model.task_count * p->class_count;
	double step = 0.04;

	size_classes(p, by_sec * LENIENCE);
	time_tasks(p);
	lb_meter_spend(&p->search->meter,
		       6 * ticks + p->search->model.lane_count);
	for (int i = 0; i < MAX_REPRICINGS; i++) {
		if (is_too_dear(p))
			return true;
		if (!lb_meter_spend(&p->search->meter, ticks))
			break;
		for (uint32_t k = 0; k < p->class_count; k++) {
			class_t *class = &p->classes[k];

			if (class->room_sec > 0)
				class->price *=
					1 +
					step * lb_min(2,
						      class->used_sec /
								      class->room_sec -
							      1);
		}
		step *= 0.9;
	}
	return false;
}

static void raise_bound(pricing_t *p)
{
	lb_search_t *search = p->search;
	double high_sec = search->best_sec;

	classify(p);
	lb_meter_stage(&search->meter, 1, INFINITY);
	for (int i = 0; i < MAX_TESTS && !search->meter.stage.over; i++) {
		double by_sec =
			search->bound_sec + (high_sec - search->bound_sec) / 3;

		if (is_refuted(p, by_sec))
			search->bound_sec = by_sec;
		else
			high_sec = by_sec;
	}
}

/* The work of the node that a second of work is on, on average. */
static double usual_held_sec(const lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	double rate = 0, square = 0;

	for (uint32_t i = 0; i < model->node_count; i++) {
		rate += node_rate(model, i);
		square += node_rate(model, i) * node_rate(model, i);
	}
	return model->total_work_sec / rate * square / rate;
}

/* Flows are products and ratios of times, which must not overflow or vanish. */
static bool is_ordinary(double sec)
{
	return sec > 1e-30 && sec < 1e30;
}

int lb_pair_bound(lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	lb_meter_t whole = search->meter;
	pricing_t p = {.search = search};
	double held_sec = usual_held_sec(search);
	lb_toll_t *tolls;
	int rc = -1;

	if (!lb_pair_ends(model) || model->trimmed || !is_ordinary(held_sec) ||
	    !is_ordinary(model->total_pair_sec))
		return 0;
	p.tolls = tolls = malloc(model->task_count * sizeof(*tolls));
	p.class_of = malloc(model->node_count);
	p.task_sec = malloc(sizeof(double) * MAX_CLASSES * model->task_count);
	search->meter = lb_meter_within(&whole);
	lb_meter_stage(&search->meter, 0.9, INFINITY);
	if (tolls && p.class_of && p.task_sec)
		rc = lb_find_tolls(search, held_sec, tolls);
	if (rc > 0)
		raise_bound(&p);
	whole.ticks = search->meter.ticks;
	search->meter = whole;
	free(tolls);
	free(p.class_of);
	free(p.task_sec);
	return rc < 0 ? -1 : 0;
}
