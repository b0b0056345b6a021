/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Whether a running job should start again on another node: doc/moves.md.
 *
 * Times are seconds on one clock of the caller's. Work is seconds on a node of
 * speed 1.
 */

#ifndef LBHOA_CORE_MOVES_H
#define LBHOA_CORE_MOVES_H

#include <stdbool.h>
#include <stdint.h>

/* No job is moved more often in its life. */
#define LB_MAX_MOVES 3

typedef enum {
	LB_MOVES_NO,
	LB_MOVES_DRY_RUN,
	LB_MOVES_YES
} lb_move_mode_t;

typedef struct {
	lb_move_mode_t mode;
	/* Outside load: jobs leave above one share, and go below the other. */
	double above, below;
	double after_sec;     /* how long a node must have been above */
	double cool_down_sec; /* between any two moves */
} lb_move_rules_t;

typedef struct {
	uint32_t cpus; /* 0 where there is no node, or nothing is known of it */
	uint32_t held_cpus;
	double speed; /* with no load */
	double busy;  /* outside load, 0 to 1 */
	/* When its calendar ends this load and brings the next, or INFINITY. */
	double eases_sec, rises_sec;
	bool guessed; /* the load is only a forecast: no job dies for that */
	/* Kept by lb_move_watch(); false to begin with. */
	bool heavy;
	double heavy_since_sec;
} lb_move_node_t;

typedef struct {
	uint32_t cpus;
	double time_limit_sec;	   /* may be INFINITY */
	double done_sec, left_sec; /* work */
	double wait_sec;	   /* from a requeue to the new start */
} lb_move_job_t;

typedef struct {
	double gain_sec; /* by doing the rest at the target's pace */
	double loss_sec; /* by the wait, and by repeating what is done */
} lb_move_balance_t;

/* Call it with each new reading of the node's load. */
void lb_move_watch(const lb_move_rules_t *rules, lb_move_node_t *node,
		   double now_sec);

/* Whether the node has been heavy for long enough to lose jobs. */
bool lb_move_is_source(const lb_move_rules_t *rules, const lb_move_node_t *node,
		       double now_sec);

/*
 * Whether a heavy node's load came with a job that started then. A job that
 * uses more CPUs than it asked for makes every node heavy.
 */
bool lb_move_load_came_with(const lb_move_rules_t *rules,
			    const lb_move_node_t *node, double start_sec);

/* Whether the node is light, and has that many CPUs free. */
bool lb_move_is_target(const lb_move_rules_t *rules, const lb_move_node_t *node,
		       uint32_t cpus);

/* The work of a job that has run on a heavy node for the last ran_sec. */
double lb_move_work_done(const lb_move_node_t *node, double ran_sec,
			 double now_sec);

/*
 * The work left to a job. whole_sec is a forecast of all its work, or 0 for
 * none. limit_sec is the work that its time limit allows, and may be INFINITY.
 */
double lb_move_guess_left(double done_sec, double whole_sec, double limit_sec);

/*
 * Returns whether the move pays: the gain exceeds the loss, and the job would
 * end within its time limit and before the target's load rises.
 */
bool lb_move_weigh(const lb_move_job_t *job, const lb_move_node_t *from,
		   const lb_move_node_t *to, double now_sec,
		   lb_move_balance_t *balance);

#endif
