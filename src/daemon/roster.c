/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/roster.h"

#include <math.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>

#include "core/knowledge/speeds.h"

#define GROWTH 1024
/* Below this the benchmark ran on a busy node. */
#define QUIET_CONFIDENCE 0.5
#define MOST_STAMP_SEC 1e12

int lb_roster_add(lb_roster_t *roster, const char *name, const char *node_addr,
		  const char *hostname)
{
	lb_member_t *member;

	if (roster->count % GROWTH == 0) {
		lb_member_t **members =
			reallocarray(roster->members, roster->count + GROWTH,
				     sizeof(*members));

		if (!members)
			return -1;
		roster->members = members;
	}
	if (!(member = calloc(1, sizeof(*member) + strlen(name) +
					 strlen(node_addr) + strlen(hostname) +
					 3)))
		return -1;
	member->name = (char *) (member + 1);
	member->node_addr = stpcpy(member->name, name) + 1;
	member->hostname = stpcpy(member->node_addr, node_addr) + 1;
	stpcpy(member->hostname, hostname);
	lb_addresses_add(&member->lookup.addresses, node_addr, AI_NUMERICHOST);
	roster->members[roster->count++] = member;
	return 0;
}

static int _compare_name(const void *name, const void *member)
{
	return strcmp(name, (*(lb_member_t *const *) member)->name);
}

static int _compare_members(const void *left, const void *right)
{
	return _compare_name((*(lb_member_t *const *) left)->name, right);
}

void lb_roster_sort(lb_roster_t *roster)
{
	if (roster->count)
		qsort(roster->members, roster->count, sizeof(*roster->members),
		      _compare_members);
}

void lb_roster_clear(lb_roster_t *roster)
{
	for (size_t n = 0; n < roster->count; n++) {
		free(roster->members[n]->polled.steps.of);
		free(roster->members[n]);
	}
	free(roster->members);
	*roster = (lb_roster_t){0};
}

lb_member_t *lb_roster_find(const lb_roster_t *roster, const char *name)
{
	lb_member_t **found =
		roster->count ? bsearch(name, roster->members, roster->count,
					sizeof(*found), _compare_name)
			      : NULL;

	return found ? *found : NULL;
}

void lb_roster_renew(lb_roster_t *roster, lb_roster_t *fresh)
{
	lb_roster_t former = *roster;

	for (size_t n = 0; n < fresh->count; n++) {
		lb_member_t *member = fresh->members[n];
		lb_member_t *old = lb_roster_find(&former, member->name);

		if (!old)
			continue;
		member->stamps = old->stamps;
		member->facts = old->facts;
		member->speed = old->speed;
		member->outside = old->outside;
		member->recalled = old->recalled;
		member->prober_sec = old->prober_sec;
		member->polled = old->polled;
		old->polled.steps = (lb_steps_t){0};
		if (!strcmp(member->node_addr, old->node_addr) &&
		    !strcmp(member->hostname, old->hostname))
			member->lookup = old->lookup;
	}
	*roster = *fresh;
	*fresh = former;
}

static int _scale_speeds(lb_roster_t *roster, const lb_config_t *config,
			 double now_sec)
{
	lb_node_speed_t *speeds = calloc(roster->count + 1, sizeof(*speeds));
	size_t count = 0;

	if (!speeds)
		return -1;
	for (size_t n = 0; n < roster->count; n++) {
		lb_member_t *member = roster->members[n];
		const lb_fact_t *bench = &member->facts.of[LB_CORE_SPEED];
		const lb_node_config_t *given =
			lb_config_node(config, member->name);

		if (lb_fact_confidence(bench, now_sec) > 0)
			speeds[count++] = (lb_node_speed_t){
				bench->sample.value,
				given->speed_given ? given->speed : 0,
				member->speed, n,
				bench->confidence < QUIET_CONFIDENCE};
		member->speed = 0;
	}
	lb_speeds_scale(speeds, count);
	for (size_t s = 0; s < count; s++)
		roster->members[speeds[s].node]->speed = speeds[s].speed;
	free(speeds);
	return 0;
}

/* Returns whether anything is known of it. */
static bool _describe(const lb_member_t *member, double now_sec,
		      lb_measured_node_t *node)
{
	bool known = false;

	*node = (lb_measured_node_t){
		.name = member->name,
		.sent_sec = (double) member->stamps.last_usec / 1e6};
	for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++) {
		if (lb_fact_confidence(&member->facts.of[m], now_sec) > 0) {
			node->of[m] = member->facts.of[m].sample;
			known = true;
		}
	}
	for (lb_usage_kind_t u = 0; u < LB_USAGE_COUNT; u++) {
		if (lb_is_live(&member->polled.usage.of[u], now_sec)) {
			node->usage.of[u] = member->polled.usage.of[u];
			known = true;
		}
	}
	if (member->speed > 0) {
		node->bench_speed = node->of[LB_CORE_SPEED].value;
		node->bench_confidence =
			member->facts.of[LB_CORE_SPEED].confidence;
		node->of[LB_CORE_SPEED].value = member->speed;
	} else {
		node->of[LB_CORE_SPEED] = (lb_sample_t){0};
	}
	return known;
}

char *lb_roster_format(lb_roster_t *roster, const lb_config_t *config,
		       double now_sec)
{
	lb_load_file_t file = {calloc(roster->count + 1, sizeof(*file.nodes)),
			       0};
	char *text = NULL;

	if (file.nodes && !_scale_speeds(roster, config, now_sec)) {
		for (size_t n = 0; n < roster->count; n++)
			file.node_count +=
				_describe(roster->members[n], now_sec,
					  &file.nodes[file.node_count]);
		text = lb_load_file_format(&file);
	}
	free(file.nodes);
	return text;
}

void lb_roster_resume(lb_roster_t *roster, const lb_load_file_t *file)
{
	for (size_t n = 0; n < file->node_count; n++) {
		const lb_measured_node_t *node = &file->nodes[n];
		lb_member_t *member = lb_roster_find(roster, node->name);
		lb_fact_t *bench;

		if (!member)
			continue;
		for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
			member->facts.of[m] = (lb_fact_t){node->of[m], 1};
		member->polled.usage = node->usage;
		bench = &member->facts.of[LB_CORE_SPEED];
		member->speed = bench->sample.value;
		bench->sample.value = node->bench_speed;
		bench->confidence = node->bench_confidence;
		lb_stamps_resume(
			&member->stamps,
			llround(fmin(node->sent_sec, MOST_STAMP_SEC) * 1e6));
	}
}
