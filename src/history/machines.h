/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The nodes that speeds are learned for. */

#ifndef LBHOA_HISTORY_MACHINES_H
#define LBHOA_HISTORY_MACHINES_H

#include "formats/vector.h"
#include "history/entry.h"

/* Start from {0}, and add in strcmp() order. */
typedef struct {
	lb_vector_t names;    /* of lb_word_t */
	lb_vector_t machines; /* of lb_machine_t */
	uint32_t count;
} lb_machines_t;

int lb_machines_add(lb_machines_t *fleet, const char *name,
		    const lb_machine_t *machine, lb_error_t *err);
void lb_machines_clear(lb_machines_t *fleet);

/* LB_NO_NODE if it has none of that name. */
uint32_t lb_machines_find(const lb_machines_t *fleet, const char *name);

/* It changes with any name or figure. */
uint64_t lb_machines_key(const lb_machines_t *fleet);

static inline const char *lb_machines_name(const lb_machines_t *fleet,
					   uint32_t node)
{
	return ((const lb_word_t *) fleet->names.items)[node].text;
}

static inline const lb_machine_t *lb_machines_at(const lb_machines_t *fleet,
						 uint32_t node)
{
	return (const lb_machine_t *) fleet->machines.items + node;
}

#endif
