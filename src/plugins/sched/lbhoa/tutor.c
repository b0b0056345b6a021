/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "plugins/sched/lbhoa/tutor.h"

#include <math.h>

#define LOOK_EVERY_SEC 1.0
/* Run times are whole seconds and vary, so equal tasks differ this much. */
#define EVEN_RATIO 1.25
#define EVEN_SEC 1.5

typedef struct {
	char text[sizeof(LB_USER_FILE) + 10];
} file_name_t;

static file_name_t _user_file(uint32_t uid)
{
	file_name_t name;

	snprintf(name.text, sizeof(name.text), LB_USER_FILE, uid);
	return name;
}

static void _follow(lb_follower_t *follower, const char *state_dir,
		    const char *name, lb_learned_t *learned)
{
	lb_learned_t fresh;

	if (!lb_follow_learned(follower, state_dir, name, &fresh))
		return;
	lb_learned_clear(learned);
	*learned = fresh;
}

void lb_tutor_update(lb_tutor_t *tutor, const lb_snapshot_t *snapshot)
{
	if (snapshot->settings->config->learn & LB_LEARN_SPEED) {
		_follow(&tutor->apps_file, snapshot->state_dir, LB_APPS_FILE,
			&tutor->apps);
	} else {
		lb_learned_clear(&tutor->apps);
		tutor->apps_file = (lb_follower_t){0};
	}
}

const lb_learned_t *lb_tutor_user(lb_tutor_t *tutor, const char *state_dir,
				  uint32_t uid)
{
	if (uid != tutor->uid) {
		lb_learned_clear(&tutor->user);
		tutor->user_file =
			(lb_follower_t){.failing = tutor->user_file.failing};
		tutor->uid = uid;
	}
	_follow(&tutor->user_file, state_dir, _user_file(uid).text,
		&tutor->user);
	return &tutor->user;
}

static bool _is_uneven(const double *work_sec, uint32_t count)
{
	double least = INFINITY, most = 0;

	for (uint32_t k = 0; k < count; k++) {
		least = fmin(least, work_sec[k]);
		most = fmax(most, work_sec[k]);
	}
	return most > least * EVEN_RATIO && most > least + EVEN_SEC;
}

static uint32_t *_indices_of(const lb_array_t *array, uint32_t *count)
{
	uint32_t *indices = xcalloc(array->task_count + 1, sizeof(uint32_t));

	*count = array->task_count;
	for (uint32_t k = 0; k < array->task_count; k++)
		indices[k] = array->tasks[k].index;
	return indices;
}

static void _apply(const lb_work_t *work, const lb_snapshot_t *snapshot,
		   const lb_seen_array_t *seen, lb_lesson_t *lesson,
		   lb_array_t *array)
{
	uint32_t count;
	uint32_t *indices = array ? _indices_of(array, &count)
				  : lb_snapshot_indices(snapshot, seen, &count);
	double *work_sec = xcalloc(count + 1, sizeof(double));

	lesson->taught = lb_work_apply(work, indices, count, work_sec);
	lesson->uneven = lesson->taught && _is_uneven(work_sec, count);
	if (array && lesson->taught)
		lb_array_set_work(array, work_sec);
	xfree(work_sec);
	xfree(indices);
}

static bool _has_started(const lb_snapshot_t *snapshot, uint32_t array_id)
{
	size_t count;
	const lb_seen_task_t *tasks =
		lb_snapshot_tasks(snapshot, array_id, &count);

	for (size_t t = 0; t < count; t++)
		if (tasks[t].node != LB_NO_NODE)
			return true;
	return false;
}

void lb_tutor_teach(lb_tutor_t *tutor, const lb_snapshot_t *snapshot,
		    const lb_seen_array_t *seen, lb_lesson_t *lesson,
		    lb_array_t *array)
{
	bool was_taught = lesson->taught;
	const lb_work_t *work;

	if (snapshot->now_sec < lesson->due_sec)
		return;
	/* From then on the history would hold a part of this very run. */
	if (lesson->due_sec > 0 && _has_started(snapshot, seen->standing.id)) {
		lesson->due_sec = INFINITY;
		return;
	}
	lesson->due_sec = snapshot->now_sec + LOOK_EVERY_SEC;
	if (!lb_follow_learned(&lesson->user_file, snapshot->state_dir,
			       _user_file(seen->uid).text, NULL))
		return;
	work = lb_learned_work(
		lb_tutor_user(tutor, snapshot->state_dir, seen->uid),
		seen->name);
	lesson->taught = lesson->uneven = false;
	if (work)
		_apply(work, snapshot, seen, lesson, array);
	if (array && was_taught && !lesson->taught)
		lb_array_set_work(array, NULL);
}

void lb_lesson_revoke(lb_lesson_t *lesson, lb_array_t *array)
{
	if (array && lesson->taught)
		lb_array_set_work(array, NULL);
	*lesson = (lb_lesson_t){.due_sec = INFINITY};
}

double lb_tutor_factor(const lb_tutor_t *tutor, const lb_snapshot_t *snapshot,
		       uint64_t app, uint32_t node)
{
	return lb_learned_factor(&tutor->apps, app, snapshot->node_keys[node]);
}

void lb_tutor_clear(lb_tutor_t *tutor)
{
	lb_learned_clear(&tutor->apps);
	lb_learned_clear(&tutor->user);
	*tutor = (lb_tutor_t){0};
}
