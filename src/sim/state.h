/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One simulation under way, and what its parts do. Private to sim/. */

#ifndef LBHOA_SIM_STATE_H
#define LBHOA_SIM_STATE_H

#include <math.h>
#include <stdlib.h>

#include "core/policy/table.h"
#include "sim/sim.h"
#include "sim/timers.h"

#define SIM_NONE UINT32_MAX
/* The solver gets steps in place of time, so that runs repeat. */
#define SIM_STEPS_PER_SEC 2e7

/* Each run has a timer, each node one for samples and one for its calendar. */
typedef enum {
	SIM_OWNERS,
	SIM_SUBMIT,
	SIM_WAKE,
	SIM_POLL,
	SIM_PASS,
	SIM_BACKFILL,
	SIM_ALARM_COUNT
} sim_alarm_t;

typedef enum {
	SIM_LAUNCHING,
	SIM_FETCHING,
	SIM_COMPUTING,
	SIM_TALKING
} sim_phase_t;

typedef struct {
	uint32_t job, task; /* SIM_NONE for a CPU that is not ready yet */
	uint32_t first_part, part_count;
	double start_sec, limit_end_sec;
	double mb_each, mb_per_cpu; /* see sim_shape_t */
	sim_phase_t phase;
	double left, pace, since_sec; /* in the phase's unit */
	double pair_sec;
} sim_run_t;

/* The truth about a node. Policies see it through the knowledge. */
typedef struct {
	lb_vector_t runs; /* uint32_t */
	double threads, uses_mb;
	uint32_t fetching, episodes;
	double episode_busy, calendar_busy;
	double cpu_pace, net_pace;
} sim_node_t;

typedef struct {
	double mb;
	uint32_t cpus;
} sim_free_t;

typedef struct sim_array sim_array_t;

typedef struct {
	uint32_t waiting, running; /* tasks */
	uint32_t first_waiting;	   /* none before it waits */
	uint32_t blockers;	   /* jobs to end, and its own submission */
	double eligible_sec, held_since_sec;
	sim_array_t *array; /* while it is planned */
} sim_job_t;

/* What a task asks for. On a node it holds mb_each + CPUs x mb_per_cpu. */
typedef struct {
	uint32_t cpus;
	uint32_t nodes; /* 0 if it may spread over any number */
	uint32_t cpus_each;
	double mb_each, mb_per_cpu;
} sim_shape_t;

/* A node with room for a task. Lists of them ascend by weight, then node. */
typedef struct {
	uint32_t node, cpus, weight;
} sim_option_t;

typedef struct {
	double end_sec;
	uint32_t run;
} sim_limit_t;

/* Why a node is not on offer. */
enum {
	SIM_RESERVED = 1, /* by backfill */
	SIM_WANTED = 2	  /* by the plan of an array that is ahead */
};

typedef enum {
	SIM_PLACED, /* on sim->chosen */
	SIM_NO_ROOM,
	SIM_HELD,  /* by load, until sim->held_until_sec, from sim->chosen */
	SIM_PASSED /* it waits without holding up the queue */
} sim_verdict_t;

typedef struct {
	const lb_workload_t *workload;
	const lb_fleet_t *fleet;
	const lb_sim_policy_t *policy;
	lb_policy_t rules;
	lb_sim_result_t *result;
	lb_error_t *err;
	bool failed;

	double now_sec;
	lb_timers_t timers;
	uint64_t random;
	uint64_t ended, total; /* tasks */

	sim_job_t *jobs;
	sim_node_t *nodes;
	sim_free_t *free;
	uint64_t free_cpus;
	sim_run_t *runs;
	uint32_t run_room, *idle_runs, idle_count;
	sim_limit_t *limits; /* of the runs, latest first */
	uint32_t limit_count;

	sim_option_t *order; /* all nodes, as stock takes them */
	sim_option_t *options;
	struct sim_stretch *stretches;
	uint8_t *barred, bars; /* a node is on offer unless these overlap */
	lb_sim_part_t *chosen;
	uint32_t chosen_count;
	double held_until_sec;

	struct sim_owners *owners;
	struct sim_queue *queue;
	struct sim_knowledge *knowledge; /* or NULL, as are the rest */
	lb_table_t *table;
	lb_candidate_t *shown;
	struct sim_pairs *pairs;
	struct sim_plans *plans;
	struct sim_local *local;
} sim_t;

static inline const lb_workload_job_t *sim_job(const sim_t *sim, uint32_t job)
{
	return lb_workload_job(sim->workload, job);
}

static inline double sim_setting(const sim_t *sim, lb_setting_t setting)
{
	return lb_setting(&sim->workload->settings, setting);
}

/* The time as calendars count it. */
static inline double sim_wall_sec(const sim_t *sim)
{
	return sim->workload->origin_sec + sim->now_sec;
}

static inline uint32_t sim_sample_timer(const sim_t *sim, uint32_t node)
{
	return sim->run_room + sim->fleet->count + node;
}

static inline uint32_t sim_calendar_timer(const sim_t *sim, uint32_t node)
{
	return sim->run_room + node;
}

static inline uint32_t sim_alarm_timer(const sim_t *sim, sim_alarm_t alarm)
{
	return sim->run_room + 2 * sim->fleet->count + alarm;
}

/* The alarm goes off then at the latest. */
static inline void sim_alarm(sim_t *sim, sim_alarm_t alarm, double at_sec)
{
	lb_timers_hasten(&sim->timers, sim_alarm_timer(sim, alarm),
			 fmax(at_sec, sim->now_sec));
}

static inline lb_sim_part_t *sim_parts(const sim_t *sim, const sim_run_t *run)
{
	return (lb_sim_part_t *) sim->result->parts.items + run->first_part;
}

static inline double sim_part_mb(const sim_run_t *run, lb_sim_part_t part)
{
	return run->mb_each + run->mb_per_cpu * part.cpus;
}

static inline bool sim_waits(const sim_t *sim, uint32_t task)
{
	return !sim->result->tasks[task].part_count;
}

static inline double sim_busy(const sim_node_t *node)
{
	return fmin(fmax(node->episode_busy, node->calendar_busy), 1);
}

/* sim.c. A failed allocation gives NULL, and ends the simulation. */
void *sim_alloc(sim_t *sim, size_t count, size_t bytes);
void *sim_grow(sim_t *sim, lb_vector_t *vector, size_t count, size_t bytes);
/* The first multiple of interval_sec, which may be 0, from at_sec on. */
double sim_tick_sec(double at_sec, double interval_sec);
void sim_start_task(sim_t *sim, uint32_t job, uint32_t task);

/* machine.c: runs make progress on their nodes. */
void sim_machine_open(sim_t *sim);
void sim_machine_close(sim_t *sim);
uint32_t sim_run_begin(sim_t *sim, uint32_t job, uint32_t task);
/* Its timer went off. Returns whether it is over. */
bool sim_run_advance(sim_t *sim, uint32_t run);
void sim_run_release(sim_t *sim, uint32_t run);
void sim_run_add_talk(sim_t *sim, uint32_t run, double sec);
void sim_node_changed(sim_t *sim, uint32_t node);

/* pairs.c */
void sim_pairs_open(sim_t *sim);
void sim_pairs_close(sim_t *sim);
void sim_pairs_meet(sim_t *sim, uint32_t run);

/* owners.c: load from outside Slurm. */
void sim_owners_open(sim_t *sim);
void sim_owners_close(sim_t *sim);
void sim_owners_change(sim_t *sim);
void sim_calendar_change(sim_t *sim, uint32_t node);

/* fit.c: how cons_tres chooses. */
void sim_fit_open(sim_t *sim);
void sim_fit_close(sim_t *sim);
sim_shape_t sim_shape(const lb_workload_job_t *job);
/* Lists the nodes on offer with that much free; query, or NULL, caps them. */
uint32_t sim_list_options(sim_t *sim, const sim_shape_t *shape,
			  const sim_free_t *free, const lb_query_t *query);
/* Adds the node to the first count options if it can. Returns their number. */
uint32_t sim_add_option(sim_t *sim, const sim_shape_t *shape,
			const lb_query_t *query, sim_option_t option,
			uint32_t count);
/* Among the first count options. Returns whether it set sim->chosen. */
bool sim_choose(sim_t *sim, const sim_shape_t *shape, uint32_t count);

/* The CPUs that a task could have of those. */
static inline uint32_t sim_usable(const sim_shape_t *shape, sim_free_t free)
{
	if (free.cpus < shape->cpus_each || free.mb < shape->mb_each)
		return 0;
	return free.mb < free.cpus * shape->mb_per_cpu
		       ? (uint32_t) (free.mb / shape->mb_per_cpu)
		       : free.cpus;
}

/* A task fits when its nodes' units add up to sim_units_needed(). */
static inline uint32_t sim_units(const sim_shape_t *shape, uint32_t usable)
{
	return shape->nodes ? usable > 0 : usable;
}

static inline uint32_t sim_units_needed(const sim_shape_t *shape)
{
	return shape->nodes ? shape->nodes : shape->cpus;
}

/* queue.c: first come, first served, with backfill. */
void sim_queue_open(sim_t *sim);
void sim_queue_close(sim_t *sim);
void sim_queue_add(sim_t *sim, uint32_t job);
void sim_ask_for_pass(sim_t *sim);
void sim_pass(sim_t *sim, bool backfill);

/* knowledge.c: what select/adaptive knows of the nodes. */
void sim_knowledge_open(sim_t *sim);
void sim_knowledge_close(sim_t *sim);
void sim_charge(sim_t *sim, uint32_t run);
void sim_discharge(sim_t *sim, uint32_t run);
void sim_ask_for_sample(sim_t *sim, uint32_t node);
void sim_sample(sim_t *sim, uint32_t node);
/* Returns when, on the wall clock, it is due again. */
double sim_look_ahead(sim_t *sim, uint32_t node);
bool sim_speeds_differ(const sim_t *sim);
bool sim_any_outlook(const sim_t *sim);
double sim_capped_since_sec(const sim_t *sim, uint32_t node);
int32_t sim_utc_offset(int64_t time_sec);

/* place.c: select/adaptive's decisions. */
lb_query_t sim_query(sim_t *sim, uint32_t job);
sim_verdict_t sim_place(sim_t *sim, uint32_t job, bool fastest_first,
			bool no_delay);

/* plans.c, gate.c: sched/lbhoa's plans, and the gate that enforces them. */
void sim_plans_open(sim_t *sim);
void sim_plans_close(sim_t *sim);
void sim_plans_add(sim_t *sim, uint32_t job);
void sim_plans_end_pass(sim_t *sim);
bool sim_plans_any(const sim_t *sim);
/* May set *task to another one that waits. */
sim_verdict_t sim_gate(sim_t *sim, uint32_t job, uint32_t *task);
void sim_plans_note_start(sim_t *sim, const sim_run_t *run);
void sim_plans_note_end(sim_t *sim, const sim_run_t *run, bool completed);

/* local.c: a queue at each node. */
void sim_local_open(sim_t *sim);
void sim_local_close(sim_t *sim);
/* Returns false for a job that needs several nodes. */
bool sim_local_add(sim_t *sim, uint32_t job);
void sim_local_note_end(sim_t *sim, const sim_run_t *run);
bool sim_could_hold(const sim_t *sim, uint32_t node,
		    const lb_workload_job_t *job);
void sim_local_pass(sim_t *sim);
void sim_local_poll(sim_t *sim);

/* What has been sent to a node and has not ended. */
typedef struct {
	uint64_t cpus;
	double cpu_work_sec;
} sim_backlog_t;

/* batch.c: LTGA. Sets each task's node. */
void sim_solve_batch(sim_t *sim, uint32_t job, const double *work_sec,
		     const sim_backlog_t *backlogs, uint32_t *node_of);

#endif
