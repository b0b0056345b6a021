/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a job's record tells about its placement, and two ways to print it. */

#ifndef LBHOA_CLI_WHY_VERDICT_H
#define LBHOA_CLI_WHY_VERDICT_H

#include "cli/slurm/jobs.h"
#include "formats/move_note.h"

typedef enum {
	LB_PLACED_UNKNOWN, /* not started, or its note is lost or unknown */
	LB_PLACED_STOCK,
	LB_PLACED_CAPPED, /* in stock's order, among the nodes that load allows
			   */
	LB_PLACED_RANKED,
	LB_PLACED_LEAST_LOADED,
	LB_PLACED_TOPOLOGY,
	LB_PLACED_PLAN,
	LB_PLACED_MOVE
} lb_placed_t;

typedef struct {
	/* As stored, but with the comment's type if it names none. */
	lb_note_t note;
	/* Our part of SystemComment, whatever it says. */
	char text[LB_NOTE_BYTES + 1];
	bool is_plan, is_unknown; /* that text */
	bool type_unused;	  /* the job started without regard to it */
	bool held_by_load;	  /* now */
	lb_placed_t placed;
	lb_move_note_t move; /* count is 0 if it was never moved */
} lb_verdict_t;

lb_verdict_t lb_judge(const lb_site_t *site, const lb_record_t *record);

/* For lbhoad too: a list of {"title", "text"}, and one job of the JSON. */
json_object *lb_why_rows(const lb_site_t *site, const lb_record_t *record);
json_object *lb_why_json(const lb_site_t *site, const lb_record_t *record);

void lb_why_print_text(const lb_site_t *site, const lb_jobs_t *jobs);
void lb_why_print_json(const lb_site_t *site, const lb_jobs_t *jobs);

#endif
