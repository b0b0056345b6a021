/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The running jobs on heavy nodes: whether they want a move, and their work. */

#ifndef LBHOA_SCHED_STRANDED_H
#define LBHOA_SCHED_STRANDED_H

#include "controller/spell.h"
#include "plugins/sched/lbhoa/tracker.h"

typedef struct {
	/* Copied from its record at each look. */
	uint32_t job_id;
	uint32_t array_id, index; /* 0 and NO_VAL outside an array */
	uint32_t node;
	char *comment;
	uint32_t uid;
	lb_ask_t ask;
	time_t start_time;
	double ran_sec;
	lb_move_job_t move; /* lb_stranded_size_up() adds the work */

	/* Kept for as long as its run and its comment are the same. */
	struct {
		bool read, willing;
		bool announced;	  /* in a dry run */
		double usual_sec; /* its work, by its namesakes; 0 for none */
		bool outran_all;
		double tried_sec, rest_until_sec;
		const char *why_stays; /* as last logged */
	} known;
} lb_stranded_t;

typedef struct {
	lb_stranded_t *jobs; /* by ascending id */
	size_t count;
} lb_stranded_list_t;

/*
 * List the batch jobs whose first node has been heavy for long enough. Needs
 * the config, job, node and partition locks for reading.
 */
void lb_stranded_list(lb_stranded_list_t *list, const lb_move_rules_t *rules,
		      const lb_move_node_t *nodes, double now_sec,
		      lb_spell_t *spell);

void lb_stranded_clear(lb_stranded_list_t *list);

/* The rest are called with no lock held. This one reads the job's script. */
void lb_stranded_read_hints(lb_stranded_t *job, const char *state_dir);

/* Renews known.usual_sec once the job has outrun it. Reads the history. */
void lb_stranded_recall(lb_stranded_t *job, const lb_move_node_t *node,
			lb_tutor_t *tutor, const char *state_dir,
			double now_sec);

void lb_stranded_size_up(lb_stranded_t *job, const lb_move_node_t *node,
			 const lb_tracker_t *tracker, double now_sec);

/* What a task of a tracked array would pay on that node for its pairs. */
double lb_stranded_pair_sec(const lb_stranded_t *job,
			    const lb_tracker_t *tracker,
			    const lb_links_t *links, uint32_t node);

#endif
