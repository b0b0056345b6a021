/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/switches.h"

#include <dlfcn.h>

static lb_seen_switch_t *_copy(const switch_record_t *table, int table_count,
			       size_t *count)
{
	lb_seen_switch_t *switches =
		xcalloc(table_count + 1, sizeof(*switches));

	for (int s = 0; table && s < table_count; s++)
		if (table[s].level >= 0 && table[s].node_bitmap &&
		    bit_ffs(table[s].node_bitmap) >= 0)
			switches[(*count)++] = (lb_seen_switch_t){
				table[s].level, bit_copy(table[s].node_bitmap)};
	return switches;
}

lb_seen_switch_t *lb_copy_switches(size_t *count)
{
	lb_seen_switch_t *switches = NULL;
	switch_record_t *const *table;
	const int *table_count;
	void *owner;

	*count = 0;
	if (xstrcmp(slurm_conf.topology_plugin, "topology/tree"))
		return NULL;
	owner = dlopen(LB_SWITCH_TABLE_OWNER, RTLD_LAZY | RTLD_NOLOAD);
	table = owner ? dlsym(owner, "switch_record_table") : NULL;
	table_count = owner ? dlsym(owner, "switch_record_cnt") : NULL;
	if (table && table_count)
		switches = _copy(*table, *table_count, count);
	else
		error("lbhoa: cannot find the switches of topology/tree: give "
		      "Group and Link in lbhoa.conf instead");
	if (owner)
		dlclose(owner);
	return switches;
}
