/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/publish.h"

#include "formats/config/file.h"
#include "plugins/select/adaptive/nodes.h"
#include "system/clock.h"

#pragma weak node_record_count

/* StateSaveLocation may be slow and shared: large clusters write less often. */
#define NODES_PER_SEC 1000.0

static void _describe(lb_node_status_t *status, const lb_node_state_t *state,
		      const lb_policy_t *policy)
{
	lb_query_t query = {.policy = policy, .heuristic = LB_HEURISTIC_MEM};
	lb_figure_t memory = lb_node_merit(state, &query);
	double busy = state->figures[LB_BUSY].value;
	const lb_outlook_t *outlook = state->outlook;

	status->cpus = state->cpus;
	status->allowed_cpus = lb_node_allowed(state, &query);
	status->held_cpus = state->held_cpus;
	status->job_count = state->job_count;
	status->asleep = state->asleep;
	status->watts = state->watts;
	status->file_bps = state->file_bps;
	memcpy(status->figures, state->figures, sizeof(status->figures));
	memory.value = MAX(memory.value, 0);
	status->figures[LB_AVAIL_MB] = memory;
	status->effective_speed = lb_effective_speed(
		&policy->cpu, state->figures[LB_SPEED].value, busy);
	status->cpu_class = lb_classify(&policy->cpu, busy);
	status->net_class =
		lb_classify(&policy->net, state->figures[LB_NET_USED].value);
	if (outlook && outlook->rise_count) {
		status->rise_sec = outlook->rises[0].at_sec;
		status->rise_busy = outlook->rises[0].busy;
	}
}

void lb_publisher_copy(lb_publisher_t *publisher, bool changed,
		       lb_spell_t *spell)
{
	const lb_table_t *table = lb_nodes_table();
	lb_status_t *status = &publisher->status;
	double age_sec = lb_now_sec() - publisher->copied_sec;
	const lb_config_t *config;
	node_record_t *node;

	publisher->behind |= changed || age_sec > LB_STATUS_HEARTBEAT_SEC - 1;
	if (!table || !publisher->behind ||
	    age_sec < node_record_count / NODES_PER_SEC)
		return;
	config = lb_nodes_settings()->config;
	*status = (lb_status_t){
		.written_sec = lb_wall_sec(),
		.enforce = config->mode == LB_MODE_ENFORCE,
		.nodes = xcalloc(node_record_count, sizeof(lb_node_status_t))};
	for (int i = 0; (node = next_node(&i)); i++) {
		lb_node_status_t *entry = &status->nodes[status->node_count];

		if (!lb_table_node(table, i)->cpus || !node->name ||
		    IS_NODE_FUTURE(node))
			continue;
		snprintf(entry->name, sizeof(entry->name), "%s", node->name);
		_describe(entry, lb_table_node(table, i), &config->policy);
		entry->offline = lb_nodes_offline(i);
		if (++status->node_count % LB_NODES_PER_PAUSE == 0 &&
		    !lb_nodes_pause(spell)) {
			xfree(status->nodes);
			return;
		}
	}
	publisher->path = xstrdup_printf("%s/" LB_STATUS_FILE,
					 slurm_conf.state_save_location);
	publisher->mode =
		slurm_conf.private_data & PRIVATE_DATA_NODES ? 0600 : 0644;
	publisher->copied_sec = lb_now_sec();
	publisher->behind = false;
}

void lb_publisher_write(lb_publisher_t *publisher)
{
	char *text;
	bool done;

	if (!publisher->status.nodes)
		return;
	text = lb_status_format(&publisher->status);
	done = text &&
	       !lb_file_publish(publisher->path, ".new", publisher->mode, text);
	if (!done && !publisher->failing)
		error("lbhoa: cannot write %s: %m", publisher->path);
	publisher->failing = !done;
	free(text);
	xfree(publisher->status.nodes);
	xfree(publisher->path);
}
