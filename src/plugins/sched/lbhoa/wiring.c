/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/wiring.h"

void lb_wiring_copy(lb_wiring_t *wiring, lb_settings_t *settings,
		    uint64_t generation, uint64_t node_names)
{
	const lb_config_t *config = settings->config;
	node_record_t *node;

	if (wiring->settings == settings && wiring->generation == generation &&
	    wiring->node_names == node_names)
		return;
	lb_wiring_clear(wiring);
	*wiring = (lb_wiring_t){
		.settings = lb_settings_hold(settings),
		.generation = generation,
		.node_names = node_names,
		.node_count = node_record_count,
		.group = xcalloc(node_record_count + 1, sizeof(uint32_t))};
	for (int i = 0; (node = next_node(&i)); i++)
		wiring->group[i] = lb_config_node(config, node->name)->group;
	if (config->group_count == 1 && config->switch_rate < 1)
		wiring->switches = lb_copy_switches(&wiring->switch_count);
}

static lb_switch_t _list_nodes(const lb_seen_switch_t *seen,
			       uint32_t node_count)
{
	lb_switch_t listed = {
		.level = seen->level,
		.nodes = xcalloc(bit_set_count(seen->nodes), sizeof(uint32_t))};
	bitoff_t end = MIN(bit_fls(seen->nodes) + 1, (bitoff_t) node_count);

	for (bitoff_t i = bit_ffs(seen->nodes); i < end; i++)
		if (bit_test(seen->nodes, i))
			listed.nodes[listed.node_count++] = i;
	return listed;
}

/* With no Group, the one scale in lbhoa.conf is that of Link=*,*. */
static void _build_network(lb_wiring_t *wiring, const lb_config_t *config)
{
	size_t count = wiring->switch_count;
	lb_switch_t *switches = xcalloc(count, sizeof(*switches));
	lb_network_t *network = &wiring->network;

	for (size_t s = 0; s < count; s++)
		switches[s] =
			_list_nodes(&wiring->switches[s], wiring->node_count);
	if (lb_network_of_switches(network, wiring->node_count, switches, count,
				   config->switch_rate))
		error("lbhoa: out of memory: plans ignore the switches");
	else
		info("lbhoa: %zu switches put the nodes in %u groups", count,
		     network->group_count);
	if (network->merged_levels)
		info("lbhoa: plans ignore the switches below level %u, which "
		     "would give more than %d groups",
		     network->merged_levels, LB_MAX_GROUPS);
	for (uint32_t i = 0; i < network->group_count * network->group_count;
	     i++)
		network->scale[i] *= config->link_scale[0];
	for (size_t s = 0; s < count; s++)
		xfree(switches[s].nodes);
	xfree(switches);
}

static void _free_switches(lb_wiring_t *wiring)
{
	for (size_t s = 0; s < wiring->switch_count; s++)
		FREE_NULL_BITMAP(wiring->switches[s].nodes);
	xfree(wiring->switches);
	wiring->switch_count = 0;
}

lb_links_t lb_wiring_links(lb_wiring_t *wiring)
{
	const lb_config_t *config = wiring->settings->config;

	if (wiring->switch_count)
		_build_network(wiring, config);
	_free_switches(wiring);
	if (wiring->network.group_count)
		return lb_network_links(&wiring->network);
	return (lb_links_t){config->group_count, wiring->group,
			    config->link_scale};
}

void lb_wiring_clear(lb_wiring_t *wiring)
{
	_free_switches(wiring);
	lb_network_clear(&wiring->network);
	xfree(wiring->group);
	lb_settings_release(wiring->settings);
	*wiring = (lb_wiring_t){0};
}
