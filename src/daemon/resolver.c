/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks up the nodes' addresses, one at a time, those awaited first. */

#include <netdb.h>

#include "daemon/daemon.h"
#include "system/clock.h"

#define ROUTINE_SEC 3600.0
#define WANTED_SEC 5.0
#define LOOK_SEC 1.0

typedef struct {
	char name[NI_MAXHOST], node_addr[NI_MAXHOST], hostname[NI_MAXHOST];
} names_t;

static lb_member_t *_next_due(const lb_roster_t *roster)
{
	double now_sec = lb_now_sec();
	lb_member_t *due = NULL;

	for (size_t n = 0; n < roster->count; n++) {
		const lb_lookup_t *lookup = &roster->members[n]->lookup;

		if (lookup->done_sec &&
		    now_sec - lookup->done_sec <
			    (lookup->wanted ? WANTED_SEC : ROUTINE_SEC))
			continue;
		if (!due || lookup->wanted > due->lookup.wanted ||
		    (lookup->wanted == due->lookup.wanted &&
		     lookup->done_sec < due->lookup.done_sec))
			due = roster->members[n];
	}
	return due;
}

/* Returns false if a name server did not answer. */
static bool _look_up(const names_t *names, lb_addresses_t *found)
{
	bool answered =
		lb_addresses_add(found, names->node_addr, 0) != EAI_AGAIN;

	if (strcmp(names->hostname, names->node_addr) != 0)
		answered &= lb_addresses_add(found, names->hostname, 0) !=
			    EAI_AGAIN;
	return answered;
}

/* Lets go of the lock meanwhile, so the node may change or go. */
static void _resolve(lb_daemon_t *daemon, lb_member_t *member)
{
	lb_addresses_t found = {0};
	names_t names;
	bool answered;

	snprintf(names.name, NI_MAXHOST, "%s", member->name);
	snprintf(names.node_addr, NI_MAXHOST, "%s", member->node_addr);
	snprintf(names.hostname, NI_MAXHOST, "%s", member->hostname);
	member->lookup.wanted = false;
	pthread_mutex_unlock(&daemon->lock);
	answered = _look_up(&names, &found);
	pthread_mutex_lock(&daemon->lock);
	if (!(member = lb_roster_find(&daemon->roster, names.name)) ||
	    strncmp(member->node_addr, names.node_addr, NI_MAXHOST - 1) != 0 ||
	    strncmp(member->hostname, names.hostname, NI_MAXHOST - 1) != 0)
		return;
	if (answered || found.count > member->lookup.addresses.count)
		member->lookup.addresses = found;
	member->lookup.done_sec = lb_now_sec();
}

void *lb_resolver_main(void *arg)
{
	lb_daemon_t *daemon = arg;

	pthread_mutex_lock(&daemon->lock);
	for (;;) {
		lb_member_t *member = _next_due(&daemon->roster);

		if (member)
			_resolve(daemon, member);
		else
			lb_daemon_wait(daemon, &daemon->wake_resolver,
				       lb_now_sec() + LOOK_SEC);
	}
	return NULL;
}
