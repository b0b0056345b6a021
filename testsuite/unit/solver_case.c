/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "solver_case.h"

#include <math.h>
#include <stdlib.h>

#define FEW_TASKS 8
#define FEW_NODES 4
#define FEW_TIES 12
#define MAX_ASSIGNMENTS 20000

static unsigned short seed[3];
int case_number;

uint32_t below(uint32_t count)
{
	return (uint32_t) (erand48(seed) * count);
}

/* Few distinct values make the ties that symmetry breaking relies on. */
double amount(uint32_t style)
{
	switch (style) {
	case 0:
		return 2;
	case 1:
		return below(3);
	case 2:
		return below(20) / 10.0;
	case 3:
		return pow(10, 4 * erand48(seed) - 2);
	default:
		return 1 + 4 * erand48(seed);
	}
}

bool at_most(double a, double b)
{
	return a <= b * (1 + 1e-10);
}

bool same(double a, double b)
{
	return at_most(a, b) && at_most(b, a);
}

double ready_sec(const case_t *c, uint32_t node, uint32_t slot)
{
	return c->nodes[node].ready_sec ? c->ready_sec[node][slot] : 0;
}

static double scale(const case_t *c, uint32_t a, uint32_t b)
{
	uint32_t groups = c->problem.links.group_count;

	if (a == b || !groups)
		return a != b;
	return c->scale[c->group[a] * groups + c->group[b]];
}

static double duration_sec(const case_t *c, const uint32_t *node, uint32_t task)
{
	double sec = c->problem.setup_sec +
		     c->work_sec[task] / c->nodes[node[task]].speed;

	if (c->barred[task] >> node[task] & 1)
		return INFINITY;
	for (size_t i = 0; i < c->problem.pair_count; i++) {
		const lb_pair_t *pair = &c->pairs[i];

		if (pair->a == task || pair->b == task)
			sec += pair->cost_sec *
			       scale(c, node[pair->a], node[pair->b]);
	}
	for (size_t i = 0; i < c->problem.anchor_count; i++)
		if (c->anchors[i].task == task)
			sec += c->anchors[i].cost_sec *
			       scale(c, c->anchors[i].node, node[task]);
	return sec;
}

double makespan_sec(const case_t *c, const uint32_t *lane)
{
	double load_sec[MAX_NODES * MAX_SLOTS] = {0}, latest_sec = 0;
	uint32_t node[MAX_TASKS] = {0};

	for (uint32_t t = 0; t < c->problem.task_count; t++)
		node[t] = c->lane_node[lane[t]];
	for (uint32_t t = 0; t < c->problem.task_count; t++) {
		load_sec[lane[t]] += duration_sec(c, node, t);
		latest_sec = fmax(
			latest_sec,
			load_sec[lane[t]] +
				ready_sec(c, node[t], c->lane_slot[lane[t]]));
	}
	return latest_sec;
}

double brute_force_sec(const case_t *c)
{
	uint32_t lane[MAX_TASKS + 1] = {0};
	double best_sec = INFINITY;

	while (!lane[c->problem.task_count]) {
		best_sec = fmin(best_sec, makespan_sec(c, lane));
		for (uint32_t t = 0;
		     ++lane[t] == c->lane_count && t < c->problem.task_count;
		     t++)
			lane[t] = 0;
	}
	return best_sec;
}

static void make_nodes(case_t *c, uint32_t most)
{
	uint32_t speeds = below(5), readies = below(8),
		 slots = 1 + below(MAX_SLOTS);
	bool uniform = below(2);

	c->problem.node_count = 1 + below(most);
	for (uint32_t i = 0; i < c->problem.node_count; i++) {
		c->nodes[i] =
			(lb_node_t){0.5 + amount(speeds),
				    uniform ? slots : 1 + below(slots), NULL};
		if (readies < 5 && below(4))
			c->nodes[i].ready_sec = c->ready_sec[i];
		for (uint32_t s = 0; s < c->nodes[i].slots; s++) {
			c->ready_sec[i][s] = amount(readies);
			c->lane_node[c->lane_count] = i;
			c->lane_slot[c->lane_count++] = s;
		}
	}
}

static void make_ties(case_t *c, uint32_t most)
{
	uint32_t tasks = c->problem.task_count, style = below(5);
	double scale = below(2) ? 1 : 0.125;

	c->problem.pair_count = tasks > 1 && below(3) ? below(most) : 0;
	for (size_t i = 0; i < c->problem.pair_count; i++) {
		uint32_t a = below(tasks),
			 b = (a + 1 + below(tasks - 1)) % tasks;

		c->pairs[i] = (lb_pair_t){a, b,
					  below(40) || i >= FEW_TIES
						  ? scale * amount(style)
						  : 1e18};
	}
	c->problem.anchor_count = below(3) ? 0 : below(5);
	for (size_t i = 0; i < c->problem.anchor_count; i++) {
		c->anchors[i].task = below(tasks);
		c->anchors[i].node = below(c->problem.node_count);
		c->anchors[i].cost_sec = amount(style);
	}
}

static void make_links(case_t *c)
{
	uint32_t groups = 1 + below(MAX_GROUPS), style = below(5);

	for (uint32_t i = 0; i < c->problem.node_count; i++)
		c->group[i] = below(groups);
	for (uint32_t g = 0; g < groups; g++)
		for (uint32_t h = 0; h <= g; h++)
			c->scale[g * groups + h] = c->scale[h * groups + g] =
				0.25 + amount(style);
	c->problem.links = (lb_links_t){groups, c->group, c->scale};
}

/* Tasks often share what they are barred from, as those of one array do. */
static void make_allowed(case_t *c)
{
	uint32_t nodes = c->problem.node_count, barred = 0;

	for (uint32_t t = 0; t < c->problem.task_count; t++) {
		lb_node_span_t *spans = c->spans[t];
		uint32_t count = 0;

		if (below(2))
			barred = below(3) ? below((1U << nodes) - 1) : 0;
		for (uint32_t i = 0; barred && i < nodes; i++) {
			if (barred >> i & 1)
				continue;
			if (!count || spans[count - 1].last + 1 < i)
				spans[count++].first = i;
			spans[count - 1].last = i;
		}
		c->barred[t] = barred;
		c->allowed[t] = (lb_allowed_t){spans, count};
	}
	c->problem.allowed = c->allowed;
}

static void start_case(case_t *c, int number, uint32_t most_nodes)
{
	case_number = number;
	seed[0] = 1;
	seed[1] = (unsigned short) number;
	seed[2] = (unsigned short) (number >> 16);
	*c = (case_t){.problem = {.nodes = c->nodes,
				  .work_sec = c->work_sec,
				  .pairs = c->pairs,
				  .anchors = c->anchors},
		      .optimum_sec = INFINITY};
	make_nodes(c, most_nodes);
}

static void make_tasks(case_t *c, uint32_t count, uint32_t most_ties)
{
	uint32_t style = below(5);

	c->problem.task_count = count;
	for (uint32_t t = 0; t < count; t++)
		c->work_sec[t] = amount(style);
	c->problem.setup_sec = below(3) ? 0 : amount(2);
	make_ties(c, most_ties);
	if (!below(3))
		make_links(c);
	if (!below(3))
		make_allowed(c);
}

void make_case(case_t *c, int number)
{
	uint32_t tasks;

	start_case(c, number, FEW_NODES);
	tasks = below(4) ? FEW_TASKS : 1 + below(FEW_TASKS);
	while (pow(c->lane_count, tasks) > MAX_ASSIGNMENTS)
		tasks--;
	make_tasks(c, tasks, FEW_TIES);
	c->optimum_sec = brute_force_sec(c);
}

void make_large_case(case_t *c, int number)
{
	start_case(c, number, MAX_NODES);
	make_tasks(c, MAX_TASKS - below(MAX_TASKS * 3 / 4), MAX_TIES);
}

/* The task starts when the longer ones on its lane have ended. */
static void check_task(const case_t *c, const lb_plan_t *plan,
		       const uint32_t *node, uint32_t task)
{
	const lb_placement_t *at = &plan->tasks[task];
	double sec = duration_sec(c, node, task);
	bool follows = at->start_sec == ready_sec(c, at->node, at->lane);

	EXPECT(same(at->end_sec, at->start_sec + sec));
	for (uint32_t t = 0; t < plan->task_count; t++) {
		const lb_placement_t *other = &plan->tasks[t];

		if (t == task || other->node != at->node ||
		    other->lane != at->lane)
			continue;
		follows |= other->end_sec == at->start_sec;
		EXPECT(other->end_sec <= at->start_sec ||
		       at->end_sec <= other->start_sec);
		if (other->start_sec < at->start_sec)
			EXPECT(at_most(sec, duration_sec(c, node, t)));
	}
	EXPECT(follows);
}

lb_plan_t *solve_and_check(const case_t *c, const lb_solve_options_t *options,
			   uint32_t *lane)
{
	lb_error_t err = {""};
	lb_plan_t *plan = lb_solve(&c->problem, options, &err);
	uint32_t node[MAX_TASKS] = {0};

	ck_assert_msg(plan, "case %d: %s", case_number, err.text);
	EXPECT(plan->task_count == c->problem.task_count);
	for (uint32_t t = 0; t < plan->task_count; t++) {
		node[t] = plan->tasks[t].node;
		EXPECT(node[t] < c->problem.node_count);
		EXPECT(!(c->barred[t] >> node[t] & 1));
		EXPECT(plan->tasks[t].lane < c->nodes[node[t]].slots);
		lane[t] = plan->tasks[t].lane;
		for (uint32_t i = 0; i < node[t]; i++)
			lane[t] += c->nodes[i].slots;
	}
	for (uint32_t t = 0; t < plan->task_count; t++)
		check_task(c, plan, node, t);
	EXPECT(isfinite(plan->makespan_sec));
	EXPECT(same(plan->makespan_sec, makespan_sec(c, lane)));
	EXPECT(at_most(plan->lower_bound_sec, c->optimum_sec));
	EXPECT(plan->lower_bound_sec <= plan->makespan_sec);
	EXPECT(!plan->optimal || at_most(plan->makespan_sec, c->optimum_sec));
	return plan;
}
