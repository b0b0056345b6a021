/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where each version of Slurm keeps the switches of topology/tree. */

#ifndef LBHOA_CONTROLLER_COMPAT_SWITCHES_H
#define LBHOA_CONTROLLER_COMPAT_SWITCHES_H

#include "controller/compat.h"

#include <dlfcn.h>

/* The bitmap is only lent. */
typedef void lb_switch_visitor_t(int level, bitstr_t *nodes, void *arg);

#if LB_SLURM_FROM(25, 5)

#if !LB_SLURM_FROM(25, 11)
#define topology_g_topoinfo_free topology_g_topology_free
#endif

/* topology_tree.c keeps this type, topoinfo_tree_t, to itself. */
typedef struct {
	uint32_t count;
	topo_info_t *switches;
} lb_tree_info_t;

/* Those of the default topology, if it is a tree. Returns false on failure. */
static inline bool lb_visit_switches(lb_switch_visitor_t visit, void *arg)
{
	dynamic_plugin_data_t *info = NULL;
	const lb_tree_info_t *tree;

	if (topology_g_get(TOPO_DATA_TOPOLOGY_PTR, NULL, &info) || !info)
		return false;
	tree = info->plugin_id == TOPOLOGY_PLUGIN_TREE ? info->data : NULL;
	for (uint32_t s = 0; tree && s < tree->count; s++) {
		const topo_info_t *each = &tree->switches[s];
		hostlist_t *unknown = NULL;
		bitstr_t *nodes = NULL;

		if (!each->nodes)
			continue;
		node_name2bitmap(each->nodes, false, &nodes, &unknown);
		visit((int16_t) each->level, nodes, arg);
		FREE_NULL_HOSTLIST(unknown);
		FREE_NULL_BITMAP(nodes);
	}
	topology_g_topoinfo_free(info);
	return true;
}

#else

/* What dlopen() takes to reach the table: the plugin, or slurmctld itself. */
#if LB_SLURM_FROM(24, 5)
#include "src/plugins/topology/tree/switch_record.h"
#define LB_SWITCH_TABLE_OWNER "topology_tree.so"
#else
#define LB_SWITCH_TABLE_OWNER NULL
#endif

static inline bool lb_visit_switches(lb_switch_visitor_t visit, void *arg)
{
	switch_record_t *const *table;
	const int *count;
	void *owner;

	if (xstrcmp(slurm_conf.topology_plugin, "topology/tree"))
		return true;
	if (!(owner = dlopen(LB_SWITCH_TABLE_OWNER, RTLD_LAZY | RTLD_NOLOAD)))
		return false;
	table = dlsym(owner, "switch_record_table");
	count = dlsym(owner, "switch_record_cnt");
	for (int s = 0; table && *table && count && s < *count; s++)
		visit((*table)[s].level, (*table)[s].node_bitmap, arg);
	dlclose(owner);
	return table && count;
}

#endif

#endif
