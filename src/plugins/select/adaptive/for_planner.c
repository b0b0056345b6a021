/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/for_planner.h"

#include "core/policy/room.h"
#include "plugins/select/adaptive/apps.h"
#include "plugins/select/adaptive/lessons.h"
#include "plugins/select/adaptive/nodes.h"
#include "system/clock.h"

lb_settings_t *lb_hold_settings(void)
{
	return lb_settings_hold(lb_nodes_settings());
}

lb_job_type_t lb_learned_type_of(const job_record_t *job,
				 const lb_config_t *config)
{
	lb_job_type_t type;

	lb_nodes_lock();
	type = lb_lessons_type(job, config);
	lb_nodes_unlock();
	return type;
}

lb_job_type_t lb_app_type_of(const job_record_t *job)
{
	lb_job_type_t type;

	lb_nodes_lock();
	type = lb_apps_wish(job).type;
	lb_nodes_unlock();
	return type;
}

void lb_apply_load(lb_host_t *hosts, uint32_t count)
{
	const lb_table_t *table;

	lb_nodes_lock();
	table = lb_nodes_table();
	for (uint32_t i = 0; table && i < count; i++) {
		const lb_node_state_t *state = lb_table_node(table, i);

		if (state->cpus)
			lb_host_under_load(
				&hosts[i], state,
				&lb_nodes_settings()->config->policy);
	}
	lb_nodes_unlock();
}

void lb_drop_closed(const job_record_t *job, const lb_demand_t *demand,
		    bitstr_t *nodes)
{
	lb_query_t query = {.cap = LB_CAP_AVOIDABLE,
			    .now_sec = lb_wall_sec(),
			    .duration_sec = lb_time_limit_sec(job),
			    .cpus = MAX(demand->resources.amount[LB_CPUS], 1),
			    .whole_node = demand->all_cpus};
	const uint32_t *closed = NULL;
	uint32_t count = 0;
	lb_table_t *table;

	lb_nodes_lock();
	lb_apps_confine(job, nodes);
	if ((table = lb_nodes_table())) {
		query.policy = &lb_nodes_settings()->config->policy;
		closed = lb_table_closed(table, &query, &count);
	}
	for (uint32_t n = 0; n < count; n++)
		if (lb_closed_to_plans(lb_table_node(table, closed[n]), &query))
			bit_clear(nodes, closed[n]);
	lb_nodes_unlock();
}
