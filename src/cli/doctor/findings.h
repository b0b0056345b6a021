/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the checks have found, and how that is shown. */

#ifndef LBHOA_CLI_DOCTOR_FINDINGS_H
#define LBHOA_CLI_DOCTOR_FINDINGS_H

#include <json.h>
#include <stdbool.h>

typedef enum {
	LB_OK,
	LB_NOTE,    /* something to know, or a check that was not made */
	LB_WARNING, /* jobs run, but not as well as they could */
	LB_ERROR,   /* a daemon or a command fails, or will at its next start */
	LB_LEVEL_COUNT
} lb_level_t;

typedef struct {
	json_object *list, *last;
	unsigned counts[LB_LEVEL_COUNT];
} lb_findings_t;

/* The nodes that a finding is about. Start from {0}. */
typedef struct {
	json_object *names;
	size_t count;
} lb_node_set_t;

void lb_find(lb_findings_t *findings, const char *check, lb_level_t level,
	     const char *format, ...) __attribute__((format(printf, 4, 5)));

/* These add to the last finding. */
void lb_remedy(lb_findings_t *findings, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
void lb_concerns(lb_findings_t *findings, lb_node_set_t *nodes);

void lb_node_set_add(lb_node_set_t *nodes, const char *name);

/* Prints the findings and frees them. */
void lb_findings_print(lb_findings_t *findings, bool json);

#endif
