/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/switches.h"

#include "controller/compat_switches.h"

typedef struct {
	lb_seen_switch_t *switches;
	size_t count, room;
} copies_t;

static void _copy(int level, bitstr_t *nodes, void *arg)
{
	copies_t *copies = arg;

	if (level < 0 || !nodes || bit_ffs(nodes) < 0)
		return;
	if (copies->count == copies->room) {
		copies->room = 2 * copies->room + 1;
		xrecalloc(copies->switches, copies->room,
			  sizeof(*copies->switches));
	}
	copies->switches[copies->count++] =
		(lb_seen_switch_t){level, bit_copy(nodes)};
}

lb_seen_switch_t *lb_copy_switches(size_t *count)
{
	copies_t copies = {0};

	if (!lb_visit_switches(_copy, &copies))
		error("lbhoa: cannot find the switches of topology/tree: give "
		      "Group and Link in lbhoa.conf instead");
	*count = copies.count;
	return copies.switches;
}
