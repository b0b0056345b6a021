/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Answers `lbhoa history`, which can take seconds. */

#include <sys/resource.h>
#include <unistd.h>

#include "daemon/answer.h"
#include "daemon/clerk.h"
#include "history/inquiry.h"
#include "system/clock.h"

#define NICENESS 19

/* One case is worked on at a time, which bounds memory and CPU time. */
static pthread_mutex_t desk = PTHREAD_MUTEX_INITIALIZER;

static json_object *_work(lb_daemon_t *daemon, uid_t uid, const char *query,
			  lb_error_t *err)
{
	bool privileged, private_nodes;
	json_object *answer;
	lb_inquiry_t inquiry;
	lb_store_t *store;
	lb_path_t path;

	if (lb_inquiry_parse(query, &inquiry, err))
		return NULL;
	pthread_mutex_lock(&daemon->lock);
	path = lb_store_path(daemon->config, daemon->site.state_dir);
	inquiry.light = daemon->config->policy.cpu.light;
	privileged = !uid || uid == daemon->site.slurm_uid;
	pthread_mutex_unlock(&daemon->lock);
	private_nodes = lb_nodes_are_private(daemon);
	if ((!privileged &&
	     lb_inquiry_confine(&inquiry, uid, private_nodes, err)) ||
	    !(store = lb_store_open(path.text, false, err)))
		return NULL;
	/* A forgetting holds the store's lock, so it must not be starved. */
	if (!inquiry.forget)
		setpriority(PRIO_PROCESS, (id_t) gettid(), NICENESS);
	answer = lb_inquiry_answer(&inquiry, store, lb_wall_sec(), err);
	lb_store_close(store);
	if (inquiry.forget) {
		pthread_mutex_lock(&daemon->lock);
		daemon->study_soon = true;
		pthread_cond_signal(&daemon->wake_historian);
		pthread_mutex_unlock(&daemon->lock);
	}
	return answer;
}

static char *_answer(lb_daemon_t *daemon, uid_t uid, const char *query,
		     lb_error_t *err)
{
	json_object *answer;
	const char *text;
	char *copy;

	pthread_mutex_lock(&desk);
	answer = _work(daemon, uid, query, err);
	pthread_mutex_unlock(&desk);
	text = answer ? json_object_to_json_string_ext(answer, 0) : NULL;
	copy = text ? strdup(text) : NULL;
	json_object_put(answer);
	return copy;
}

const lb_office_t lb_history_office = {_answer, 32, 4,
				       sizeof(lb_inquiry_text_t) - 1};
