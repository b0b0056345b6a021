/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What happened to the same jobs under several set-ups, measured or simulated.
 * Times are seconds from the start of a run. Items name each other by position.
 */

#ifndef LBHOA_REPORT_RESULTS_H
#define LBHOA_REPORT_RESULTS_H

#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"
#include "formats/vector.h"

#define LB_RESULTS_VERSION 1

#define LB_MAX_SCENARIOS 100
#define LB_MAX_SETUPS 32
#define LB_MAX_REPEATS 100
#define LB_MAX_JOB_TYPES 32
#define LB_MAX_RESULT_NODES 100000
#define LB_MAX_NODE_CPUS 100000
#define LB_MAX_RESULT_SEC 1e10

/* A vector's items as an array. */
#define LB_ITEMS(type, vector) ((type *) (vector).items)

typedef enum {
	LB_MAKESPAN,
	LB_MEAN_RESPONSE,
	LB_GOAL_COUNT
} lb_goal_t;

typedef enum {
	LB_ROLE_NONE,
	LB_ROLE_BASELINE,
	LB_ROLE_RIVAL,
	LB_ROLE_SUBJECT, /* the one on trial */
	LB_ROLE_COUNT
} lb_role_t;

/* As a results file spells them. The first role is "". */
extern const char *const lb_goal_names[LB_GOAL_COUNT];
extern const char *const lb_role_names[LB_ROLE_COUNT];

typedef struct {
	char *name, *description;
	uint32_t cpus;
} lb_result_node_t;

typedef struct {
	char *name, *description;
	lb_role_t role;
} lb_setup_t;

/* The set-up should be at least gain, a share, below the other. */
typedef struct {
	uint32_t setup, against;
	double gain;
} lb_target_t;

/* It holds cpus on each of its nodes, unless its run has job_cpus. */
typedef struct {
	char *name; /* may be NULL */
	double submit_sec, start_sec, end_sec;
	size_t first_node; /* in the run's job_nodes */
	uint32_t node_count, cpus, type;
	/* Only with same_jobs. Its work is its run time at speed 1. */
	uint32_t user;
	float work_sec;
} lb_result_job_t;

typedef struct {
	uint32_t node;
	double start_sec, end_sec;
} lb_outside_load_t;

/* It has at least one job. */
typedef struct {
	uint32_t setup, repeat;	  /* repeats count from 1 */
	lb_vector_t jobs;	  /* lb_result_job_t */
	lb_vector_t job_nodes;	  /* uint32_t */
	lb_vector_t job_cpus;	  /* uint32_t, beside job_nodes; or empty */
	lb_vector_t outside_load; /* lb_outside_load_t */
	/* NULL, or the share of each node's CPU that was used, or NAN. */
	double *cpu_used;
} lb_run_t;

/* It has at least one node and one set-up. */
typedef struct {
	char *name, *description;
	lb_goal_t goal;
	double ideal_sec;    /* 0 if not known */
	lb_vector_t nodes;   /* lb_result_node_t */
	lb_vector_t setups;  /* lb_setup_t */
	lb_vector_t targets; /* lb_target_t */
	lb_vector_t types;   /* char *, which is "" for jobs without one */
	lb_vector_t runs;    /* lb_run_t, at most one for a set-up and repeat */
	/* Each set-up has one run, and all list the same jobs in one order. */
	bool same_jobs;
	lb_vector_t users; /* char *, with same_jobs; "" for jobs without one */
} lb_scenario_t;

/* Owns all that it points to. Text may be empty. */
typedef struct {
	char *title;
	lb_vector_t notes;     /* char * */
	lb_vector_t scenarios; /* lb_scenario_t */
} lb_results_t;

/* Read a results file. Returns NULL with err set. */
lb_results_t *lb_results_parse(const char *text, lb_error_t *err);
void lb_results_free(lb_results_t *results);

/* NULL if there is none. */
const lb_run_t *lb_scenario_run(const lb_scenario_t *scenario, uint32_t setup,
				uint32_t repeat);

const lb_setup_t *lb_scenario_setup(const lb_scenario_t *scenario,
				    uint32_t setup);
const lb_result_node_t *lb_scenario_node(const lb_scenario_t *scenario,
					 uint32_t node);
const char *lb_scenario_type(const lb_scenario_t *scenario, uint32_t type);
const char *lb_scenario_user(const lb_scenario_t *scenario, uint32_t user);
const uint32_t *lb_run_nodes(const lb_run_t *run, const lb_result_job_t *job);

/* What the job holds on the node at this position among its own. */
uint32_t lb_run_cpus(const lb_run_t *run, const lb_result_job_t *job,
		     uint32_t position);

#endif
