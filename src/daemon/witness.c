/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/witness.h"

#include <stdlib.h>

#include "system/clock.h"

/* A node's present speed says little about a run that ended longer ago. */
#define FRESH_SEC 3600

/* Its speed is 0 if neither the admin nor an agent has given one. */
static lb_machine_t _machine(const lb_config_t *config,
			     const lb_member_t *member)
{
	const lb_node_config_t *given = lb_config_node(config, member->name);
	lb_machine_t machine = {.speed = given->speed_given ? given->speed : 0,
				.speed_given = given->speed_given,
				.cpus = member->cpus,
				.memory_mb = member->memory_mb,
				.bandwidth_bps = given->bandwidth_bps};

	if (!lb_trusts(&config->load_sources, LB_LOAD_AGENT))
		return machine;
	if (!machine.speed)
		machine.speed = member->speed;
	if (!machine.bandwidth_bps)
		machine.bandwidth_bps =
			member->facts.of[LB_LINK_BPS].sample.value;
	return machine;
}

int lb_witness_fleet(lb_daemon_t *daemon, lb_machines_t *empty, lb_error_t *err)
{
	int rc = 0;

	pthread_mutex_lock(&daemon->lock);
	for (size_t n = 0; n < daemon->roster.count && !rc; n++) {
		const lb_member_t *member = daemon->roster.members[n];
		lb_machine_t machine = _machine(daemon->config, member);

		if (!machine.speed)
			machine.speed = 1;
		rc = lb_machines_add(empty, member->name, &machine, err);
	}
	pthread_mutex_unlock(&daemon->lock);
	return rc;
}

void lb_witness_runs(lb_daemon_t *daemon, lb_entry_t *entries, size_t count)
{
	double fresh_sec = lb_wall_sec() - FRESH_SEC;

	for (size_t e = 0; e < count; e++) {
		lb_entry_t *entry = &entries[e];
		const lb_member_t *member;

		pthread_mutex_lock(&daemon->lock);
		member = lb_roster_find(&daemon->roster, entry->node.text);
		if (member) {
			double speed = _machine(daemon->config, member).speed;

			if (speed > 0 && entry->run.end_sec > fresh_sec)
				entry->base_speed = speed;
			entry->disturbed = lb_outside_disturbed(
				&member->outside, entry->run.start_sec,
				entry->run.end_sec);
		}
		pthread_mutex_unlock(&daemon->lock);
	}
}

/* With the lock held. Returns whether any node lacks its stored diary. */
static bool _forget(lb_roster_t *roster, const lb_word_t *nodes, size_t count)
{
	bool all = false, lacking = false;

	for (size_t f = 0; f < count; f++) {
		lb_member_t *member = lb_roster_find(roster, nodes[f].text);

		all |= !*nodes[f].text;
		if (member)
			member->outside.diary = (lb_diary_t){0};
	}
	for (size_t n = 0; n < roster->count; n++) {
		if (all)
			roster->members[n]->outside.diary = (lb_diary_t){0};
		lacking |= !roster->members[n]->recalled;
	}
	return lacking;
}

static void _resume(lb_daemon_t *daemon, const lb_named_diary_t *diaries,
		    size_t count)
{
	lb_roster_t *roster = &daemon->roster;

	pthread_mutex_lock(&daemon->lock);
	for (size_t d = 0; d < count; d++) {
		lb_member_t *member =
			lb_roster_find(roster, diaries[d].node.text);

		if (member && !member->recalled)
			lb_outside_resume(&member->outside, &diaries[d].diary);
	}
	for (size_t n = 0; n < roster->count; n++)
		roster->members[n]->recalled = true;
	pthread_mutex_unlock(&daemon->lock);
}

int lb_witness_recall(lb_daemon_t *daemon, lb_store_t *store, int64_t *mark,
		      bool *changed, lb_error_t *err)
{
	lb_vector_t forgotten = {0}, diaries = {0};
	bool first = *mark < 0, lacking;
	int rc = lb_store_forgotten_weeks(store, mark, &forgotten, err);

	/* The stored diaries have been written since the marks of old. */
	if (rc || first)
		forgotten.count = 0;
	if (!rc && *mark < 0)
		*mark = 0;
	pthread_mutex_lock(&daemon->lock);
	lacking = _forget(&daemon->roster, forgotten.items, forgotten.count);
	pthread_mutex_unlock(&daemon->lock);
	if (!rc && lacking && !(rc = lb_store_diaries(store, &diaries, err)))
		_resume(daemon, diaries.items, diaries.count);
	*changed |= forgotten.count || lacking;
	free(forgotten.items);
	free(diaries.items);
	return rc;
}

int lb_witness_diaries(lb_daemon_t *daemon, lb_vector_t *diaries,
		       lb_error_t *err)
{
	int rc = 0;

	pthread_mutex_lock(&daemon->lock);
	for (size_t n = 0; n < daemon->roster.count && !rc; n++) {
		const lb_member_t *member = daemon->roster.members[n];
		lb_named_diary_t *named;

		if (!member->recalled || !member->outside.diary.last_hour)
			continue;
		if (!(named = lb_vector_grow(diaries, 1, sizeof(*named),
					     err))) {
			rc = -1;
			break;
		}
		snprintf(named->node.text, sizeof(named->node.text), "%s",
			 member->name);
		named->diary = member->outside.diary;
	}
	pthread_mutex_unlock(&daemon->lock);
	return rc;
}
