/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "history/teacher.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "core/learn/median.h"
#include "history/study.h"
#include "system/clock.h"

#define TURN_CPU_SEC 1.0
/* A speed that has moved this far changes the work that was seen there. */
#define MATERIAL_CHANGE 0.05

/* These keep each file within LB_MAX_LEARNED_BYTES. */
#define USER_TYPES 2000
#define ALL_TYPES 300000
#define MOST_APPS 200000
#define ARRAY_BYTES 40
#define TASK_BYTES 32
#define ARRAYS_BYTES (LB_MAX_LEARNED_BYTES - 65536)

/* A user, as last learned. */
typedef struct {
	lb_user_t user;
	bool changed;	   /* its runs have */
	uint64_t turn;	   /* in which that was; 0 for never */
	lb_vector_t types; /* of lb_learned_type_t, the latest first */
} pupil_t;

struct lb_teacher {
	lb_study_t study;
	bool nodes_known;
	uint64_t fleet_key;
	double *settled_speeds; /* by node: what all pupils were learned with */
	lb_vector_t slow_nodes; /* of lb_word_t */
	pupil_t *pupils;	/* by id */
	size_t pupil_count;
	uint64_t turn;
	uint64_t stale_turn; /* pupils of this turn or before are out of date */
	bool unpublished;    /* the shared files may be behind */
};

lb_teacher_t *lb_teacher_new(void)
{
	return calloc(1, sizeof(lb_teacher_t));
}

void lb_teacher_free(lb_teacher_t *teacher)
{
	if (!teacher)
		return;
	for (size_t p = 0; p < teacher->pupil_count; p++)
		free(teacher->pupils[p].types.items);
	free(teacher->pupils);
	free(teacher->slow_nodes.items);
	free(teacher->settled_speeds);
	lb_paces_clear(&teacher->study.paces);
	free(teacher);
}

void lb_teacher_start_over(lb_teacher_t *teacher)
{
	teacher->nodes_known = false;
	teacher->stale_turn = teacher->turn;
}

/* Makes the pupils those users. Any change has the nodes learned again. */
static int _enrol(lb_teacher_t *teacher, const lb_user_t *users, size_t count,
		  lb_error_t *err)
{
	pupil_t *pupils = calloc(count + 1, sizeof(*pupils));
	size_t old = 0;

	if (!pupils)
		return lb_fail(err, "out of memory");
	teacher->nodes_known &= count == teacher->pupil_count;
	for (size_t u = 0; u < count; u++) {
		pupil_t *pupil = &pupils[u];

		while (old < teacher->pupil_count &&
		       teacher->pupils[old].user.id < users[u].id)
			free(teacher->pupils[old++].types.items);
		if (old < teacher->pupil_count &&
		    teacher->pupils[old].user.id == users[u].id)
			*pupil = teacher->pupils[old++];
		if (pupil->user.revision != users[u].revision ||
		    pupil->user.uid != users[u].uid) {
			pupil->changed = true;
			teacher->nodes_known = false;
		}
		pupil->user = users[u];
	}
	while (old < teacher->pupil_count)
		free(teacher->pupils[old++].types.items);
	free(teacher->pupils);
	teacher->pupils = pupils;
	teacher->pupil_count = count;
	return 0;
}

static int _tell_flags(lb_teacher_t *teacher, const lb_lesson_t *lesson,
		       lb_error_t *err)
{
	const lb_paces_t *paces = &teacher->study.paces;
	lb_machines_t *before = &(lb_machines_t){
		teacher->slow_nodes, {0}, (uint32_t) teacher->slow_nodes.count};
	int rc = 0;

	teacher->slow_nodes = (lb_vector_t){0};
	for (uint32_t n = 0; n < paces->node_count && !rc; n++) {
		const char *name = lb_machines_name(lesson->fleet, n);
		bool slow = paces->nodes[n].slow;
		lb_word_t *kept;

		if (slow != (lb_machines_find(before, name) != LB_NO_NODE))
			lesson->flagged(name, &paces->nodes[n]);
		if (!slow)
			continue;
		if ((kept = lb_vector_grow(&teacher->slow_nodes, 1,
					   sizeof(*kept), err)))
			snprintf(kept->text, sizeof(kept->text), "%s", name);
		rc = kept ? 0 : -1;
	}
	lb_machines_clear(before);
	return rc;
}

/* Has all pupils learned again if the speeds are no longer theirs. */
static int _settle(lb_teacher_t *teacher, uint64_t fleet_key, lb_error_t *err)
{
	const lb_paces_t *paces = &teacher->study.paces;
	bool moved =
		fleet_key != teacher->fleet_key || !teacher->settled_speeds;
	double *speeds;

	for (uint32_t n = 0; n < paces->node_count && !moved; n++)
		moved = fabs(log(paces->nodes[n].speed /
				 teacher->settled_speeds[n])) > MATERIAL_CHANGE;
	if (!moved)
		return 0;
	if (!(speeds = calloc(paces->node_count + 1, sizeof(*speeds))))
		return lb_fail(err, "out of memory");
	for (uint32_t n = 0; n < paces->node_count; n++)
		speeds[n] = paces->nodes[n].speed;
	free(teacher->settled_speeds);
	teacher->settled_speeds = speeds;
	teacher->fleet_key = fleet_key;
	teacher->stale_turn = teacher->turn;
	return 0;
}

static int _learn_nodes(lb_teacher_t *teacher, const lb_lesson_t *lesson,
			lb_error_t *err)
{
	uint64_t fleet_key = lb_machines_key(lesson->fleet);
	lb_vector_t users = {0}, runs = {0};
	int rc = lb_store_users(lesson->store, &users, err) ||
		 _enrol(teacher, users.items, users.count, err);

	if (!rc && (!teacher->nodes_known || fleet_key != teacher->fleet_key)) {
		rc = lb_study_nodes(&teacher->study, &users, lesson->now_sec,
				    &runs, err) ||
		     _settle(teacher, fleet_key, err) ||
		     (lesson->learn & LB_LEARN_SPEED &&
		      _tell_flags(teacher, lesson, err));
		teacher->nodes_known = !rc;
		teacher->unpublished = true;
	}
	free(users.items);
	free(runs.items);
	return -rc;
}

/* Takes the work tables out of the dossier. */
static int _put_user(const lb_lesson_t *lesson, uid_t uid,
		     lb_dossier_t *dossier, lb_error_t *err)
{
	lb_learned_t learned = {.recent = dossier->recent};
	size_t room = ARRAYS_BYTES;
	char file[sizeof(LB_USER_FILE) + 10];
	int rc = 0;

	for (size_t t = 0; t < dossier->topics.count && !rc; t++) {
		lb_topic_t *topic = (lb_topic_t *) dossier->topics.items + t;
		size_t bytes = ARRAY_BYTES + topic->work.count * TASK_BYTES;
		lb_learned_array_t *array;

		if (!topic->work.count || bytes > room)
			continue;
		room -= bytes;
		if ((array = lb_vector_grow(&learned.arrays, 1, sizeof(*array),
					    err))) {
			*array = (lb_learned_array_t){topic->latest.name,
						      topic->work};
			topic->work = (lb_work_t){0};
		}
		rc = array ? 0 : -1;
	}
	snprintf(file, sizeof(file), LB_USER_FILE, uid);
	if (!rc)
		rc = lb_shelf_put(&lesson->shelf, file, &learned, err);
	lb_learned_clear(&learned);
	return rc;
}

static int _keep_types(pupil_t *pupil, const lb_dossier_t *dossier,
		       lb_error_t *err)
{
	const lb_topic_t *topics = dossier->topics.items;

	pupil->types.count = 0;
	for (size_t t = 0;
	     t < dossier->topics.count && pupil->types.count < USER_TYPES;
	     t++) {
		lb_learned_type_t *kept;

		if (topics[t].type == LB_TYPE_NONE)
			continue;
		if (!(kept = lb_vector_grow(&pupil->types, 1, sizeof(*kept),
					    err)))
			return -1;
		*kept = (lb_learned_type_t){topics[t].latest.name,
					    pupil->user.uid, topics[t].type};
	}
	return 0;
}

static int _learn_pupil(lb_teacher_t *teacher, const lb_lesson_t *lesson,
			pupil_t *pupil, lb_error_t *err)
{
	lb_dossier_t dossier;
	int rc = lb_study_user(&teacher->study, &pupil->user, NULL, &dossier,
			       err) ||
		 _keep_types(pupil, &dossier, err) ||
		 (lesson->learn & LB_LEARN_WORK &&
		  _put_user(lesson, pupil->user.uid, &dossier, err));

	lb_dossier_clear(&dossier);
	/* After a failure it stays due, behind the others. */
	pupil->changed = rc;
	pupil->turn = ++teacher->turn;
	teacher->unpublished = true;
	return -rc;
}

/* Of those with new runs, or else of the stale, the one longest unlearned. */
static pupil_t *_next_pupil(const lb_teacher_t *teacher)
{
	pupil_t *next = NULL;

	for (size_t p = 0; p < teacher->pupil_count; p++) {
		pupil_t *pupil = &teacher->pupils[p];

		if (pupil->user.uid == LB_NO_UID ||
		    (!pupil->changed && pupil->turn > teacher->stale_turn))
			continue;
		if (!next || pupil->changed > next->changed ||
		    (pupil->changed == next->changed &&
		     pupil->turn < next->turn))
			next = pupil;
	}
	return next;
}

static int _list_speeds(const lb_teacher_t *teacher, lb_learned_t *learned,
			lb_error_t *err)
{
	const lb_paces_t *paces = &teacher->study.paces;
	const lb_machines_t *fleet = teacher->study.fleet;

	for (uint32_t n = 0; n < paces->node_count; n++) {
		const lb_pace_t *pace = &paces->nodes[n];
		lb_learned_speed_t *speed;

		if (!pace->learned && !pace->slow)
			continue;
		if (!(speed = lb_vector_grow(&learned->speeds, 1,
					     sizeof(*speed), err)))
			return -1;
		*speed = (lb_learned_speed_t){
			lb_key(lb_machines_name(fleet, n)), pace->speed,
			lb_machines_at(fleet, n)->speed, pace->slow};
	}
	return 0;
}

static int _list_apps(const lb_teacher_t *teacher, lb_learned_t *learned,
		      lb_error_t *err)
{
	const lb_paces_t *paces = &teacher->study.paces;

	for (size_t a = 0; a < MIN(paces->affinity_count, MOST_APPS); a++) {
		const lb_affinity_t *affinity = &paces->affinities[a];
		lb_learned_app_t *app =
			lb_vector_grow(&learned->apps, 1, sizeof(*app), err);

		if (!app)
			return -1;
		*app = (lb_learned_app_t){
			affinity->app,
			lb_key(lb_machines_name(teacher->study.fleet,
						affinity->node)),
			affinity->factor};
	}
	return 0;
}

/* Each user's latest, then each one's next, until the file is full. */
static int _list_types(const lb_teacher_t *teacher, lb_learned_t *learned,
		       lb_error_t *err)
{
	size_t listed = 0;

	for (size_t rank = 0; rank < USER_TYPES && listed < ALL_TYPES; rank++) {
		for (size_t p = 0; p < teacher->pupil_count; p++) {
			const lb_vector_t *types = &teacher->pupils[p].types;
			lb_learned_type_t *type;

			if (rank >= types->count)
				continue;
			if (!(type = lb_vector_grow(&learned->types, 1,
						    sizeof(*type), err)))
				return -1;
			*type = ((const lb_learned_type_t *)
					 types->items)[rank];
		}
		if (listed == learned->types.count)
			break;
		listed = learned->types.count;
	}
	return 0;
}

static int _put_shared(const lb_teacher_t *teacher, const lb_lesson_t *lesson,
		       const char *file, unsigned subject,
		       int (*list)(const lb_teacher_t *, lb_learned_t *,
				   lb_error_t *),
		       lb_error_t *err)
{
	lb_learned_t learned = {.until_sec =
					lb_shelf_until_sec(lesson->now_sec)};
	bool wanted = lesson->learn & subject;
	int rc = (wanted && list(teacher, &learned, err)) ||
		 lb_shelf_put(&lesson->shelf, file, wanted ? &learned : NULL,
			      err);

	lb_learned_clear(&learned);
	return -rc;
}

static int _publish(lb_teacher_t *teacher, const lb_lesson_t *lesson,
		    lb_error_t *err)
{
	uid_t *uids = calloc(teacher->pupil_count + 1, sizeof(*uids));
	bool all_types = true;

	if (!uids)
		return lb_fail(err, "out of memory");
	for (size_t p = 0; p < teacher->pupil_count; p++) {
		uids[p] = teacher->pupils[p].user.uid;
		all_types &= teacher->pupils[p].turn || uids[p] == LB_NO_UID;
	}
	lb_shelf_keep_users(&lesson->shelf, uids,
			    lesson->learn & LB_LEARN_WORK ? teacher->pupil_count
							  : 0);
	free(uids);
	/* After a start, the old types serve until each user has been seen. */
	if (_put_shared(teacher, lesson, LB_SPEEDS_FILE, LB_LEARN_SPEED,
			_list_speeds, err) ||
	    _put_shared(teacher, lesson, LB_APPS_FILE, LB_LEARN_SPEED,
			_list_apps, err) ||
	    (all_types && _put_shared(teacher, lesson, LB_TYPES_FILE,
				      LB_LEARN_TYPE, _list_types, err)))
		return -1;
	teacher->unpublished = false;
	return 0;
}

int lb_teacher_work(lb_teacher_t *teacher, const lb_lesson_t *lesson,
		    lb_error_t *err)
{
	double until_sec;
	pupil_t *next;
	int rc = 0;

	teacher->study.store = lesson->store;
	teacher->study.fleet = lesson->fleet;
	if (_learn_nodes(teacher, lesson, err))
		return -1;
	until_sec = lb_clock_sec(CLOCK_THREAD_CPUTIME_ID) + TURN_CPU_SEC;
	while ((next = _next_pupil(teacher)) && !rc &&
	       lb_clock_sec(CLOCK_THREAD_CPUTIME_ID) < until_sec)
		rc = _learn_pupil(teacher, lesson, next, err);
	if ((teacher->unpublished && _publish(teacher, lesson, err)) || rc)
		return -1;
	return next != NULL;
}
