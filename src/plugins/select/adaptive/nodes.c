/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/nodes.h"

#include <math.h>

#include "core/knowledge/charges.h"
#include "plugins/select/adaptive/former.h"
#include "plugins/select/adaptive/lessons.h"
#include "plugins/select/adaptive/request.h"
#include "plugins/select/adaptive/sources.h"
#include "system/clock.h"

#pragma weak job_list
#pragma weak node_record_count

#define TABLE_LIFE_SEC 30.0

typedef struct {
	char *name;	 /* NULL for a place that has no node */
	bool knows_echo; /* of its earlier jobs, from the table before */
	bool may_echo; /* jobs that Slurm has forgotten, as it was not capped */
	bool new_week; /* that the table has yet to take */
	bool offline;
	lb_sources_t sources;
	lb_charges_t charges;
	uint32_t allowed_cpus;
	double capped_since_sec;
} watched_t;

static pthread_mutex_t readers = PTHREAD_MUTEX_INITIALIZER;
static lb_settings_t *settings;
static lb_table_t *table;
static uint64_t tables_made;
static watched_t *watched;
static uint32_t watched_count;
static lb_outlook_t *outlooks; /* one for each calendar */
static double updated_sec;     /* steady */
static double outlooks_sec;    /* since the epoch */
static bool echoes_due;	       /* for the first update of a new table */
static lb_update_t news;
static lb_speeds_t speeds;
static lb_load_file_t *measured;
static lb_former_t former; /* while there is no table */

void lb_nodes_lock(void)
{
	pthread_mutex_lock(&readers);
}

void lb_nodes_unlock(void)
{
	pthread_mutex_unlock(&readers);
}

lb_settings_t *lb_nodes_settings(void)
{
	return settings;
}

static bool _has_table(void)
{
	return table && watched_count == (uint32_t) node_record_count;
}

static bool _is_fresh(void)
{
	return lb_now_sec() < updated_sec + TABLE_LIFE_SEC;
}

bool lb_nodes_pause(lb_spell_t *spell)
{
	uint64_t known = tables_made;
	bool going_on;

	lb_nodes_unlock();
	going_on = lb_spell_yield(spell);
	lb_nodes_lock();
	return going_on && _has_table() && known == tables_made;
}

lb_table_t *lb_nodes_table(void)
{
	return _has_table() && _is_fresh() ? table : NULL;
}

const lb_calendar_t *lb_nodes_calendar(uint32_t node)
{
	const lb_outlook_t *outlook = watched[node].sources.outlook;

	return outlook ? settings->config->calendars[outlook - outlooks] : NULL;
}

const lb_speeds_t *lb_nodes_speeds(void)
{
	return &speeds;
}

double lb_nodes_capped_since_sec(uint32_t node)
{
	return watched[node].capped_since_sec;
}

double lb_nodes_job_ended_sec(uint32_t node)
{
	return _has_table() ? watched[node].sources.history.job_ended_sec : 0;
}

bool lb_nodes_offline(uint32_t node)
{
	return watched[node].offline;
}

/* No policy needs it, as Slurm does not offer such a node. It is published. */
static void _note_offline(watched_t *entry, const node_record_t *node)
{
	bool offline =
		IS_NODE_DOWN(node) || IS_NODE_DRAIN(node) || IS_NODE_FAIL(node);

	news.changed |= offline != entry->offline;
	entry->offline = offline;
}

static void _note_cap(watched_t *entry, const lb_node_state_t *state,
		      double now_sec)
{
	uint32_t allowed =
		lb_allowed_cpus(&settings->config->policy.cpu, state->cpus,
				state->figures[LB_BUSY].value);

	news.eased |= allowed > entry->allowed_cpus;
	entry->allowed_cpus = allowed;
	if (allowed == state->cpus)
		entry->capped_since_sec = 0;
	else if (entry->capped_since_sec == 0)
		entry->capped_since_sec = now_sec;
}

static void _refresh(const node_record_t *node, double now_sec, bool force)
{
	watched_t *entry = &watched[node->index];
	lb_node_state_t state = {.cpus = node->cpus_efctv,
				 .job_count = entry->charges.count,
				 .weight = node->weight,
				 .asleep = IS_NODE_POWERED_DOWN(node) ||
					   IS_NODE_POWERING_UP(node)};
	uint64_t memory_mb = lb_usable_mb(node);
	lb_charged_t charged;

	/* "scontrol create node" keeps what it made before it failed. */
	if (!entry->name)
		return;
	_note_offline(entry, node);
	lb_sources_read(&entry->sources, settings->config, node, now_sec,
			&state);
	charged = lb_charges_sum(&entry->charges,
				 state.figures[LB_AVAIL_MB].at_sec,
				 state.figures[LB_NET_USED].at_sec);
	state.held_cpus = MIN(charged.cpus, state.cpus);
	state.unallocated_mb = memory_mb - MIN(charged.allocated_mb, memory_mb);
	state.charged_mb = charged.unseen_mb;
	state.charged_net_jobs = charged.unseen_net_jobs;
	if (state.held_cpus != entry->sources.history.loadavg.held_cpus)
		lb_loadavg_hold(&entry->sources.history.loadavg,
				state.held_cpus, now_sec);
	if (!force && lb_same_state(&state, lb_table_node(table, node->index)))
		return;
	_note_cap(entry, &state, now_sec);
	lb_table_set(table, node->index, &state);
	news.changed = true;
}

/* Returns whether any has changed. */
static bool _renew_outlooks(double now_sec)
{
	const lb_config_t *config = settings->config;
	bool renewed = false;

	for (uint32_t c = 0; c < config->calendar_count; c++) {
		if (now_sec < outlooks[c].until_sec && now_sec >= outlooks_sec)
			continue;
		outlooks[c] = lb_calendar_outlook(config->calendars[c], now_sec,
						  lb_local_offset);
		renewed = true;
	}
	outlooks_sec = now_sec;
	return renewed;
}

static void _survey_speeds(void)
{
	double last = 0;

	speeds.differ = speeds.any_slow = false;
	bit_clear_all(speeds.slow);
	for (uint32_t i = 0; i < watched_count; i++) {
		const lb_node_state_t *state = lb_table_node(table, i);
		const lb_figure_t *speed = &state->figures[LB_SPEED];

		if (!state->cpus)
			continue;
		speeds.differ |= last > 0 && speed->value != last;
		last = speed->value;
		if (speed->source == LB_FROM_SLOWDOWN) {
			speeds.any_slow = true;
			bit_set(speeds.slow, i);
		}
	}
}

/* spell is NULL for a caller that must keep its locks. */
static void _refresh_all(double now_sec, lb_spell_t *spell)
{
	bool renewed = _renew_outlooks(now_sec);
	uint32_t done = 0;
	node_record_t *node;

	for (int i = 0; (node = next_node(&i)); i++) {
		/* Slurm's own count has the last word. */
		if (!node->run_job_cnt && !node->sus_job_cnt)
			watched[i].charges.count = 0;
		_refresh(node, now_sec,
			 watched[i].new_week ||
				 (renewed && watched[i].sources.outlook));
		watched[i].new_week = false;
		if (!spell || ++done % LB_NODES_PER_PAUSE)
			continue;
		lb_table_tidy(table);
		if (!lb_nodes_pause(spell))
			return;
		now_sec = lb_wall_sec();
	}
	_survey_speeds();
	lb_table_tidy(table);
	news.eased |= renewed;
	updated_sec = lb_now_sec();
}

void lb_nodes_measure(lb_load_file_t *file)
{
	free(measured);
	measured = file;
	for (uint32_t i = 0; i < watched_count; i++)
		if (watched[i].name)
			watched[i].sources.measured =
				lb_load_file_node(file, watched[i].name);
}

void lb_nodes_learn(void)
{
	for (uint32_t i = 0; i < watched_count; i++)
		if (watched[i].name)
			watched[i].new_week |= lb_sources_learn(
				&watched[i].sources, settings->config);
}

/* Not in a rebuild, which lacks the federation lock of get_next_job_id(). */
static void _recall_forgotten_jobs(double now_sec)
{
	node_record_t *node;

	echoes_due = false;
	if (!slurm_conf.min_job_age ||
	    get_next_job_id(true) <= slurm_conf.first_job_id)
		return;
	for (int i = 0; (node = next_node(&i)); i++)
		if (watched[i].may_echo)
			lb_loadavg_recall(&watched[i].sources.history.loadavg,
					  node->cpus_efctv, 0,
					  now_sec - slurm_conf.min_job_age,
					  now_sec);
}

lb_update_t lb_nodes_update(lb_spell_t *spell)
{
	lb_update_t update;

	if (_has_table() && echoes_due)
		_recall_forgotten_jobs(lb_wall_sec());
	if (_has_table())
		_refresh_all(lb_wall_sec(), spell);
	update = news;
	news = (lb_update_t){0};
	return update;
}

static void _charge(const job_record_t *job, uint64_t most_mb, bool refresh)
{
	bool uses_net =
		lb_type_of(job, settings->config, LB_TYPE_NONE).heuristic ==
		LB_HEURISTIC_NET;
	double now_sec = lb_wall_sec();

	for (lb_share_t share = {0}; lb_next_share(job, &share);) {
		lb_charges_t *charges = &watched[share.node->index].charges;

		share.charge.uses_net = uses_net;
		share.charge.allocated_mb =
			MIN(share.charge.allocated_mb, most_mb);
		share.charge.expected_mb =
			MIN(share.charge.expected_mb, most_mb);
		lb_charges_release(charges, job->job_id);
		lb_charge(charges, &share.charge);
		if (refresh)
			_refresh(share.node, now_sec, false);
	}
}

void lb_nodes_charge(const job_record_t *job)
{
	if (_has_table())
		_charge(job, UINT64_MAX, true);
}

void lb_nodes_reduce_memory(const job_record_t *job, uint64_t most_mb)
{
	if (_has_table())
		_charge(job, most_mb, true);
}

void lb_nodes_release_node(const job_record_t *job, const node_record_t *node)
{
	lb_history_t *history;

	if (!_has_table() ||
	    !lb_charges_release(&watched[node->index].charges, job->job_id))
		return;
	history = &watched[node->index].sources.history;
	history->job_ended_sec = lb_wall_sec();
	lb_loadavg_job_ended(&history->loadavg);
	_refresh(node, history->job_ended_sec, false);
}

void lb_nodes_release(const job_record_t *job)
{
	for (lb_share_t share = {0}; lb_next_share(job, &share);)
		lb_nodes_release_node(job, share.node);
}

/* The load average still shows the jobs of the last minutes. */
static int _recall_job(void *element, void *arg)
{
	const job_record_t *job = element;
	bool running =
		IS_JOB_RUNNING(job) || (IS_JOB_SUSPENDED(job) && job->priority);
	double now_sec = *(double *) arg;
	double end_sec =
		running ? now_sec : fmin((double) job->end_time, now_sec);

	if (IS_JOB_PENDING(job))
		return 0;
	if (running)
		_charge(job, UINT64_MAX, false);
	for (lb_share_t share = {0}; lb_next_share(job, &share);) {
		watched_t *entry = &watched[share.node->index];

		if (!running)
			entry->sources.history.job_ended_sec = fmax(
				entry->sources.history.job_ended_sec, end_sec);
		if (!entry->knows_echo)
			lb_loadavg_recall(&entry->sources.history.loadavg,
					  share.charge.cpus,
					  share.charge.start_sec, end_sec,
					  now_sec);
	}
	return 0;
}

static void _take_over_former(void)
{
	for (size_t n = 0; n < former.count; n++) {
		const lb_former_node_t *known = &former.nodes[n];
		const node_record_t *node = find_node_record2(known->name);
		watched_t *entry;

		if (!node || xstrcmp(node->name, known->name))
			continue;
		entry = &watched[node->index];
		entry->sources.history = known->history;
		entry->knows_echo = known->history.loadavg.updated_sec > 0;
		entry->capped_since_sec = known->capped_since_sec;
	}
	lb_former_clear(&former);
}

static void _watch_nodes(void)
{
	const lb_config_t *config = settings->config;
	bitstr_t *sharing = lb_nodes_sharing_hosts();
	node_record_t *node;

	for (int i = 0; (node = next_node(&i)); i++) {
		lb_sources_t *sources = &watched[i].sources;

		watched[i].name = xstrdup(node->name);
		sources->config = lb_config_node(config, node->name);
		sources->measured = lb_load_file_node(measured, node->name);
		sources->key = lb_key(node->name);
		lb_sources_learn(sources, config);
		sources->shares_host = bit_test(sharing, i);
		if (sources->config->calendar &&
		    lb_trusts(&config->load_sources, LB_LOAD_CALENDAR))
			sources->outlook =
				&outlooks[sources->config->calendar - 1];
		watched[i].may_echo =
			!watched[i].knows_echo &&
			sources->history.slurm.of[LB_BUSY].value == 0;
		echoes_due |= watched[i].may_echo;
	}
	FREE_NULL_BITMAP(sharing);
}

void lb_nodes_rebuild(void)
{
	double now_sec = lb_wall_sec();

	lb_nodes_forget();
	if (!settings || !node_record_count ||
	    !(table = lb_table_create(node_record_count,
				      &settings->config->policy)))
		return;
	tables_made++;
	watched_count = node_record_count;
	watched = xcalloc(watched_count, sizeof(*watched));
	outlooks = xcalloc(settings->config->calendar_count + 1,
			   sizeof(*outlooks));
	speeds.slow = bit_alloc(watched_count);
	_take_over_former();
	_watch_nodes();
	list_for_each_ro(job_list, _recall_job, &now_sec);
	_refresh_all(now_sec, NULL);
	news.eased = true;
}

void lb_nodes_forget(void)
{
	if (watched_count) {
		lb_former_clear(&former);
		former.nodes = xcalloc(watched_count, sizeof(*former.nodes));
	}
	for (uint32_t i = 0; i < watched_count; i++) {
		watched_t *entry = &watched[i];

		lb_charges_clear(&entry->charges);
		if (entry->name)
			former.nodes[former.count++] = (lb_former_node_t){
				entry->name, entry->sources.history,
				entry->capped_since_sec};
	}
	xfree(watched);
	xfree(outlooks);
	FREE_NULL_BITMAP(speeds.slow);
	lb_table_free(table);
	table = NULL;
	watched_count = 0;
}

void lb_nodes_configure(void)
{
	lb_nodes_forget();
	settings = lb_settings_read(settings, lb_settings_paths());
	/* We have just started, or another controller has been in charge. */
	if (!former.count || !_is_fresh()) {
		lb_former_clear(&former);
		lb_former_read(&former);
		lb_nodes_measure(lb_follow_agents(
			&(lb_follower_t){0}, slurm_conf.state_save_location));
	}
}

void lb_nodes_finish(void)
{
	lb_nodes_forget();
	lb_former_clear(&former);
	lb_nodes_measure(NULL);
	lb_lessons_forget();
	lb_settings_release(settings);
	settings = NULL;
}
