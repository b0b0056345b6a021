/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The switches of topology/tree. */

#ifndef LBHOA_CONTROLLER_SWITCHES_H
#define LBHOA_CONTROLLER_SWITCHES_H

#include "controller/compat.h"

typedef struct {
	uint32_t level;	 /* 0 for a leaf */
	bitstr_t *nodes; /* all that are below it; of any size */
} lb_seen_switch_t;

/*
 * Copies those that have nodes; none under another topology. Needs the config
 * and node read locks. The caller frees the bitmaps and xfree()s the array.
 */
lb_seen_switch_t *lb_copy_switches(size_t *count);

#endif
