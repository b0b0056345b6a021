/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/notices.h"

#include <stdatomic.h>
#include <sys/eventfd.h>

#include "controller/spell.h"
#include "plugins/select/adaptive/for_planner.h"
#include "plugins/select/adaptive/moving.h"
#include "system/clock.h"

#pragma weak node_record_count

#define FIRST_PLAN_WAIT_SEC 1.0
/* Past this many, the planner takes the times from the job records. */
#define MAX_EVENTS 65536
/* Arrays that can wait for a plan at one time; any more go on without. */
#define MAX_AWAITED 256
#define MAX_SUBMITTED 64
#define FORGET_AWAITED_SEC 600.0

typedef struct {
	uint32_t array_id;
	double since_sec;
} awaited_t;

static lb_posting_t *posting;
static lb_news_t news;
static awaited_t awaited[MAX_AWAITED];
static size_t awaited_count;
static uint32_t submitted[MAX_SUBMITTED]; /* since the planner last looked */
static size_t submitted_count;

static _Atomic uint64_t generation;
static _Atomic double kept_until_sec;

/* Guards wake_fd against its closing, for the caller that has no job lock. */
static pthread_mutex_t wake_lock = PTHREAD_MUTEX_INITIALIZER;
static int wake_fd = -1;

static void _wake_planner(void)
{
	pthread_mutex_lock(&wake_lock);
	if (wake_fd >= 0)
		eventfd_write(wake_fd, 1);
	pthread_mutex_unlock(&wake_lock);
}

static void _post(lb_posting_t *next, int fd)
{
	double now_sec = lb_now_sec();
	size_t kept = 0;

	lb_posting_free(posting);
	posting = next;
	for (size_t a = 0; a < awaited_count; a++)
		if (!lb_posting_notice(posting, awaited[a].array_id) &&
		    now_sec < awaited[a].since_sec + FORGET_AWAITED_SEC)
			awaited[kept++] = awaited[a];
	awaited_count = kept;
	if (posting) {
		posting->awaited = news.held;
	} else {
		xfree(news.events);
		news.event_count = 0;
	}
	pthread_mutex_lock(&wake_lock);
	wake_fd = fd;
	pthread_mutex_unlock(&wake_lock);
	/* Whatever happened before the first posting woke nobody. */
	if (posting && posting->generation != generation)
		_wake_planner();
}

static bool _has_news(void)
{
	bool any = !posting || posting->planning || news.held ||
		   posting->generation != generation;

	for (; submitted_count && !any; submitted_count--) {
		job_record_t *job =
			find_job_record(submitted[submitted_count - 1]);

		any = job && job->array_recs;
	}
	return any;
}

static void _take_news(lb_news_t *taken)
{
	submitted_count = 0;
	*taken = news;
	taken->generation = generation;
	news = (lb_news_t){0};
}

static void _keep_until(double until_sec)
{
	kept_until_sec = until_sec;
}

static bool _read_nodes(lb_move_node_t *nodes, uint32_t count, uint64_t known)
{
	if (known != generation || count != (uint32_t) node_record_count)
		return false;
	lb_moving_read_nodes(nodes, count);
	return true;
}

const lb_board_t LB_BOARD = {.post = _post,
			     .has_news = _has_news,
			     .take_news = _take_news,
			     .keep_until = _keep_until,
			     .hold_settings = lb_hold_settings,
			     .learned_type = lb_learned_type_of,
			     .app_type = lb_app_type_of,
			     .apply_load = lb_apply_load,
			     .drop_closed = lb_drop_closed,
			     .read_nodes = _read_nodes,
			     .first_fit = lb_moving_first_fit,
			     .moved = lb_moving_refresh,
			     .locked_at_shutdown = lb_locked_at_shutdown};

lb_posting_t *lb_notices_posting(bool *outdated)
{
	if (!posting || !posting->enforce || lb_now_sec() > kept_until_sec)
		return NULL;
	*outdated = posting->generation != generation;
	return posting;
}

bool lb_notices_planner_starting(void)
{
	static double until_sec;

	if (posting || xstrcmp(slurm_conf.schedtype, "sched/lbhoa"))
		return false;
	if (until_sec == 0)
		until_sec = lb_now_sec() + FIRST_PLAN_WAIT_SEC;
	return lb_now_sec() < until_sec;
}

bool lb_notices_await(uint32_t array_id)
{
	double now_sec = lb_now_sec();
	size_t a = 0;

	while (a < awaited_count && awaited[a].array_id != array_id)
		a++;
	if (a == MAX_AWAITED)
		return false;
	if (a == awaited_count)
		awaited[awaited_count++] = (awaited_t){array_id, now_sec};
	if (now_sec >= awaited[a].since_sec + FIRST_PLAN_WAIT_SEC)
		return false;
	news.held = true;
	if (posting)
		posting->awaited = true;
	_wake_planner();
	/* The planner asks for the next pass; this is in case it is stuck. */
	queue_job_scheduler();
	return true;
}

/* Slurm tests a job as it is submitted, before it makes an array of it. */
void lb_notices_job_tested(const job_record_t *job)
{
	if (!posting || job->last_sched_eval > job->details->submit_time ||
	    lb_array_id(job) || submitted_count == MAX_SUBMITTED ||
	    (submitted_count && submitted[submitted_count - 1] == job->job_id))
		return;
	submitted[submitted_count++] = job->job_id;
	_wake_planner();
}

void lb_notices_job_ran(const job_record_t *job, bool ended)
{
	const lb_notice_t *notice;

	if (!posting || !posting->planning)
		return;
	notice = lb_posting_notice(posting, lb_array_id(job));
	if (notice && notice->pinned && ended)
		posting->pin_outdated = true;
	if (notice && notice->verdict == LB_VERDICT_PLAN &&
	    news.event_count < MAX_EVENTS) {
		/* Double the room whenever the count is a power of two. */
		if (!(news.event_count & (news.event_count - 1)))
			xrecalloc(news.events, news.event_count * 2 + 1,
				  sizeof(lb_event_t));
		news.events[news.event_count++] = (lb_event_t){
			.array_id = notice->array_id,
			.index = job->array_task_id,
			.node = lb_first_node(job),
			.ended = ended,
			.completed = ended && lb_ran_to_completion(job),
			.at_sec = lb_now_sec()};
	}
	_wake_planner();
}

void lb_notices_refused(lb_notice_t *notice)
{
	notice->refused_sec = lb_now_sec();
}

void lb_notices_nodes_changed(void)
{
	generation++;
	lb_moving_refresh();
	_wake_planner();
}
