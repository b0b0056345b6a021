/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/moving.h"

#include <math.h>
#include <stdatomic.h>

#include "controller/moved.h"
#include "plugins/select/adaptive/apps.h"
#include "plugins/select/adaptive/nodes.h"
#include "plugins/select/adaptive/place.h"
#include "plugins/select/adaptive/request.h"
#include "plugins/select/adaptive/sources.h"
#include "plugins/select/adaptive/steer.h"
#include "system/clock.h"

#pragma weak node_record_count

static atomic_bool stale = true;
static uint32_t moving_id; /* 0 for none */

/* Only a window that is itself heavy tells when the load will end. */
static double _eases_sec(uint32_t node, const lb_node_state_t *state,
			 double above, double now_sec)
{
	if (!state->outlook || !(state->outlook->busy > above) ||
	    !lb_nodes_calendar(node))
		return INFINITY;
	return lb_calendar_opens_sec(lb_nodes_calendar(node), now_sec, above, 0,
				     lb_local_offset);
}

static double _rises_sec(const lb_outlook_t *outlook, double below)
{
	for (uint32_t r = 0; outlook && r < outlook->rise_count; r++)
		if (outlook->rises[r].busy > below)
			return outlook->rises[r].at_sec;
	return INFINITY;
}

void lb_moving_read_nodes(lb_move_node_t *nodes, uint32_t count)
{
	double now_sec = lb_wall_sec();
	const lb_table_t *table;

	lb_nodes_lock();
	table = lb_nodes_table();
	for (uint32_t i = 0; i < count; i++) {
		const lb_node_state_t *state =
			table ? lb_table_node(table, i) : NULL;
		const lb_move_rules_t *rules;
		lb_move_node_t *node = &nodes[i];

		node->cpus = state && !state->asleep ? state->cpus : 0;
		if (!state || !node->cpus)
			continue;
		rules = &lb_nodes_settings()->config->moves;
		node->held_cpus = state->held_cpus;
		node->speed = state->figures[LB_SPEED].value;
		node->busy = state->figures[LB_BUSY].value;
		node->guessed = state->figures[LB_BUSY].source == LB_LOAD_WEEK;
		node->rises_sec = _rises_sec(state->outlook, rules->below);
		node->eases_sec =
			node->held_cpus
				? _eases_sec(i, state, rules->above, now_sec)
				: INFINITY;
	}
	lb_nodes_unlock();
}

/* cons_tres writes to the job that it tests, and this one is running. */
uint32_t lb_moving_first_fit(const job_record_t *job, const uint32_t *nodes,
			     uint32_t count)
{
	lb_stand_in_t stand_in;
	lb_test_t test = {.job = &stand_in.job,
			  .nodes = bit_alloc(node_record_count),
			  .min_nodes = 1,
			  .max_nodes = 1,
			  .req_nodes = 1,
			  .mode = SELECT_MODE_WILL_RUN,
			  .tail = LB_EMPTY_TEST_TAIL,
			  .pn_min_memory = job->details->pn_min_memory};
	uint32_t chosen = LB_NO_NODE;
	lb_view_t view;

	lb_stand_in_begin(&stand_in, job);
	stand_in.job.bit_flags |= TEST_NOW_ONLY;
	/* "All memory" has become a figure: that of the node it is on. */
	if (!job->details->orig_pn_min_memory)
		test.pn_min_memory = 0;
	for (uint32_t n = 0; n < count; n++)
		bit_set(test.nodes, nodes[n]);
	lb_apps_confine(job, test.nodes);
	view = lb_planned_view(&test);
	if (lb_steer_in_order(&test, &view, nodes, count) == SLURM_SUCCESS)
		chosen = bit_ffs(test.nodes);

	lb_stand_in_end(&stand_in);
	FREE_NULL_BITMAP(test.nodes);
	return chosen;
}

void lb_moving_refresh(void)
{
	stale = true;
}

/* Whether a job's share of a node is sure to be no more than its query says. */
static bool _plain_query(job_record_t *job, const node_record_t *node,
			 lb_query_t *query)
{
	const job_details_t *details = job->details;
	uint32_t step = lb_cpus_per_core(node);
	lb_test_t test = {.job = job,
			  .max_nodes = 1,
			  .pn_min_memory = details->pn_min_memory};

	if (!job->part_ptr || job->gres_list_req || details->whole_node ||
	    !details->share_res || details->min_nodes > 1 ||
	    (slurm_conf.select_type_param & CR_SOCKET))
		return false;
	*query = lb_query_of(&test, lb_nodes_settings()->config);
	/* Each task may get a core to itself. */
	query->cpus *= step;
	if (details->pn_min_memory & MEM_PER_CPU)
		query->memory_mb *= step;
	return !query->whole_node &&
	       (query->memory_mb ||
		!(slurm_conf.select_type_param & CR_MEMORY));
}

static bool _room_for_both(job_record_t *moving, job_record_t *other,
			   const node_record_t *node)
{
	const lb_table_t *table = lb_nodes_table();
	const lb_node_state_t *state =
		table ? lb_table_node(table, node->index) : NULL;
	lb_query_t ours, theirs;

	if (!state || !_plain_query(moving, node, &ours) ||
	    !_plain_query(other, node, &theirs))
		return false;
	ours.cap = LB_CAP_AVOIDABLE;
	return state->held_cpus + ours.cpus + theirs.cpus <=
		       lb_node_allowed(state, &ours) &&
	       ours.memory_mb + theirs.memory_mb <= state->unallocated_mb;
}

/* Whether stock, free to preempt, would give the job any of these nodes. */
static bool _stock_takes(const lb_test_t *test, const node_record_t **nodes,
			 uint32_t count)
{
	lb_test_t probe = *test;
	bool takes = false;

	probe.nodes = bit_copy(test->nodes);
	probe.preempted = NULL;
	if (lb_cons_tres_test(&probe) == SLURM_SUCCESS)
		for (uint32_t n = 0; n < count; n++)
			takes |= nodes[n] &&
				 bit_test(probe.nodes, nodes[n]->index);
	lb_cons_tres_discard(test);
	FREE_NULL_BITMAP(probe.nodes);
	return takes;
}

/* Takes nodes out of the offer. Fails if only that would cause a preemption. */
static bool _withhold(const lb_test_t *test, const node_record_t **nodes,
		      uint32_t count)
{
	bool could_spare =
		test->mode == SELECT_MODE_RUN_NOW && test->preemptable &&
		(lb_takes_one_node(test) ? lb_fits_as_it_is(test)
					 : _stock_takes(test, nodes, count));

	for (uint32_t n = 0; n < count; n++)
		if (nodes[n])
			bit_clear(test->nodes, nodes[n]->index);
	return !could_spare || lb_fits_as_it_is(test);
}

/* The job that is moving, with its note; or NULL. */
static job_record_t *_moving_job(lb_move_note_t *note)
{
	const lb_settings_t *settings = lb_nodes_settings();
	job_record_t *moving;

	if (!settings || !lb_config_moves_jobs(settings->config))
		return NULL;
	if (atomic_exchange(&stale, false))
		moving_id = lb_last_move().moving_id;
	if (!moving_id)
		return NULL;
	moving = find_job_record(moving_id);
	if (moving && lb_move_under_way(moving, note))
		return moving;
	moving_id = 0;
	return NULL;
}

bool lb_is_moving(const job_record_t *job)
{
	lb_move_note_t note;

	return job == _moving_job(&note);
}

/* If the target has gone, the fastest node that it has not left will do. */
int lb_moving_place(const lb_test_t *test)
{
	bool run_now = test->mode == SELECT_MODE_RUN_NOW;
	lb_move_note_t note;
	const node_record_t *left[ARRAY_SIZE(note.left)];
	const node_record_t *target;

	if (!_moving_job(&note))
		return lb_place(test, (lb_guidance_t){0});
	if (run_now && (target = find_node_record2(note.to))) {
		lb_view_t view = lb_planned_view(test);
		uint32_t index = target->index;

		if (lb_steer_in_order(test, &view, &index, 1) == SLURM_SUCCESS)
			return SLURM_SUCCESS;
	}
	for (uint32_t m = 0; m < note.count; m++)
		left[m] = find_node_record2(note.left[m]);
	if (!_withhold(test, left, note.count))
		return ESLURM_NODES_BUSY;
	return lb_place(test, (lb_guidance_t){.fastest_first = run_now});
}

bool lb_moving_withhold(const lb_test_t *test)
{
	lb_move_note_t note;
	job_record_t *moving = _moving_job(&note);
	const node_record_t *target =
		moving ? find_node_record2(note.to) : NULL;

	return !target || !bit_test(test->nodes, target->index) ||
	       _room_for_both(moving, test->job, target) ||
	       _withhold(test, &target, 1);
}
