/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Why a job is where it is, as select/adaptive writes it into SystemComment and
 * `lbhoa why` reads it back: doc/command.md. Links only libc and libm.
 */

#ifndef LBHOA_FORMATS_NOTE_H
#define LBHOA_FORMATS_NOTE_H

#include <stddef.h>

#include "core/knowledge/load.h"
#include "core/policy/rules.h"

#define LB_NOTE_PREFIX "lbhoa: "
/* With the prefix and the closing ';'. Every task of an array gets a copy. */
#define LB_NOTE_BYTES 200
#define LB_NOTE_TEXT_BYTES (LB_NOTE_BYTES - sizeof(LB_NOTE_PREFIX))
#define LB_NOTE_NAME_BYTES 64
#define LB_NOTE_APP_BYTES 130

typedef enum {
	LB_ORIGIN_COMMENT,
	LB_ORIGIN_SCRIPT,
	/* A rule in lbhoa.conf, by the first thing that it matches on. */
	LB_ORIGIN_PARTITION,
	LB_ORIGIN_QOS,
	LB_ORIGIN_JOB_NAME,
	LB_ORIGIN_COMMENT_RULE,
	LB_ORIGIN_HISTORY,
	LB_ORIGIN_SLOW_NODE, /* it has none, but stock's choice was slow */
	LB_ORIGIN_SPEEDS,    /* it has none, and other speeds suit it better */
	LB_ORIGIN_APP,	     /* its application's, in the catalogue */
	LB_ORIGIN_FORCED
} lb_origin_t;

typedef enum {
	LB_HOLD_NONE,
	LB_HOLD_NOW,	 /* only load keeps it from starting */
	LB_HOLD_EARLIER, /* it has since started, or waits for something else */
	LB_HOLD_EXPIRED	 /* it started in spite of the load */
} lb_hold_t;

/* All zero says nothing. A group counts only if its first field is set. */
typedef struct {
	bool advice; /* Mode=advise: what would have been done */

	lb_heuristic_t heuristic; /* never LB_HEURISTIC_LEAST_LOADED */
	lb_origin_t origin;

	/* lb_node_merit(): speed, speed x CPUs, MB or bits a second. */
	char chosen[LB_NOTE_NAME_BYTES];
	double merit;
	lb_load_source_t merit_source;
	double merit_age_sec; /* NAN if it has none */
	char runner_up[LB_NOTE_NAME_BYTES];
	double runner_up_merit;

	bool topology; /* the site's topology chose, not the heuristic */

	lb_hold_t hold;
	double since_sec; /* since the epoch; read back to the second */
	double until_sec; /* with LB_HOLD_NOW; may be INFINITY */

	/* The node whose load holds the job, or that it was kept off. */
	char loaded[LB_NOTE_NAME_BYTES];
	double busy; /* 0 to 1 */
	lb_load_source_t busy_source;
	double busy_age_sec; /* NAN if it has none */
	uint32_t allowed_cpus, cpus;

	/* Its application, if too few of the job's nodes have it healthy. */
	char lacking[LB_NOTE_APP_BYTES];

	char problem[LB_NOTE_BYTES]; /* with the job's type or app hint */
} lb_note_t;

/*
 * The text between the prefix and the ';'. What has no room is left out, whole
 * clauses at a time, but never the hold or the problem, which may be cut short.
 * advice alone gives an empty text.
 */
void lb_note_write(const lb_note_t *note, char text[LB_NOTE_TEXT_BYTES + 1]);

/*
 * Reads our part of a whole SystemComment, which may be NULL. Returns false,
 * with *note all zero, if that is missing or is not a note: a plan's text, say.
 */
bool lb_note_read(const char *system_comment, lb_note_t *note);

/* Our part, whatever it says, without the prefix and the ';'; or NULL. */
const char *lb_note_find(const char *system_comment, size_t *len);

#endif
