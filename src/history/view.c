/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "history/view.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "formats/config/hostlist.h"
#include "history/outside.h"
#include "history/study.h"

/* Of each user's names, the latest. */
#define SHOWN_NAMES 50
#define DAY_HOURS 24
#define MOST_NAMED_NODES 100000

typedef struct {
	const lb_inquiry_t *inquiry;
	lb_machines_t fleet;
	lb_study_t study;
	bool *named; /* by node; NULL for all */
	size_t named_count;
	double now_sec;
} viewer_t;

/* Empty text, and a number that is not finite, each become null. */
static void _text(json_object *object, const char *key, const char *text)
{
	json_object_object_add(object, key,
			       *text ? json_object_new_string(text) : NULL);
}

static void _number(json_object *object, const char *key, double value)
{
	char text[32];

	snprintf(text, sizeof(text), "%.15g", round(value * 1000) / 1000);
	json_object_object_add(
		object, key,
		isfinite(value) ? json_object_new_double_s(value, text) : NULL);
}

static void _flag(json_object *object, const char *key, bool value)
{
	json_object_object_add(object, key, json_object_new_boolean(value));
}

static json_object *_add(json_object *object, const char *key,
			 json_object *value)
{
	json_object_object_add(object, key, value);
	return value;
}

static json_object *_item(json_object *list)
{
	json_object *item = json_object_new_object();

	json_object_array_add(list, item);
	return item;
}

/* Each stretch of a day at one level, with its least confidence. */
static void _put_week(json_object *list, const lb_week_t *week)
{
	static const char *const days[] = {"Mon", "Tue", "Wed", "Thu",
					   "Fri", "Sat", "Sun"};

	for (int from = 0, end; from < LB_WEEK_HOURS; from = end) {
		float confidence = week->confidences[from];
		json_object *item;

		for (end = from + 1;
		     end % DAY_HOURS &&
		     week->percents[end] == week->percents[from];
		     end++)
			confidence = fminf(confidence, week->confidences[end]);
		if (week->percents[from] == LB_UNKNOWN_PERCENT)
			continue;
		item = _item(list);
		_text(item, "day", days[from / DAY_HOURS]);
		_number(item, "from_hour", from % DAY_HOURS);
		_number(item, "until_hour", from % DAY_HOURS + end - from);
		_number(item, "busy", week->percents[from] / 100.0);
		_number(item, "confidence", confidence);
	}
}

static int _compare_diary(const void *name, const void *named)
{
	return strcmp(name, ((const lb_named_diary_t *) named)->node.text);
}

static void _put_node(json_object *item, const viewer_t *viewer, uint32_t node,
		      const lb_vector_t *diaries)
{
	const char *name = lb_machines_name(&viewer->fleet, node);
	const lb_pace_t *pace = &viewer->study.paces.nodes[node];
	const lb_named_diary_t *named =
		diaries->count ? bsearch(name, diaries->items, diaries->count,
					 sizeof(*named), _compare_diary)
			       : NULL;
	json_object *list;
	lb_week_t week;

	_text(item, "name", name);
	_number(item, "speed", pace->speed);
	_number(item, "base_speed",
		lb_machines_at(&viewer->fleet, node)->speed);
	_flag(item, "learned", pace->learned);
	_number(item, "runs", pace->run_count);
	_flag(item, "slow", pace->slow);
	_number(item, "usual_speed", pace->slow ? pace->usual_speed : NAN);
	_number(item, "slow_since", pace->slow ? pace->since_sec : NAN);
	list = _add(item, "week", json_object_new_array());
	if (named &&
	    lb_week_learn(&week, &named->diary, lb_local_hour(viewer->now_sec),
			  viewer->inquiry->light))
		_put_week(list, &week);
}

static int _name_node(const char *name, void *arg, lb_error_t *err)
{
	viewer_t *viewer = arg;
	uint32_t node = lb_machines_find(&viewer->fleet, name);

	if (node == LB_NO_NODE)
		return lb_fail(err, "the history has no node '%s'", name);
	if (++viewer->named_count > MOST_NAMED_NODES)
		return lb_fail(err, "more than the limit of %d nodes",
			       MOST_NAMED_NODES);
	viewer->named[node] = true;
	return 0;
}

static int _put_nodes(json_object *list, viewer_t *viewer, lb_error_t *err)
{
	const char *nodes = viewer->inquiry->selection.nodes;
	lb_vector_t diaries = {0};
	int rc;

	if (*nodes &&
	    !(viewer->named = calloc(viewer->fleet.count + 1, sizeof(bool))))
		return lb_fail(err, "out of memory");
	rc = (*nodes && lb_hostlist_each(nodes, _name_node, viewer, err)) ||
	     lb_store_diaries(viewer->study.store, &diaries, err);
	for (uint32_t n = 0; n < viewer->fleet.count && !rc; n++)
		if (!viewer->named || viewer->named[n])
			_put_node(_item(list), viewer, n, &diaries);
	free(diaries.items);
	return -rc;
}

static void _put_array(json_object *array, const lb_work_t *work, bool tasks)
{
	json_object *list = NULL;
	double sum_sec = 0;

	_number(array, "runs", work->run_count);
	_flag(array, "erratic", work->erratic);
	_number(array, "task_count", (double) work->count);
	if (tasks)
		list = _add(array, "tasks", json_object_new_array());
	for (size_t t = 0; t < work->count; t++) {
		sum_sec += work->tasks[t].work_sec;
		if (list) {
			json_object *item = _item(list);

			_number(item, "index", work->tasks[t].index);
			_number(item, "work", work->tasks[t].work_sec);
		}
	}
	_number(array, "total_work", sum_sec);
}

static void _put_factors(json_object *list, const viewer_t *viewer,
			 uint64_t app)
{
	const lb_paces_t *paces = &viewer->study.paces;

	for (size_t a = 0; a < paces->affinity_count; a++) {
		const lb_affinity_t *affinity = &paces->affinities[a];
		json_object *item;

		if (affinity->app != app ||
		    (viewer->named && !viewer->named[affinity->node]))
			continue;
		item = _item(list);
		_text(item, "node",
		      lb_machines_name(&viewer->fleet, affinity->node));
		_number(item, "factor", affinity->factor);
	}
}

static int _put_topic(json_object *item, const viewer_t *viewer,
		      const lb_dossier_t *dossier, const lb_topic_t *topic,
		      lb_error_t *err)
{
	const lb_inquiry_t *inquiry = viewer->inquiry;
	lb_usage_t usage = lb_habit_usage(&topic->habit);
	lb_ask_t ask = lb_ask_of(&topic->latest);
	lb_run_names_t names;
	json_object *factors;

	if (lb_store_names(viewer->study.store, &topic->latest, &names, err))
		return -1;
	_text(item, "name", names.name);
	_text(item, "app", names.app.text);
	_number(item, "runs", topic->run_count);
	_number(item, "last_end", topic->latest.end_sec);
	_number(item, "work", lb_forecast_sec(&dossier->recent, &ask, 0, 1));
	_text(item, "type",
	      topic->type == LB_TYPE_NONE
		      ? ""
		      : lb_heuristic_name(lb_heuristic_for(&(lb_policy_t){0},
							   topic->type)));
	_number(item, "cpu_efficiency", usage.efficiency);
	_number(item, "mb_per_cpu", usage.mb_per_cpu);
	_number(item, "traffic_bps", usage.traffic_bps);
	if (topic->work.count || topic->work.erratic)
		_put_array(_add(item, "array", json_object_new_object()),
			   &topic->work, *inquiry->selection.name);
	else
		_add(item, "array", NULL);
	factors = _add(item, "node_factors", json_object_new_array());
	if (!inquiry->hide_nodes)
		_put_factors(factors, viewer, topic->latest.app);
	return 0;
}

static int _put_user(json_object *list, const viewer_t *viewer,
		     const lb_user_t *user, lb_error_t *err)
{
	const char *name = viewer->inquiry->selection.name;
	lb_dossier_t dossier;
	int rc = lb_study_user(&viewer->study, user, *name ? name : NULL,
			       &dossier, err);
	const lb_topic_t *topics = dossier.topics.items;

	if (!rc && dossier.topics.count) {
		json_object *item = _item(list), *jobs;

		_text(item, "name", user->name.text);
		_number(item, "uid",
			user->uid == LB_NO_UID ? NAN : (double) user->uid);
		_number(item, "runs", (double) user->run_count);
		_number(item, "name_count", (double) dossier.topics.count);
		jobs = _add(item, "jobs", json_object_new_array());
		for (size_t t = 0;
		     t < MIN(dossier.topics.count, SHOWN_NAMES) && !rc; t++)
			rc = _put_topic(_item(jobs), viewer, &dossier,
					&topics[t], err);
	}
	lb_dossier_clear(&dossier);
	return rc;
}

static bool _is_selected(const lb_inquiry_t *inquiry, const lb_user_t *user)
{
	const lb_selection_t *selection = &inquiry->selection;

	if (selection->uid != LB_NO_UID && selection->uid == user->uid)
		return true;
	return !inquiry->own_only &&
	       (!*selection->user.text ||
		!strcmp(selection->user.text, user->name.text));
}

static int _fill(json_object *view, viewer_t *viewer, const lb_vector_t *users,
		 lb_error_t *err)
{
	const lb_inquiry_t *inquiry = viewer->inquiry;
	const lb_user_t *user = users->items;
	lb_store_state_t state;
	double run_count = 0;
	json_object *list;

	if (lb_store_state(viewer->study.store, &state, err))
		return -1;
	for (size_t u = 0; u < users->count; u++)
		if (_is_selected(inquiry, &user[u]))
			run_count += (double) user[u].run_count;
	_number(view, "runs", run_count);
	_number(view, "limit", (double) state.most_runs);
	_number(view, "read_until",
		state.read.until_sec ? (double) state.read.until_sec : NAN);
	list = _add(view, "nodes",
		    inquiry->hide_nodes ? NULL : json_object_new_array());
	if (list && _put_nodes(list, viewer, err))
		return -1;
	list = _add(view, "users", json_object_new_array());
	for (size_t u = 0; u < users->count; u++)
		if (_is_selected(inquiry, &user[u]) &&
		    _put_user(list, viewer, &user[u], err))
			return -1;
	return 0;
}

int lb_view_fill(json_object *view, const lb_inquiry_t *inquiry,
		 lb_store_t *store, double now_sec, lb_error_t *err)
{
	viewer_t viewer = {.inquiry = inquiry,
			   .study = {.store = store, .fleet = &viewer.fleet},
			   .now_sec = now_sec};
	lb_vector_t users = {0}, runs = {0};
	int rc = lb_store_fleet(store, &viewer.fleet, err) ||
		 lb_store_users(store, &users, err) ||
		 lb_study_nodes(&viewer.study, &users, now_sec, &runs, err) ||
		 _fill(view, &viewer, &users, err);

	free(runs.items);
	free(users.items);
	free(viewer.named);
	lb_paces_clear(&viewer.study.paces);
	lb_machines_clear(&viewer.fleet);
	return -rc;
}
