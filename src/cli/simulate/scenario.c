/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Simulated runs as the results that the report is made from. */

#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/simulate/simulate.h"

/* Jobs are named only where they are shown one by one. */
#define MAX_NAMED_TASKS 10000

/* After a failed allocation it is all in vain, and err says so. */
typedef struct {
	lb_simulation_t *s;
	lb_scenario_t *scenario;
	lb_error_t *err;
	bool failed;
} builder_t;

typedef struct {
	const char *name;
	uint32_t position;
} user_t;

static const char *const type_names[] = {[LB_TYPE_NONE] = "",
					 [LB_TYPE_CPU] = "cpu",
					 [LB_TYPE_PARALLEL] = "parallel",
					 [LB_TYPE_MEM] = "mem",
					 [LB_TYPE_NET] = "net"};

static void *grow(builder_t *b, lb_vector_t *vector, size_t count, size_t bytes)
{
	void *items = lb_vector_grow(vector, count, bytes, b->err);

	b->failed |= !items;
	return items;
}

__attribute__((format(printf, 2, 3))) static char *text(builder_t *b,
							const char *format, ...)
{
	va_list args;
	char *made;

	va_start(args, format);
	if (vasprintf(&made, format, args) < 0) {
		made = NULL;
		b->failed = lb_fail(b->err, "out of memory");
	}
	va_end(args);
	return made;
}

static void add_text(builder_t *b, lb_vector_t *texts, char *owned)
{
	char **slot = grow(b, texts, 1, sizeof(*slot));

	if (slot)
		*slot = owned;
	else
		free(owned);
}

static void describe_nodes(builder_t *b)
{
	const lb_fleet_t *fleet = &b->s->fleet;
	lb_result_node_t *nodes =
		grow(b, &b->scenario->nodes, fleet->count, sizeof(*nodes));

	for (uint32_t i = 0; nodes && i < fleet->count; i++)
		nodes[i] = (lb_result_node_t){
			text(b, "%s", fleet->nodes[i].name),
			text(b, "speed %g", fleet->nodes[i].speed),
			fleet->nodes[i].cpus};
}

static void describe_policies(builder_t *b)
{
	const lb_simulate_options_t *o = &b->s->options;
	lb_setup_t *setups =
		grow(b, &b->scenario->setups, o->policy_count, sizeof(*setups));

	for (uint32_t p = 0; setups && p < o->policy_count; p++) {
		const lb_sim_policy_t *policy = o->policies[p];

		setups[p].name = text(b, "%s", policy->name);
		setups[p].description = text(b, "%s", policy->description);
		if (!p)
			setups[p].role = LB_ROLE_BASELINE;
		else if (policy->method == LB_SIM_WEIGHTS)
			setups[p].role = LB_ROLE_RIVAL;
		else if (policy->method == LB_SIM_PLANNED)
			setups[p].role = LB_ROLE_SUBJECT;
	}
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const user_t *) a)->name, ((const user_t *) b)->name);
}

static void list_users(builder_t *b)
{
	const lb_workload_t *workload = &b->s->workload;
	lb_vector_t *names = &b->scenario->users;
	/* The pages of those that are not needed are never touched. */
	user_t *users = calloc(workload->jobs.count + 1, sizeof(*users));
	void *tree = NULL;

	b->s->user_of = calloc(workload->jobs.count, sizeof(uint32_t));
	if (!users || !b->s->user_of) {
		b->failed = lb_fail(b->err, "out of memory");
		free(users);
		return;
	}
	for (size_t j = 0; !b->failed && j < workload->jobs.count; j++) {
		user_t *next = &users[names->count], **known;

		*next = (user_t){lb_workload_job(workload, j)->user,
				 names->count};
		if (!(known = tsearch(next, &tree, by_name))) {
			b->failed = lb_fail(b->err, "out of memory");
			break;
		}
		b->s->user_of[j] = (*known)->position;
		if (*known == next)
			add_text(b, names, text(b, "%s", next->name));
	}
	while (tree)
		tdelete(*(user_t **) tree, &tree, by_name);
	free(users);
}

/* Only the types that some job has are listed. */
static uint32_t type_position(builder_t *b, lb_job_type_t type)
{
	lb_vector_t *types = &b->scenario->types;

	for (uint32_t t = 0; t < types->count; t++)
		if (!strcmp(lb_scenario_type(b->scenario, t), type_names[type]))
			return t;
	add_text(b, types, text(b, "%s", type_names[type]));
	return types->count - 1;
}

static void add_notes(builder_t *b)
{
	const lb_workload_t *workload = &b->s->workload;
	lb_vector_t *notes = &b->s->results->notes;

	add_text(b, notes,
		 text(b,
		      "These runs are simulated: one queue, first come first "
		      "served with backfill, and no partitions, priorities "
		      "or GPUs. Compare the policies with each other, not "
		      "with the waits that really happened."));
	for (uint32_t r = 0; r < workload->skip_reason_count; r++)
		add_text(b, notes,
			 text(b, "Skipped: %" PRIu64 " %s.",
			      workload->skipped[r].count,
			      workload->skipped[r].reason));
}

int lb_simulation_describe(lb_simulation_t *s, lb_error_t *err)
{
	const char *name = basename(lb_cli_input_name(s->options.path));
	const lb_workload_t *workload = &s->workload;
	builder_t b = {.s = s, .err = err};
	bool at_once =
		lb_workload_job(workload, 0)->submit_sec ==
		lb_workload_job(workload, workload->jobs.count - 1)->submit_sec;

	if (!(s->results = calloc(1, sizeof(*s->results))) ||
	    !(b.scenario =
		      grow(&b, &s->results->scenarios, 1, sizeof(*b.scenario))))
		return lb_fail(err, "out of memory");
	s->results->title = text(&b, "%s, simulated", name);
	b.scenario->name = text(&b, "%s", name);
	b.scenario->description = text(&b, "On %u node%s.", s->fleet.count,
				       s->fleet.count == 1 ? "" : "s");
	b.scenario->goal = at_once ? LB_MAKESPAN : LB_MEAN_RESPONSE;
	b.scenario->same_jobs = true;
	add_notes(&b);
	describe_nodes(&b);
	describe_policies(&b);
	list_users(&b);
	return b.failed ? -1 : 0;
}

char *lb_simulation_task_name(const lb_workload_t *workload,
			      const lb_workload_job_t *job, uint32_t position)
{
	char id[24], index[16] = "", *name;

	snprintf(id, sizeof(id), "%" PRIu64, job->id);
	if (job->is_array)
		snprintf(index, sizeof(index), "_%u",
			 lb_workload_task(workload, job->first_task + position)
				 ->index);
	return asprintf(&name, "%s%s", job->name ? job->name : id, index) < 0
		       ? NULL
		       : name;
}

static void add_task(builder_t *b, lb_run_t *run, const lb_sim_result_t *result,
		     uint32_t j, uint32_t position)
{
	const lb_workload_t *workload = &b->s->workload;
	const lb_workload_job_t *job = lb_workload_job(workload, j);
	uint32_t t = job->first_task + position;
	const lb_sim_task_t *task = &result->tasks[t];
	const lb_sim_part_t *parts =
		LB_ITEMS(lb_sim_part_t, result->parts) + task->first_part;
	size_t first_node = run->job_nodes.count;
	uint32_t *nodes =
		grow(b, &run->job_nodes, task->part_count, sizeof(*nodes));
	uint32_t *cpus =
		grow(b, &run->job_cpus, task->part_count, sizeof(*cpus));
	lb_result_job_t *added = grow(b, &run->jobs, 1, sizeof(*added));

	if (!nodes || !cpus || !added)
		return;
	*added = (lb_result_job_t){
		.submit_sec = job->submit_sec,
		.start_sec = task->start_sec,
		.end_sec = task->end_sec,
		.work_sec = (float) lb_workload_task(workload, t)->work_sec,
		.first_node = first_node,
		.node_count = task->part_count,
		.type = type_position(b, job->type),
		.user = b->s->user_of[j]};
	if (workload->tasks.count <= MAX_NAMED_TASKS)
		added->name = lb_simulation_task_name(workload, job, position);
	for (uint32_t p = 0; p < task->part_count; p++) {
		nodes[p] = parts[p].node;
		cpus[p] = parts[p].cpus;
	}
}

static void add_owners(builder_t *b, lb_run_t *run)
{
	const lb_vector_t *all = &b->s->workload.episodes;
	double end_sec = lb_run_end_sec(run);

	for (size_t e = 0; e < all->count; e++) {
		const lb_episode_t *episode = LB_ITEMS(lb_episode_t, *all) + e;
		lb_outside_load_t *load;

		if (episode->from_sec < end_sec &&
		    (load = grow(b, &run->outside_load, 1, sizeof(*load))))
			*load = (lb_outside_load_t){
				episode->node, episode->from_sec,
				fmin(episode->to_sec, end_sec)};
	}
}

int lb_simulation_add_run(lb_simulation_t *s, const lb_sim_result_t *result,
			  lb_error_t *err)
{
	builder_t b = {s, s->results->scenarios.items, err, false};
	lb_run_t *run = grow(&b, &b.scenario->runs, 1, sizeof(*run));

	if (!run)
		return -1;
	run->setup = b.scenario->runs.count - 1;
	run->repeat = 1;
	for (uint32_t j = 0; j < s->workload.jobs.count; j++) {
		const lb_workload_job_t *job = lb_workload_job(&s->workload, j);

		for (uint32_t t = 0;
		     t < job->task_count && !job->skipped && !b.failed; t++)
			add_task(&b, run, result, j, t);
	}
	if (s->options.page_path)
		add_owners(&b, run);
	return b.failed ? -1 : 0;
}
