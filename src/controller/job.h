/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What both plugins ask of a job record. The caller holds the job lock. */

#ifndef LBHOA_CONTROLLER_JOB_H
#define LBHOA_CONTROLLER_JOB_H

#include "controller/compat.h"
#include "formats/config/config.h"

/* How the text starts for an array whose hints cannot be followed. */
#define LB_NOT_PLANNED "not planned: "

/* A job's place in the queue, as Slurm sorts it. */
typedef struct {
	uint32_t tier, priority, id;
} lb_standing_t;

/* 0 for a job that is not part of an array. */
uint32_t lb_array_id(const job_record_t *job);

/*
 * Whether this record stands for an array's tasks that have not started. Slurm
 * turns it into the last task itself once only that one is left.
 */
bool lb_is_meta_record(const job_record_t *job);

/* Whether that task has yet to start from the meta record. */
bool lb_task_waits(const job_record_t *meta, uint32_t index);

/* Whether the job ended well and its run time reflects its work. */
bool lb_ran_to_completion(const job_record_t *job);

/* The first of its nodes, or LB_NO_NODE. */
uint32_t lb_first_node(const job_record_t *job);

/* The time limit that the job will get; INFINITY for none. */
double lb_time_limit_sec(const job_record_t *job);

/* Valid while the lock is held. */
lb_job_facts_t lb_facts_of(const job_record_t *job);

lb_standing_t lb_standing(const job_record_t *job);

/* Below 0 if a comes first in the queue. */
int lb_compare_standings(const lb_standing_t *a, const lb_standing_t *b);

/*
 * Replace our part of SystemComment, "lbhoa: TEXT;", and keep the rest. An
 * empty text removes it. Needs the write lock. Returns whether it changed.
 */
bool lb_explain(job_record_t *job, const char *text);

/* The same for any part of ours, given whole: from its prefix to its ';'. */
bool lb_replace_comment_part(job_record_t *job, const char *prefix,
			     const char *note);

/*
 * slurmctld sends AdminComment to accounting, but not SystemComment. So our
 * parts are copied there as a job starts, unless the site uses that field.
 */
void lb_keep_explanation(job_record_t *job);

/*
 * As lb_hints_parse(), with the saved script of a job or an array. This one is
 * file I/O: the caller holds no lock.
 */
lb_hints_t *lb_read_job_hints(const char *state_dir, uint32_t id,
			      const char *comment, lb_error_t *err);

/*
 * Whether jobs were preempted for this pending one. It then takes any room, so
 * that they have not ended for nothing. Slurm resets that for an array's next
 * task.
 */
static inline bool lb_has_preempted(const job_record_t *job)
{
	return job->details->preempt_start_time;
}

/* Whether its note says that it waits for a node with its application. */
bool lb_is_deferred(const job_record_t *job);

/* Whether the job may be given CPUs that others have. */
static inline bool lb_may_share_cpus(const job_record_t *job)
{
	uint16_t max_share = job->part_ptr->max_share;

	return (max_share & ~SHARED_FORCE) > 1 &&
	       ((max_share & SHARED_FORCE) || job->details->share_res == 1);
}

/*
 * Whether Slurm asks for the job's nodes a part at a time, and never takes a
 * choice back: for each component, or each count in "[a*1&b*2]".
 */
static inline bool lb_placed_in_parts(const job_record_t *job)
{
	return job->het_job_id || xstrchr(job->details->features, '*') ||
	       xstrchr(job->details->prefer, '*');
}

/* Whether Slurm asks for its nodes once for each feature in "[a|b]". */
static inline bool lb_has_bracketed_constraint(const job_record_t *job)
{
	return xstrchr(job->details->features, '[');
}

#endif
