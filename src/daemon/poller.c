/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The load source "accounting". Each round lists the running steps and visits
 * the nodes that need it. A visit has its own thread, and no round waits for
 * it, so a dead node holds up no other.
 */

#include <errno.h>
#include <math.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "core/knowledge/visits.h"
#include "daemon/daemon.h"
#include "daemon/log.h"
#include "daemon/steps.h"
#include "formats/config/hostlist.h"
#include "system/clock.h"

#define MOST_VISITS_AT_ONCE 64
#define LOOK_SEC 1.0
/* A step that has only just begun may well end before it is asked. */
#define LEAST_AGE_ROUNDS 0.25

/* One block of memory, with the node's name after the steps. */
typedef struct {
	lb_daemon_t *daemon;
	char *node;
	bool linux_gather;
	double round_sec;
	size_t step_count;
	lb_step_t steps[];
} visit_t;

typedef struct {
	visit_t **visits; /* in strcmp() order */
	size_t visit_count, steps_per_visit, asks;
	const lb_step_t *step; /* the one being listed */
} round_t;

static sem_t free_threads;

static void _sleep_until(double until_sec)
{
	struct timespec until = {.tv_sec = (time_t) until_sec};

	until.tv_nsec = (long) ((until_sec - (double) until.tv_sec) * 1e9);
	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

/* With the lock held. It takes over steps. */
static void _record(lb_daemon_t *daemon, lb_member_t *member, lb_steps_t steps,
		    const lb_usage_t *usage)
{
	bool news = false;

	for (lb_usage_kind_t u = 0; u < LB_USAGE_COUNT; u++)
		news |= usage->of[u].life_sec > 0 ||
			member->polled.usage.of[u].life_sec > 0;
	free(member->polled.steps.of);
	member->polled.steps = steps;
	member->polled.usage = *usage;
	if (news && !daemon->unpublished) {
		daemon->unpublished = true;
		pthread_cond_signal(&daemon->wake_publisher);
	}
}

static void _forget(lb_daemon_t *daemon, lb_member_t *member)
{
	_record(daemon, member, (lb_steps_t){0}, &(lb_usage_t){0});
}

/* Returns whether the node answered. */
static bool _ask(visit_t *visit, lb_steps_t *steps)
{
	for (size_t s = 0; s < visit->step_count; s++) {
		lb_error_t err;
		lb_step_answer_t answer = lb_step_ask(
			&visit->steps[s], visit->node, visit->linux_gather,
			&steps->of[steps->count], &err);

		if (answer == LB_STEP_NO_ANSWER) {
			lb_complain(LB_COUNT_POLL_FAILED,
				    "no accounting from node %s: %s",
				    visit->node, err.text);
			return false;
		}
		lb_count(LB_COUNT_POLLED, 1);
		steps->count += answer == LB_STEP_ANSWERED;
	}
	return true;
}

static void *_visit(void *arg)
{
	visit_t *visit = arg;
	lb_daemon_t *daemon = visit->daemon;
	lb_steps_t steps = {calloc(visit->step_count, sizeof(*steps.of)), 0};
	/* A job that ends during the visit is then known to be in it. */
	double began_sec = lb_wall_sec(), steady_sec = lb_now_sec();
	bool answered = steps.of && _ask(visit, &steps);
	double visit_sec = lb_now_sec() - steady_sec;
	lb_member_t *member;

	pthread_mutex_lock(&daemon->lock);
	if ((member = lb_roster_find(&daemon->roster, visit->node)))
		member->polled.rest_until_sec =
			lb_now_sec() + lb_rest_sec(visit_sec);
	if (member && answered) {
		lb_usage_t usage = lb_usage_learn(
			&member->polled.steps, &steps, began_sec,
			lb_visit_life_sec(visit->round_sec, visit_sec));

		_record(daemon, member, steps, &usage);
	} else {
		free(steps.of);
	}
	pthread_mutex_unlock(&daemon->lock);
	free(visit);
	sem_post(&free_threads);
	return NULL;
}

/* Takes over the visit. Returns how many steps it will ask. */
static size_t _begin(visit_t *visit)
{
	lb_daemon_t *daemon = visit->daemon;
	lb_member_t *member;
	pthread_t thread;
	size_t asks = 0;

	while (sem_wait(&free_threads) && errno == EINTR)
		continue;
	pthread_mutex_lock(&daemon->lock);
	member = lb_roster_find(&daemon->roster, visit->node);
	if (member && !visit->step_count) {
		_forget(daemon, member);
	} else if (member && lb_now_sec() >= member->polled.rest_until_sec &&
		   !pthread_create(&thread, NULL, _visit, visit)) {
		/* The thread frees the visit only once it has had the lock. */
		asks = visit->step_count;
		member->polled.rest_until_sec = INFINITY;
		pthread_detach(thread);
	}
	pthread_mutex_unlock(&daemon->lock);
	if (!asks) {
		free(visit);
		sem_post(&free_threads);
	}
	return asks;
}

static bool _is_needed(const lb_daemon_t *daemon, const lb_member_t *member,
		       double now_sec)
{
	const lb_load_sources_t *trusted = &daemon->config->load_sources;
	const lb_fact_t *facts = member->facts.of;

	if (member->absent || !daemon->site.gathers ||
	    !lb_trusts(trusted, LB_LOAD_ACCOUNTING))
		return false;
	for (unsigned s = 0; trusted->order[s] != LB_LOAD_ACCOUNTING; s++)
		if (trusted->order[s] == LB_LOAD_AGENT)
			return !(lb_fact_confidence(&facts[LB_OTHER_SHARE],
						    now_sec) > 0);
	return true;
}

/* With the lock held. Without memory, nodes are left out. */
static void _choose_nodes(lb_daemon_t *daemon, round_t *round)
{
	const lb_roster_t *roster = &daemon->roster;
	double now_sec = lb_wall_sec();
	size_t count = 0, steps_bytes;

	for (size_t n = 0; n < roster->count; n++) {
		if (_is_needed(daemon, roster->members[n], now_sec))
			count++;
		else
			_forget(daemon, roster->members[n]);
	}
	if (!count || !(round->visits = calloc(count, sizeof(visit_t *))))
		return;
	round->steps_per_visit = lb_steps_per_visit(count);
	steps_bytes = round->steps_per_visit * sizeof(lb_step_t);
	for (size_t n = 0; n < roster->count; n++) {
		const char *name = roster->members[n]->name;
		visit_t *visit;

		if (!_is_needed(daemon, roster->members[n], now_sec) ||
		    !(visit = malloc(sizeof(*visit) + steps_bytes +
				     strlen(name) + 1)))
			continue;
		*visit = (visit_t){.daemon = daemon,
				   .node = (char *) visit->steps + steps_bytes,
				   .linux_gather = daemon->site.linux_gather};
		stpcpy(visit->node, name);
		round->visits[round->visit_count++] = visit;
	}
}

static int _compare_node(const void *name, const void *visit)
{
	return strcmp(name, (*(visit_t *const *) visit)->node);
}

static int _add_to_node(const char *name, void *arg, lb_error_t *err)
{
	round_t *round = arg;
	visit_t **found = bsearch(name, round->visits, round->visit_count,
				  sizeof(*found), _compare_node);

	(void) err;
	if (found && (*found)->step_count < round->steps_per_visit) {
		(*found)->steps[(*found)->step_count++] = *round->step;
		round->asks++;
	}
	return 0;
}

static void _add_step(const lb_step_t *step, const char *nodes, void *arg)
{
	round_t *round = arg;
	lb_error_t ignored;

	round->step = step;
	lb_hostlist_each(nodes, _add_to_node, round, &ignored);
}

/* Takes over the visits. Returns the time from its start to the next round. */
static double _run(round_t *round, double last_round_sec)
{
	double start_sec = lb_now_sec(), round_sec;
	lb_error_t err;
	long listed = lb_steps_list(LEAST_AGE_ROUNDS * last_round_sec,
				    _add_step, round, &err);

	if (listed < 0) {
		lb_complain(LB_COUNT_NO_SLURMCTLD, "cannot list the steps: %s",
			    err.text);
		for (size_t v = 0; v < round->visit_count; v++)
			free(round->visits[v]);
		return lb_now_sec() - start_sec + lb_round_sec(0, 0, 0);
	}
	round_sec = lb_round_sec(listed, lb_now_sec() - start_sec, round->asks);
	for (size_t v = 0; v < round->visit_count; v++) {
		size_t asks;

		round->visits[v]->round_sec = round_sec;
		if ((asks = _begin(round->visits[v])))
			_sleep_until(lb_now_sec() +
				     (double) asks / LB_ASKS_PER_SEC);
	}
	return round_sec;
}

void *lb_poller_main(void *arg)
{
	lb_daemon_t *daemon = arg;
	double round_sec = LOOK_SEC;

	sem_init(&free_threads, 0, MOST_VISITS_AT_ONCE);
	for (;;) {
		double start_sec = lb_now_sec();
		round_t round = {0};

		pthread_mutex_lock(&daemon->lock);
		if (daemon->config)
			_choose_nodes(daemon, &round);
		pthread_mutex_unlock(&daemon->lock);
		round_sec =
			round.visit_count ? _run(&round, round_sec) : LOOK_SEC;
		free(round.visits);
		_sleep_until(start_sec + round_sec);
	}
	return NULL;
}
