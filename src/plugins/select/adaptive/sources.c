/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/sources.h"

#include <math.h>

#include "core/knowledge/levels.h"
#include "core/knowledge/measured.h"
#include "core/learn/eras.h"
#include "plugins/select/adaptive/lessons.h"
#include "plugins/select/adaptive/request.h"

#pragma weak node_record_count

/* Slurm renews its figures within about 4/3 of SlurmdTimeout. */
#define SLURM_LIFE_TIMEOUTS 3
#define SLURM_LEAST_LIFE_SEC 120
#define DEFAULT_BANDWIDTH_BPS 1e9

static void _read_agent(const lb_sources_t *sources,
			const lb_node_state_t *state, lb_reading_t *reading)
{
	lb_allocation_t allocation = {
		state->cpus, sources->history.loadavg.held_cpus,
		sources->history.job_ended_sec, sources->config->bandwidth_bps};

	if (sources->measured)
		*reading =
			lb_measured_reading(sources->measured->of, &allocation);
}

/* After the bandwidth is known. */
static void _read_accounting(lb_sources_t *sources, const node_record_t *node,
			     double now_sec, lb_node_state_t *state,
			     lb_reading_t *reading)
{
	lb_history_t *history = &sources->history;
	lb_tenancy_t tenancy = {.cpus = state->cpus,
				.held_cpus = history->loadavg.held_cpus,
				.memory_mb = (double) lb_usable_mb(node),
				.bandwidth_bps =
					state->figures[LB_BANDWIDTH_BPS].value,
				.job_ended_sec = history->job_ended_sec};

	if (!state->job_count)
		history->empty_sec = now_sec;
	tenancy.empty_sec = history->empty_sec;
	if (sources->measured && state->job_count) {
		lb_usage_t usage =
			lb_usage_current(&sources->measured->usage, &tenancy);

		*reading = lb_usage_reading(&usage, &tenancy);
		if (lb_is_live(&usage.of[LB_USED_FILE_BPS], now_sec))
			state->file_bps = usage.of[LB_USED_FILE_BPS];
	}
	state->file_level = history->file_level =
		lb_file_level(state->file_bps.value, history->file_level);
}

/* Slurm asks every AcctGatherNodeFreq seconds, and forgets at a reconfigure. */
static void _read_power(lb_history_t *history, const node_record_t *node,
			double now_sec, lb_node_state_t *state)
{
	const acct_gather_energy_t *energy = node->energy;
	lb_sample_t *watts = &history->watts;

	if (energy && energy->poll_time)
		*watts = (lb_sample_t){
			energy->current_watts < NO_VAL ? energy->current_watts
						       : 0,
			(double) energy->poll_time,
			fmax(SLURM_LIFE_TIMEOUTS *
				     slurm_conf.acct_gather_node_freq,
			     SLURM_LEAST_LIFE_SEC)};
	if (watts->value > 0 && !state->asleep && lb_is_live(watts, now_sec))
		state->watts = *watts;
	state->power_level = history->power_level =
		lb_power_level(state->watts.value, history->power_level);
}

static void _read_calendar(const lb_outlook_t *outlook, lb_reading_t *reading)
{
	if (outlook && !isnan(outlook->busy))
		reading->of[LB_BUSY] =
			(lb_sample_t){outlook->busy, 0, INFINITY};
}

/* A figure with no time is one that the node has yet to report again. */
static void _read_slurm(lb_sources_t *sources, const node_record_t *node,
			double now_sec, lb_reading_t *reading)
{
	lb_loadavg_t *loadavg = &sources->history.loadavg;
	lb_sample_t *memory = &sources->history.slurm.of[LB_AVAIL_MB];
	lb_sample_t *busy = &sources->history.slurm.of[LB_BUSY];

	if (node->free_mem_time && node->free_mem != NO_VAL64) {
		memory->value = (double) node->free_mem;
		memory->at_sec = (double) node->free_mem_time;
	}
	if (sources->shares_host || !node->cpus) {
		*busy = (lb_sample_t){0};
	} else if (node->cpu_load_time && node->cpu_load != NO_VAL) {
		busy->at_sec = (double) node->cpu_load_time;
		lb_loadavg_sample(loadavg, node->cpu_load / 100.0, busy->at_sec,
				  now_sec);
	}
	if (node->cpus && loadavg->sample_sec > 0)
		busy->value = lb_loadavg_busy(loadavg, node->cpus);
	memory->life_sec = busy->life_sec =
		MAX(SLURM_LIFE_TIMEOUTS * slurm_conf.slurmd_timeout,
		    SLURM_LEAST_LIFE_SEC);
	*reading = sources->history.slurm;
}

/* What the admin gave comes before a measurement, and a default after it. */
static void _configure(lb_figure_t *figure, bool given, double value)
{
	if (given || figure->source == LB_FROM_NOWHERE)
		*figure = (lb_figure_t){
			value, 0, given ? LB_FROM_CONFIG : LB_FROM_NOWHERE};
}

/*
 * The admin's word yields only to a slowdown. A lesson lapses when the speed
 * that it corrected is no longer the node's.
 */
static void _correct_speed(lb_figure_t *speed, const lb_learned_speed_t *pace)
{
	if (pace->speed > 0 && lb_same_base(speed->value, pace->base_speed) &&
	    (pace->slow || speed->source != LB_FROM_CONFIG))
		*speed = (lb_figure_t){pace->speed, 0,
				       pace->slow ? LB_FROM_SLOWDOWN
						  : LB_FROM_HISTORY};
}

static bool _same_outlook(const lb_outlook_t *a, const lb_outlook_t *b)
{
	for (uint32_t r = 0; r < a->rise_count; r++)
		if (a->rises[r].at_sec != b->rises[r].at_sec ||
		    a->rises[r].busy != b->rises[r].busy ||
		    a->rises[r].longest_gap_sec != b->rises[r].longest_gap_sec)
			return false;
	return a->rise_count == b->rise_count;
}

bool lb_sources_learn(lb_sources_t *sources, const lb_config_t *config)
{
	const lb_learned_speed_t *pace =
		config->learn & LB_LEARN_SPEED ? lb_lessons_speed(sources->key)
					       : NULL;
	const lb_outlook_t *week =
		lb_trusts(&config->load_sources, LB_LOAD_WEEK)
			? lb_lessons_week(sources->key)
			: NULL;
	lb_outlook_t old = sources->week;

	sources->pace = pace ? *pace : (lb_learned_speed_t){0};
	sources->week = week ? *week : (lb_outlook_t){0};
	return !_same_outlook(&old, &sources->week);
}

void lb_sources_read(lb_sources_t *sources, const lb_config_t *config,
		     const node_record_t *node, double now_sec,
		     lb_node_state_t *state)
{
	lb_reading_t readings[LB_LOAD_SOURCE_COUNT] = {0};
	double bandwidth_bps = sources->config->bandwidth_bps;
	const lb_outlook_t *week =
		sources->week.learned ? &sources->week : NULL;

	_read_agent(sources, state, &readings[LB_LOAD_AGENT]);
	_read_calendar(sources->outlook, &readings[LB_LOAD_CALENDAR]);
	_read_calendar(week, &readings[LB_LOAD_WEEK]);
	/* What a node said before it was powered down no longer holds. */
	if (state->asleep)
		sources->history.slurm = (lb_reading_t){0};
	else
		_read_slurm(sources, node, now_sec, &readings[LB_LOAD_SLURM]);
	state->figures[LB_BANDWIDTH_BPS] = lb_believe(
		&config->load_sources, readings, LB_BANDWIDTH_BPS, now_sec);
	_configure(&state->figures[LB_BANDWIDTH_BPS], bandwidth_bps > 0,
		   bandwidth_bps > 0 ? bandwidth_bps : DEFAULT_BANDWIDTH_BPS);
	if (lb_trusts(&config->load_sources, LB_LOAD_ACCOUNTING)) {
		_read_accounting(sources, node, now_sec, state,
				 &readings[LB_LOAD_ACCOUNTING]);
		_read_power(&sources->history, node, now_sec, state);
	}
	for (lb_quantity_t q = 0; q < LB_QUANTITY_COUNT; q++)
		if (q != LB_BANDWIDTH_BPS)
			state->figures[q] = lb_believe(&config->load_sources,
						       readings, q, now_sec);
	_configure(&state->figures[LB_SPEED], sources->config->speed_given,
		   sources->config->speed);
	_correct_speed(&state->figures[LB_SPEED], &sources->pace);
	state->outlook = sources->outlook ? sources->outlook : week;
}

typedef struct {
	const char *name;
	uint32_t node;
} host_t;

static int _compare_hosts(const void *left, const void *right)
{
	return strcmp(((const host_t *) left)->name,
		      ((const host_t *) right)->name);
}

bitstr_t *lb_nodes_sharing_hosts(void)
{
	bitstr_t *sharing = bit_alloc(node_record_count);
	host_t *hosts = xcalloc(2 * node_record_count + 1, sizeof(*hosts));
	node_record_t *node;
	size_t count = 0;

	for (int i = 0; (node = next_node(&i)); i++) {
		if (node->node_hostname)
			hosts[count++] = (host_t){node->node_hostname, i};
		if (node->comm_name &&
		    xstrcmp(node->comm_name, node->node_hostname))
			hosts[count++] = (host_t){node->comm_name, i};
	}
	qsort(hosts, count, sizeof(*hosts), _compare_hosts);
	for (size_t h = 1; h < count; h++) {
		if (_compare_hosts(&hosts[h - 1], &hosts[h]))
			continue;
		bit_set(sharing, hosts[h - 1].node);
		bit_set(sharing, hosts[h].node);
	}
	xfree(hosts);
	return sharing;
}

int32_t lb_local_offset(int64_t time_sec)
{
	time_t when = time_sec;
	struct tm local;

	return localtime_r(&when, &local) ? (int32_t) local.tm_gmtoff : 0;
}
