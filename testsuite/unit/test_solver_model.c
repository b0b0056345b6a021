/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Seeded random problems, checked against trying every assignment. */

#include <math.h>
#include <stdlib.h>

#include "core/solver/search.h"
#include "suite.h"

#define CASES 1500
#define MAX_TASKS 8
#define MAX_NODES 4
#define MAX_SLOTS 3
#define MAX_GROUPS 3
#define MAX_TIES 12
#define MAX_ASSIGNMENTS 20000

typedef struct {
	lb_problem_t problem;
	lb_node_t nodes[MAX_NODES];
	double ready_sec[MAX_NODES][MAX_SLOTS], work_sec[MAX_TASKS];
	lb_pair_t pairs[MAX_TIES];
	lb_anchor_t anchors[MAX_TIES];
	uint32_t barred[MAX_TASKS]; /* a bit for each node */
	lb_node_span_t spans[MAX_TASKS][MAX_NODES];
	lb_allowed_t allowed[MAX_TASKS];
	uint32_t group[MAX_NODES];
	double scale[MAX_GROUPS * MAX_GROUPS];
	uint32_t lane_count, lane_node[MAX_NODES * MAX_SLOTS],
		lane_slot[MAX_NODES * MAX_SLOTS];
	double optimum_sec;
} case_t;

static unsigned short seed[3];
static int case_number;

#define EXPECT(condition)                                                      \
	do {                                                                   \
		if (!(condition))                                              \
			ck_abort_msg("case %d: %s", case_number, #condition);  \
	} while (0)

static uint32_t below(uint32_t count)
{
	return (uint32_t) (erand48(seed) * count);
}

/* Few distinct values make the ties that symmetry breaking relies on. */
static double amount(uint32_t style)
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

static bool at_most(double a, double b)
{
	return a <= b * (1 + 1e-10);
}

static bool same(double a, double b)
{
	return at_most(a, b) && at_most(b, a);
}

static double ready_sec(const case_t *c, uint32_t node, uint32_t slot)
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

static double makespan_sec(const case_t *c, const uint32_t *lane)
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

static double brute_force_sec(const case_t *c)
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

static void make_nodes(case_t *c)
{
	uint32_t speeds = below(5), readies = below(8),
		 slots = 1 + below(MAX_SLOTS);
	bool uniform = below(2);

	c->problem.node_count = 1 + below(MAX_NODES);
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

static void make_ties(case_t *c)
{
	uint32_t tasks = c->problem.task_count, style = below(5);
	double scale = below(2) ? 1 : 0.125;

	c->problem.pair_count = tasks > 1 && below(3) ? below(MAX_TIES) : 0;
	for (size_t i = 0; i < c->problem.pair_count; i++) {
		uint32_t a = below(tasks),
			 b = (a + 1 + below(tasks - 1)) % tasks;

		c->pairs[i] = (lb_pair_t){
			a, b, below(40) ? scale * amount(style) : 1e18};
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

static void make_case(case_t *c, int number)
{
	uint32_t style, tasks;

	case_number = number;
	seed[0] = 1;
	seed[1] = (unsigned short) number;
	seed[2] = (unsigned short) (number >> 16);
	*c = (case_t){.problem = {.nodes = c->nodes,
				  .work_sec = c->work_sec,
				  .pairs = c->pairs,
				  .anchors = c->anchors}};
	make_nodes(c);
	tasks = below(4) ? MAX_TASKS : 1 + below(MAX_TASKS);
	while (pow(c->lane_count, tasks) > MAX_ASSIGNMENTS)
		tasks--;
	c->problem.task_count = tasks;
	style = below(5);
	for (uint32_t t = 0; t < tasks; t++)
		c->work_sec[t] = amount(style);
	c->problem.setup_sec = below(3) ? 0 : amount(2);
	make_ties(c);
	if (!below(3))
		make_links(c);
	if (!below(3))
		make_allowed(c);
	c->optimum_sec = brute_force_sec(c);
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

static lb_plan_t *solve_and_check(const case_t *c,
				  const lb_solve_options_t *options,
				  uint32_t *lane)
{
	lb_plan_t *plan = lb_solve(&c->problem, options, NULL);
	uint32_t node[MAX_TASKS] = {0};

	EXPECT(plan && plan->task_count == c->problem.task_count);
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
	EXPECT(same(plan->makespan_sec, makespan_sec(c, lane)));
	EXPECT(at_most(plan->lower_bound_sec, c->optimum_sec));
	EXPECT(plan->lower_bound_sec <= plan->makespan_sec);
	EXPECT(!plan->optimal || same(plan->makespan_sec, c->optimum_sec));
	return plan;
}

/* No task without ties waits for a lane while a free one would end it sooner.
 */
static void check_no_needless_wait(const case_t *c, const lb_plan_t *plan,
				   const uint32_t *lane)
{
	bool used[MAX_NODES * MAX_SLOTS] = {false};

	if (c->problem.pair_count || c->problem.anchor_count ||
	    c->problem.allowed)
		return;
	for (uint32_t t = 0; t < plan->task_count; t++)
		used[lane[t]] = true;
	for (uint32_t l = 0; l < c->lane_count; l++)
		for (uint32_t t = 0; !used[l] && t < plan->task_count; t++)
			EXPECT(at_most(
				plan->tasks[t].end_sec,
				ready_sec(c, c->lane_node[l], c->lane_slot[l]) +
					c->problem.setup_sec +
					c->work_sec[t] /
						c->nodes[c->lane_node[l]]
							.speed));
}

START_TEST(test_any_budget_is_truthful_and_no_limit_proves)
{
	for (int i = 0; i < CASES; i++) {
		lb_solve_options_t options = {.seed = i};
		uint32_t lane[MAX_TASKS] = {0};
		lb_plan_t *plan;
		case_t c;

		make_case(&c, i);
		plan = solve_and_check(&c, &options, lane);
		EXPECT(plan->optimal);
		check_no_needless_wait(&c, plan, lane);
		lb_plan_free(plan);

		options.max_steps = 1U << below(10);
		options.memory_bytes = 1U << below(12);
		lb_plan_free(solve_and_check(&c, &options, lane));

		while (++options.algorithm < LB_ALGORITHM_COUNT)
			lb_plan_free(solve_and_check(&c, &options, lane));
	}
}
END_TEST

/* With one lane for each node, a warm start states a whole plan. */
START_TEST(test_never_worse_than_the_warm_start)
{
	for (int i = 0; i < CASES; i++) {
		uint32_t warm[MAX_TASKS] = {0}, lane[MAX_TASKS] = {0};
		lb_solve_options_t options = {0};
		lb_plan_t *plan;
		case_t c;

		make_case(&c, CASES + i);
		plan = solve_and_check(&c, &options, lane);
		for (uint32_t t = 0; t < plan->task_count; t++)
			warm[t] = plan->tasks[t].node;
		lb_plan_free(plan);

		options =
			(lb_solve_options_t){.max_steps = 1, .warm_node = warm};
		plan = solve_and_check(&c, &options, lane);
		if (c.lane_count == c.problem.node_count)
			EXPECT(same(plan->makespan_sec, c.optimum_sec));
		lb_plan_free(plan);

		for (uint32_t t = 0; t < c.problem.task_count; t++)
			warm[t] = below(2) ? LB_NO_NODE
					   : below(c.problem.node_count);
		lb_plan_free(solve_and_check(&c, &options, lane));
	}
}
END_TEST

/*
 * Local search solves problems this small, which would hide a fault in an exact
 * search. So each runs alone, told only of a plan worse than the optimum.
 */
static bool finds_optimum(const case_t *c, int (*stage)(lb_search_t *),
			  const lb_solve_options_t *options)
{
	lb_search_t search = {0};
	bool proven;

	lb_meter_init(&search.meter, options);
	EXPECT(!lb_search_init(&search, &c->problem, options));
	search.best_sec = c->optimum_sec * (below(2) ? 1.000001 : 3) + 1e-9;
	lb_meter_stage(&search.meter, 1, INFINITY);
	EXPECT(!stage(&search));
	proven = lb_search_proven(&search);
	EXPECT(at_most(search.bound_sec, c->optimum_sec));
	EXPECT(!proven || same(search.best_sec, c->optimum_sec));
	lb_search_free(&search);
	return proven;
}

static int bound_stage(lb_search_t *search)
{
	lb_raise_bound(search);
	return 0;
}

START_TEST(test_each_exact_method_alone)
{
	for (int i = 0; i < CASES; i++) {
		lb_solve_options_t options = {0};
		case_t c;

		make_case(&c, 2 * CASES + i);
		EXPECT(!finds_optimum(&c, bound_stage, &options));
		EXPECT(finds_optimum(&c, lb_best_first, &options));
		EXPECT(finds_optimum(&c, lb_cover, &options) ||
		       c.lane_count > c.problem.node_count ||
		       c.problem.links.group_count);

		options.memory_bytes = 1U << below(12);
		EXPECT(finds_optimum(&c, lb_best_first, &options));
		finds_optimum(&c, lb_cover, &options);

		options.max_steps = 1U << below(8);
		finds_optimum(&c, lb_best_first, &options);
		finds_optimum(&c, lb_cover, &options);
	}
}
END_TEST

/* Too large for brute force, but large enough for the cover to set prices. */
START_TEST(test_exact_methods_agree)
{
	for (case_number = 0; case_number < CASES / 25; case_number++) {
		lb_node_t nodes[4];
		double work_sec[13];
		lb_pair_t pairs[20];
		lb_solve_options_t options = {0};
		lb_search_t search = {0};
		case_t c = {.problem = {.nodes = nodes,
					.node_count = 4,
					.work_sec = work_sec,
					.task_count = 13,
					.pairs = pairs,
					.pair_count = 20}};
		double scale = below(4) / 4.0;

		for (uint32_t i = 0; i < 20; i++) {
			uint32_t a = below(13);

			nodes[i % 4] = (lb_node_t){1 + below(3) / 2.0, 1, NULL};
			work_sec[i % 13] = amount(4);
			pairs[i] = (lb_pair_t){a, (a + 1 + below(12)) % 13,
					       scale * amount(2)};
		}
		lb_meter_init(&search.meter, &options);
		EXPECT(!lb_search_init(&search, &c.problem, &options) &&
		       !lb_greedy(&search, NULL));
		lb_meter_stage(&search.meter, 1, INFINITY);
		EXPECT(!lb_best_first(&search));
		c.optimum_sec = search.best_sec;
		lb_search_free(&search);
		EXPECT(finds_optimum(&c, lb_cover, &options));
		options.max_steps = 1U << below(14);
		finds_optimum(&c, lb_cover, &options);
	}
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("brute force");

	tcase_add_test(cases, test_any_budget_is_truthful_and_no_limit_proves);
	tcase_add_test(cases, test_never_worse_than_the_warm_start);
	tcase_add_test(cases, test_each_exact_method_alone);
	tcase_add_test(cases, test_exact_methods_agree);
	return run_suite("solver model", cases);
}
