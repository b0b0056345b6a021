/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What lbhoad has learned of the nodes and of job types. The locks of nodes.h
 * protect it.
 */

#ifndef LBHOA_SELECT_LESSONS_H
#define LBHOA_SELECT_LESSONS_H

#include "controller/follow.h"
#include "controller/job.h"

typedef struct {
	uint64_t node;
	lb_outlook_t outlook;
} lb_week_outlook_t;

typedef struct {
	lb_learned_t speeds, types;
	lb_week_outlook_t *outlooks; /* by node */
	size_t outlook_count;
} lb_lessons_t;

/* Reads them for one thread. All zero to begin with. */
typedef struct {
	lb_follower_t speeds_file, types_file, weeks_file;
	lb_learned_t weeks;
	double outlooks_from_sec, outlooks_until_sec;
	/* What is to be put in force, and afterwards what it has replaced. */
	lb_lessons_t fresh;
	bool new_speeds, new_types, new_outlooks;
} lb_pupil_t;

/* Does I/O and may take long, so the caller holds no lock. */
void lb_pupil_read(lb_pupil_t *pupil, const char *state_dir);

/* Puts what was read in force. Returns whether that concerns the nodes. */
bool lb_pupil_deliver(lb_pupil_t *pupil);

void lb_pupil_clear(lb_pupil_t *pupil);

/* Nodes are named by lb_key(). Each gives NULL or none by default. */
const lb_learned_speed_t *lb_lessons_speed(uint64_t node);
const lb_outlook_t *lb_lessons_week(uint64_t node);
lb_job_type_t lb_lessons_type(const job_record_t *job,
			      const lb_config_t *config);

bool lb_lessons_have_weeks(void);

void lb_lessons_forget(void);

#endif
