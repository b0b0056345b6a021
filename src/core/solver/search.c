/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_MEMORY_BYTES ((size_t) 16 << 20)

int lb_search_init(lb_search_t *search, const lb_problem_t *problem,
		   const lb_solve_options_t *options)
{
	search->memory_bytes = options->memory_bytes ? options->memory_bytes
						     : DEFAULT_MEMORY_BYTES;
	search->random = options->seed;
	search->best_sec = INFINITY;
	if (lb_model_init(&search->model, problem, options->warm_node) ||
	    lb_schedule_init(&search->schedule, &search->model) ||
	    lb_finder_init(&search->finder, &search->schedule))
		return -1;
	search->best_lane = calloc(problem->task_count, sizeof(uint32_t));
	search->end_sec = calloc(search->model.lane_count, sizeof(double));
	return search->best_lane && search->end_sec ? 0 : -1;
}

void lb_search_free(lb_search_t *search)
{
	if (!search)
		return;
	lb_finder_free(&search->finder);
	lb_schedule_free(&search->schedule);
	lb_model_free(&search->model);
	free(search->best_lane);
	free(search->end_sec);
}

double lb_search_cost_sec(lb_search_t *search, const uint32_t *lane_of)
{
	const lb_model_t *model = &search->model;
	double *end_sec = search->end_sec, makespan_sec = 0;

	for (uint32_t t = 0; t < model->task_count; t++)
		end_sec[lane_of[t]] = model->lanes[lane_of[t]].ready_sec;
	for (uint32_t t = 0; t < model->task_count; t++) {
		end_sec[lane_of[t]] += lb_duration_sec(model, lane_of, t);
		makespan_sec = lb_max(makespan_sec, end_sec[lane_of[t]]);
	}
	return makespan_sec;
}

void lb_search_adopt(lb_search_t *search, const uint32_t *lane_of,
		     double makespan_sec)
{
	search->best_sec = makespan_sec;
	memcpy(search->best_lane, lane_of,
	       search->model.task_count * sizeof(*lane_of));
}

void lb_search_offer(lb_search_t *search, const uint32_t *lane_of)
{
	double makespan_sec = lb_search_cost_sec(search, lane_of);

	if (makespan_sec < search->best_sec)
		lb_search_adopt(search, lane_of, makespan_sec);
}
