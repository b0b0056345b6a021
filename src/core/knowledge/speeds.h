/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns the nodes' benchmark results into speeds on the scale of Speed=. */

#ifndef LBHOA_CORE_KNOWLEDGE_SPEEDS_H
#define LBHOA_CORE_KNOWLEDGE_SPEEDS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
	double bench;	   /* above 0 */
	double configured; /* its Speed=, or 0 */
	double speed;	   /* in: the last result, or 0; out: the new one */
	size_t node;	   /* the caller's */
	bool disturbed;	   /* bench is from a busy node, so may be too low */
} lb_node_speed_t;

/*
 * Nodes within 5% of a class's median get exactly one speed. The scale is that
 * of the configured nodes; without any, the median node's class has speed 1.
 * A disturbed node joins the next faster one if load can explain the gap.
 * The last results are kept where they are nearly right. Reorders the array.
 */
void lb_speeds_scale(lb_node_speed_t *speeds, size_t count);

#endif
