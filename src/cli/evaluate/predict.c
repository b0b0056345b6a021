/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/evaluate/predict.h"

#include <math.h>
#include <stdlib.h>

#include "core/learn/forecast.h"

/* What is known from one group's ended jobs. */
typedef struct {
	const lb_typical_t *typical;
	size_t count;
	union {
		struct {
			lb_recent_t recent;
			double last_sec[2];
		};
		lb_pace_t pace;
		lb_habit_t habit;
		lb_job_type_t last_type;
		size_t type_counts[LB_TYPE_NET + 1];
	};
} memory_t;

/* Jobs teach only those of their own group. */
typedef struct {
	uint64_t (*group)(const lb_case_t *job);
	void (*ended)(memory_t *memory, lb_case_t *job);
	void (*submitted)(const memory_t *memory, lb_case_t *job); /* or NULL */
} method_t;

typedef struct {
	uint64_t group;
	double sec;
	lb_case_t *job;
	bool is_end;
} event_t;

static uint64_t by_user(const lb_case_t *job)
{
	return job->run.user;
}

static uint64_t by_name(const lb_case_t *job)
{
	/* The odd factor keeps user a's job b apart from user b's job a. */
	return 3 * job->run.user + job->run.name;
}

static uint64_t by_node(const lb_case_t *job)
{
	return job->nodes;
}

static uint64_t together(const lb_case_t *job)
{
	(void) job;
	return 0;
}

static void note_time(memory_t *memory, lb_case_t *job)
{
	lb_recent_add(&memory->recent, &job->run, 1);
	if (job->run.outcome != LB_RUN_INTERRUPTED)
		memory->last_sec[memory->count++ % 2] = job->run.elapsed_sec;
}

static void predict_time(const memory_t *memory, lb_case_t *job)
{
	lb_ask_t ask = lb_ask_of(&job->run);
	double limit_sec = ask.limit_sec > 0 ? ask.limit_sec : NAN;
	double mean_sec = (memory->last_sec[0] + memory->last_sec[1]) /
			  (memory->count > 1 ? 2 : 1);
	double *sec = job->predicted_sec;

	sec[LB_TIME_BY_LBHOA] = lb_forecast_sec(&memory->recent, &ask, 0, 1);
	sec[LB_TIME_BY_LIMIT] = limit_sec;
	sec[LB_TIME_BY_LAST_TWO] =
		memory->count ? fmin(mean_sec, limit_sec) : NAN;
}

static void note_share(memory_t *memory, lb_case_t *job)
{
	lb_paces_note_share(
		&(lb_paces_t){.nodes = &memory->pace, .node_count = 1},
		&job->run);
	job->node_share = memory->pace.cpu_share;
}

static void note_usage(memory_t *memory, lb_case_t *job)
{
	lb_pace_t pace = {.speed = 1, .cpu_share = job->node_share};

	lb_habit_add(&memory->habit, &job->run,
		     &(lb_paces_t){.nodes = &pace, .node_count = 1});
	memory->count++;
}

static lb_job_type_t requested_type(const lb_past_t *run,
				    const lb_typical_t *typical)
{
	if (run->node_count > 1)
		return LB_TYPE_NET;
	if (run->memory_mb > typical->mb_per_cpu * fmax(run->cpus, 1))
		return LB_TYPE_MEM;
	return run->cpus > 1 ? LB_TYPE_PARALLEL : LB_TYPE_CPU;
}

static void infer_type(const memory_t *memory, lb_case_t *job)
{
	job->is_repeat = memory->count;
	job->predicted_type[LB_TYPE_BY_LBHOA] =
		lb_habit_type(&memory->habit, memory->typical);
	job->predicted_type[LB_TYPE_BY_REQUEST] =
		requested_type(&job->run, memory->typical);
}

static void count_type(memory_t *memory, lb_case_t *job)
{
	memory->type_counts[job->type] += job->type != LB_TYPE_NONE;
}

static void take_commonest_type(const memory_t *memory, lb_case_t *job)
{
	lb_job_type_t best = LB_TYPE_NONE;

	for (lb_job_type_t type = LB_TYPE_CPU; type <= LB_TYPE_NET; type++)
		if (memory->type_counts[type] > memory->type_counts[best])
			best = type;
	job->predicted_type[LB_TYPE_BY_COMMONEST] = best;
}

static void note_type(memory_t *memory, lb_case_t *job)
{
	if (job->type)
		memory->last_type = job->type;
}

static void take_last_type(const memory_t *memory, lb_case_t *job)
{
	job->predicted_type[LB_TYPE_BY_LAST] = memory->last_type;
}

/* Within one second the order is not known, so submissions come first. */
static int in_order(const void *first, const void *second)
{
	const event_t *a = first, *b = second;

	if (a->group != b->group)
		return a->group < b->group ? -1 : 1;
	if (a->sec != b->sec)
		return a->sec < b->sec ? -1 : 1;
	if (a->is_end != b->is_end)
		return a->is_end - b->is_end;
	return (a->job > b->job) - (a->job < b->job);
}

static void replay(const lb_vector_t *list, const method_t *method,
		   const lb_typical_t *typical, event_t *events)
{
	memory_t memory = {0};
	size_t count = 0;

	for (size_t j = 0; j < list->count; j++) {
		lb_case_t *job = (lb_case_t *) list->items + j;
		uint64_t group = method->group(job);

		events[count++] = (event_t){group, job->run.end_sec, job, true};
		if (method->submitted)
			events[count++] = (event_t){group, job->run.submit_sec,
						    job, false};
	}
	qsort(events, count, sizeof(*events), in_order);
	for (size_t e = 0; e < count; e++) {
		if (!e || events[e].group != events[e - 1].group)
			memory = (memory_t){.typical = typical};
		if (events[e].is_end)
			method->ended(&memory, events[e].job);
		else
			method->submitted(&memory, events[e].job);
	}
}

int lb_cases_predict(lb_cases_t *cases, const lb_typical_t *typical)
{
	static const method_t times = {by_user, note_time, predict_time};
	static const method_t types[] = {
		{by_node, note_share, NULL},
		{by_name, note_usage, infer_type},
		{together, count_type, take_commonest_type},
		{by_user, note_type, take_last_type},
	};
	const lb_case_t *jobs = cases->list.items;
	event_t *events = calloc(2 * cases->list.count + 1, sizeof(*events));
	bool has_types = false;

	if (!events)
		return -1;
	replay(&cases->list, &times, typical, events);
	for (size_t j = 0; j < cases->list.count; j++)
		has_types |= jobs[j].type != LB_TYPE_NONE;
	for (size_t m = 0; has_types && m < sizeof(types) / sizeof(*types); m++)
		replay(&cases->list, &types[m], typical, events);
	free(events);
	return 0;
}
