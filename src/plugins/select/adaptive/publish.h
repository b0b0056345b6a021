/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the load table to the file that `lbhoa nodes` reads. */

#ifndef LBHOA_SELECT_PUBLISH_H
#define LBHOA_SELECT_PUBLISH_H

#include "controller/spell.h"
#include "formats/status.h"

/* All zero to begin with. */
typedef struct {
	lb_status_t status; /* has nodes between a copy and its write */
	char *path;
	mode_t mode;
	double copied_sec;
	bool behind, failing;
} lb_publisher_t;

/* Copy the table if a write is due. Needs the locks of nodes.h. */
void lb_publisher_copy(lb_publisher_t *publisher, bool changed,
		       lb_spell_t *spell);

/* The caller holds no lock. */
void lb_publisher_write(lb_publisher_t *publisher);

#endif
