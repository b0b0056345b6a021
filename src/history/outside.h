/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A node's load from outside Slurm over time, from its agent's reports. */

#ifndef LBHOA_HISTORY_OUTSIDE_H
#define LBHOA_HISTORY_OUTSIDE_H

#include "core/knowledge/load.h"
#include "core/learn/week.h"

#define LB_SPELLS 16

/* A time of more than noticeable load. */
typedef struct {
	double from_sec, until_sec;
} lb_spell_t;

/* All zero to begin with. */
typedef struct {
	lb_diary_t diary;
	lb_sample_t last; /* it holds until the next, or for its life */
	lb_spell_t spells[LB_SPELLS]; /* the latest, at count % LB_SPELLS */
	uint32_t spell_count;
	double spells_from_sec; /* before this, only the diary knows */
} lb_outside_t;

/* Since the epoch, on the local clock. */
int64_t lb_local_hour(double sec);

void lb_outside_note(lb_outside_t *outside, const lb_sample_t *share);

/* Whether load took enough from a run to spoil it as a measurement. */
bool lb_outside_disturbed(const lb_outside_t *outside, double start_sec,
			  double end_sec);

/* Puts a stored diary beneath what has been noted since the start. */
void lb_outside_resume(lb_outside_t *outside, const lb_diary_t *stored);

#endif
