/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times re-planning an array, beside planning it anew. See doc/planning.md. */

#include <math.h>

#include "core/planner/planner.h"
#include "support.h"

#define ARRAY_ID 1
#define MAX_LANES 4
#define RACKS 4
#define RACK_RATE 0.25
#define MEAN_WORK_SEC 100.0
#define NOISE 0.2 /* of log(run time / hint) */
#define ROUNDS_PER_ARRAY 10
#define ENDS_PER_ROUND 4
#define SETTLING_REVIEWS 5
#define PEER_EVERY 10

static const char usage[] =
	"Usage: contribs/bench/replan [TASKS [NODES [ROUNDS]]]\n"
	"Prints the CPU microseconds that one re-plan takes, and by how much\n"
	"its plan is longer than one made from nothing. The defaults are 1000\n"
	"waiting tasks, 32 nodes and 200 rounds; in a round a node drains and\n"
	"returns, and 4 tasks end.\n";

typedef struct {
	const char *name;
	uint32_t row; /* tasks in a row of the grid of pairs; 0 for no pairs */
	double cost_sec;
} scene_t;

static const scene_t scenes[] = {
	{"none", 0, 0}, {"light", 32, 1}, {"heavy", 32, 15}};

typedef enum {
	ENDS_EARLY,
	ENDS_LATE,
	DRAINS,
	RETURNS,
	REVIEW,
	SETTLES,
	EVENT_COUNT
} event_t;

static const char *const event_names[] = {
	"task ends early", "task ends late", "node drains",
	"node returns",	   "review",	     "5th review of a greedy plan"};

typedef struct {
	double *usec, *peer_usec, *excess_percent;
	uint32_t count, peer_count;
} samples_t;

typedef struct {
	uint32_t waiting_count, node_count;
	lb_host_t *hosts;
	uint32_t *rack, *usable, *busy_lanes;
	double scale[RACKS * RACKS];
	lb_links_t links;
	uint32_t drained; /* or LB_NO_NODE */

	lb_array_t *array, *twin; /* the peer plans the twin */
	double *luck;		  /* run time over what the hints imply */
	double *end_sec;
	double now_sec, reviewed_sec;
	samples_t samples[EVENT_COUNT];
} world_t;

static void *_zeroed(size_t count, size_t size)
{
	return bench_allocated(calloc(count, size));
}

static double _log_normal(double sigma)
{
	double radius = sqrt(-2 * log(1 - drand48()));

	return exp(sigma * (radius * cos(2 * M_PI * drand48()) - sigma / 2));
}

static void _build_cluster(world_t *world)
{
	uint32_t count = world->node_count;

	world->hosts = _zeroed(count, sizeof(lb_host_t));
	world->rack = _zeroed(count, sizeof(uint32_t));
	world->usable = _zeroed(count, sizeof(uint32_t));
	world->busy_lanes = _zeroed(count, sizeof(uint32_t));
	for (uint32_t i = 0; i < count; i++) {
		world->hosts[i] =
			(lb_host_t){.speed = 1 + bench_below(8) / 4.0,
				    .capacity = {{1 + bench_below(MAX_LANES)}}};
		world->rack[i] = i * RACKS / count;
	}
	for (int i = 0; i < RACKS * RACKS; i++)
		world->scale[i] = i / RACKS == i % RACKS ? 1 : 1 / RACK_RATE;
	world->links = (lb_links_t){RACKS, world->rack, world->scale};
	world->drained = LB_NO_NODE;
}

/* With so many more tasks that waiting_count still wait at the end. */
static void _submit(world_t *world, const scene_t *scene)
{
	uint32_t count = world->waiting_count, row = scene->row;
	size_t pair_count = 0;
	uint32_t *indices;
	lb_pair_t *pairs;
	double *work;

	count += ROUNDS_PER_ARRAY * ENDS_PER_ROUND;
	for (uint32_t i = 0; i < world->node_count; i++) {
		count += world->hosts[i].capacity.amount[LB_CPUS];
		world->busy_lanes[i] = 0;
	}
	indices = _zeroed(count, sizeof(*indices));
	pairs = _zeroed(count, 2 * sizeof(*pairs));
	work = _zeroed(count, sizeof(*work));
	world->luck = _zeroed(count, sizeof(double));
	world->end_sec = _zeroed(count, sizeof(double));
	for (uint32_t k = 0; k < count; k++) {
		indices[k] = k;
		work[k] = MEAN_WORK_SEC * _log_normal(0.6);
		world->luck[k] = _log_normal(NOISE);
		if (row && k % row)
			pairs[pair_count++] =
				(lb_pair_t){k - 1, k, scene->cost_sec};
		if (row && k >= row)
			pairs[pair_count++] =
				(lb_pair_t){k - row, k, scene->cost_sec};
	}
	world->array = bench_allocated(
		lb_array_create(indices, count, work, pairs, pair_count));
	world->twin = bench_allocated(
		lb_array_create(indices, count, work, pairs, pair_count));
	if (lb_array_renumber(world->array, world->node_count) ||
	    lb_array_renumber(world->twin, world->node_count))
		errx(1, "out of memory");
	for (uint32_t k = 0; k < count; k++)
		world->array->tasks[k].state = LB_TASK_PENDING;
	world->now_sec = world->reviewed_sec = 0;
	free(indices);
	free(pairs);
	free(work);
}

static void _cancel(world_t *world)
{
	lb_array_free(world->array);
	lb_array_free(world->twin);
	free(world->luck);
	free(world->end_sec);
}

static lb_cluster_t *_hold_running(const world_t *world,
				   const lb_array_t *array,
				   const lb_estimates_t *estimates)
{
	lb_cluster_t *cluster = bench_allocated(
		lb_cluster_create(world->hosts, world->node_count));

	for (uint32_t k = 0; k < array->task_count; k++) {
		lb_holding_t holding = {.use = {{1}}, .owner = ARRAY_ID};

		if (array->tasks[k].state != LB_TASK_RUNNING)
			continue;
		holding.end_sec =
			lb_time_left_sec(array, estimates, k, world->now_sec);
		if (lb_cluster_hold(cluster, array->tasks[k].node, &holding))
			errx(1, "out of memory");
	}
	return cluster;
}

/* All that sched/lbhoa asks of the planner for one array in one round. */
static lb_dispatch_t *_plan(world_t *world, lb_array_t *array,
			    lb_algorithm_t algorithm, lb_occasion_t occasion)
{
	uint32_t pending = lb_array_count(array, LB_TASK_PENDING);
	lb_request_t request = {
		.id = ARRAY_ID,
		.demand = {.resources = {{1}}},
		.nodes = world->usable,
		.links = world->links,
		.max_wait_sec = INFINITY,
		.refused_sec = NAN,
		.now_sec = world->now_sec,
		.solve = {.algorithm = algorithm,
			  .now_sec = bench_cpu_sec,
			  .budget_sec = lb_plan_budget_sec(pending, occasion),
			  .memory_bytes = LB_PLAN_MEMORY_BYTES,
			  .seed = (uint64_t) lrand48()}};
	lb_estimates_t estimates;
	lb_dispatch_t *dispatch;
	lb_cluster_t *cluster;
	lb_error_t error;

	for (uint32_t i = 0; i < world->node_count; i++)
		if (i != world->drained)
			world->usable[request.node_count++] = i;
	if (lb_estimate(array, &world->links, world->now_sec, INFINITY,
			&estimates))
		errx(1, "out of memory");
	cluster = _hold_running(world, array, &estimates);
	dispatch = lb_plan_array(array, &estimates, cluster, &request, &error);
	if (!dispatch)
		errx(1, "%s", error.text);
	lb_cluster_free(cluster);
	lb_estimates_clear(&estimates);
	return dispatch;
}

static double _hinted_sec(const world_t *world, uint32_t k)
{
	const lb_task_t *task = &world->array->tasks[k];

	return task->work / task->speed +
	       lb_array_pair_sec(world->array, &world->links, k, task->node);
}

/* Starts what is due, and frees the plan. */
static void _follow(world_t *world, lb_dispatch_t *dispatch)
{
	for (uint32_t q = 0; q < dispatch->queue_count; q++) {
		lb_queue_t queue = dispatch->queues[q];
		const lb_host_t *host = &world->hosts[queue.node];
		uint32_t *busy = &world->busy_lanes[queue.node];

		for (; queue.first < queue.end &&
		       *busy < host->capacity.amount[LB_CPUS];
		     ++*busy) {
			uint32_t k = dispatch->order[queue.first++];

			lb_array_start(world->array, &world->array->tasks[k],
				       queue.node, host->speed, world->now_sec);
			world->end_sec[k] =
				world->now_sec + LB_SETUP_SEC +
				_hinted_sec(world, k) * world->luck[k];
		}
	}
	free(dispatch);
}

static void _forget_plan(lb_array_t *array)
{
	for (uint32_t k = 0; k < array->task_count; k++)
		array->tasks[k].planned_node = LB_NO_NODE;
}

static void _compare(world_t *world, samples_t *samples, double makespan_sec)
{
	lb_array_t *twin = world->twin;
	lb_dispatch_t *cold;
	double start_usec;

	memcpy(twin->tasks, world->array->tasks,
	       twin->task_count * sizeof(lb_task_t));
	_forget_plan(twin);
	start_usec = bench_cpu_usec();
	cold = _plan(world, twin, LB_ALGORITHM_LBHOA, LB_PLAN_FIRST);
	samples->peer_usec[samples->peer_count] = bench_cpu_usec() - start_usec;
	samples->excess_percent[samples->peer_count++] =
		100 * (makespan_sec / cold->makespan_sec - 1);
	free(cold);
}

static void _replan(world_t *world, event_t event)
{
	samples_t *samples = &world->samples[event];
	double start_usec = bench_cpu_usec();
	lb_dispatch_t *dispatch =
		_plan(world, world->array, LB_ALGORITHM_LBHOA,
		      event < REVIEW ? LB_PLAN_REPAIR : LB_PLAN_REVIEW);

	samples->usec[samples->count++] = bench_cpu_usec() - start_usec;
	if (event == SETTLES || !samples->peer_count ||
	    !bench_below(PEER_EVERY))
		_compare(world, samples, dispatch->makespan_sec);
	_follow(world, dispatch);
}

static void _end_next_task(world_t *world)
{
	lb_array_t *array = world->array;
	uint32_t next = array->task_count;

	for (uint32_t k = 0; k < array->task_count; k++)
		if (array->tasks[k].state == LB_TASK_RUNNING &&
		    (next == array->task_count ||
		     world->end_sec[k] < world->end_sec[next]))
			next = k;
	if (next == array->task_count)
		errx(1, "the plan has started no task");
	world->now_sec = world->end_sec[next];
	lb_array_end(&array->tasks[next], true, world->now_sec);
	world->busy_lanes[array->tasks[next].node]--;
	_replan(world, world->luck[next] < 1 ? ENDS_EARLY : ENDS_LATE);
	/* Reviews in the longer gaps between events are left out. */
	if (world->now_sec >= world->reviewed_sec + LB_REVIEW_EVERY_SEC) {
		world->reviewed_sec = world->now_sec;
		_replan(world, REVIEW);
	}
}

static void _run_round(world_t *world)
{
	world->drained = bench_below(world->node_count);
	_replan(world, DRAINS);
	for (int end = 0; end < ENDS_PER_ROUND / 2; end++)
		_end_next_task(world);
	world->drained = LB_NO_NODE;
	_replan(world, RETURNS);
	for (int end = 0; end < ENDS_PER_ROUND / 2; end++)
		_end_next_task(world);
}

/* A busy round leaves no time for a first plan: do reviews make up for it? */
static void _settle(world_t *world)
{
	_forget_plan(world->array);
	free(_plan(world, world->array, LB_ALGORITHM_GREEDY, LB_PLAN_REPAIR));
	for (int n = 1; n < SETTLING_REVIEWS; n++)
		free(_plan(world, world->array, LB_ALGORITHM_LBHOA,
			   LB_PLAN_REVIEW));
	_replan(world, SETTLES);
}

static void _print_row(const scene_t *scene, event_t event, samples_t *samples)
{
	size_t count = samples->count, peers = samples->peer_count;

	if (!count)
		return;
	printf("| %s | %s | %.0f | %.0f | %.0f | %+.2f%% | %+.2f%% |\n",
	       scene->name, event_names[event],
	       bench_percentile(samples->usec, count, 50),
	       bench_percentile(samples->usec, count, 99),
	       bench_percentile(samples->peer_usec, peers, 50),
	       bench_mean(samples->excess_percent, peers),
	       bench_percentile(samples->excess_percent, peers, 99));
}

static void _measure(world_t *world, const scene_t *scene, uint32_t rounds)
{
	size_t room = (size_t) rounds * ENDS_PER_ROUND;

	for (event_t e = 0; e < EVENT_COUNT; e++)
		world->samples[e] = (samples_t){
			.usec = _zeroed(room, sizeof(double)),
			.peer_usec = _zeroed(room, sizeof(double)),
			.excess_percent = _zeroed(room, sizeof(double))};
	for (uint32_t done = 0; done < rounds; done += ROUNDS_PER_ARRAY) {
		_submit(world, scene);
		_follow(world, _plan(world, world->array, LB_ALGORITHM_LBHOA,
				     LB_PLAN_FIRST));
		for (uint32_t r = 0; r < ROUNDS_PER_ARRAY && done + r < rounds;
		     r++)
			_run_round(world);
		_settle(world);
		_cancel(world);
	}
	for (event_t e = 0; e < EVENT_COUNT; e++) {
		_print_row(scene, e, &world->samples[e]);
		free(world->samples[e].usec);
		free(world->samples[e].peer_usec);
		free(world->samples[e].excess_percent);
	}
}

int main(int argc, char **argv)
{
	world_t world = {.waiting_count = 1000, .node_count = 32};
	uint32_t rounds = 200;

	bench_check_usage(argc, argv, 3, usage);
	if (argc > 1)
		world.waiting_count = bench_number(argv[1], LB_MAX_TASKS / 2);
	if (argc > 2)
		world.node_count = bench_number(argv[2], 10000);
	if (argc > 3)
		rounds = bench_number(argv[3], 100000);
	if (world.node_count == 1)
		errx(2, "one node cannot drain and run tasks too: give more");
	srand48(1);
	_build_cluster(&world);
	puts("| Pairs | Event | Median | 99% | Peer's median | Mean excess | "
	     "99% excess |\n|---|---|---|---|---|---|---|");
	for (size_t s = 0; s < sizeof(scenes) / sizeof(*scenes); s++)
		_measure(&world, &scenes[s], rounds);
	free(world.hosts);
	free(world.rack);
	free(world.usable);
	free(world.busy_lanes);
	return 0;
}
