/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An array's plan, beside what ran. */

#include <math.h>
#include <stdlib.h>

#include "cli/report.h"
#include "daemon/http/handlers.h"
#include "system/clock.h"

lb_plan_file_t *lb_read_plans(lb_request_t *request)
{
	lb_plan_file_t *file;
	lb_error_t err;
	size_t len;
	char *text = lb_state_read(request, LB_PLAN_FILE,
				   LB_MAX_PLAN_FILE_BYTES, &len);

	if (!text) {
		lb_refuse(request, MHD_HTTP_NOT_FOUND,
			  "sched/lbhoa has recorded no plans: " LB_PLAN_FILE
			  ": %m");
		return NULL;
	}
	if (!(file = lb_plan_file_parse(text, len, &err)))
		lb_refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE,
			  LB_PLAN_FILE ": %s", err.text);
	free(text);
	return file;
}

static void _add_time(json_object *object, const char *key, double sec)
{
	lb_json_number(object, key, sec > 0 ? sec : NAN);
}

static void _add_stay(json_object *task, const char *key, const lb_stay_t *stay)
{
	json_object *group = lb_json_group(task, key, *stay->node);

	if (group) {
		lb_json_text(group, "node", stay->node);
		_add_time(group, "start", stay->start_sec);
		_add_time(group, "end", stay->end_sec);
	}
}

static json_object *_plan_json(const lb_filed_plan_t *plan)
{
	json_object *object = lb_reply_object(), *tasks;

	lb_json_number(object, "array_id", plan->array_id);
	lb_json_number(object, "now", lb_wall_sec());
	lb_json_number(object, "planned_at", plan->planned_sec);
	lb_json_flag(object, "enforced", plan->enforced);
	lb_json_flag(object, "timed", plan->timed);
	_add_time(object, "predicted_end", plan->predicted_end_sec);
	_add_time(object, "ended", plan->ended_sec);
	lb_json_number(object, "total", plan->planned_count);
	tasks = lb_json_list(object, "tasks");
	for (size_t t = 0; t < plan->task_count; t++) {
		json_object *task = lb_json_item(tasks);

		lb_json_number(task, "index", plan->tasks[t].index);
		_add_stay(task, "planned", &plan->tasks[t].planned);
		_add_stay(task, "ran", &plan->tasks[t].ran);
		lb_json_flag(task, "failed", plan->tasks[t].failed);
	}
	return object;
}

void lb_get_plan(lb_request_t *request)
{
	/* The file may be large, so one thread at a time has it in memory. */
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	const lb_filed_plan_t *found = NULL;
	uint32_t array_id = 0, uid = 0;
	lb_plan_file_t *file;

	if (lb_find_array(request, &array_id, &uid))
		return;
	if (!array_id) {
		lb_refuse(request, MHD_HTTP_NOT_FOUND,
			  "only job arrays have plans");
		return;
	}
	pthread_mutex_lock(&lock);
	file = lb_read_plans(request);
	for (size_t p = 0; file && p < file->plan_count; p++)
		if (file->plans[p].array_id == array_id &&
		    file->plans[p].uid == uid)
			found = &file->plans[p];
	if (found)
		lb_reply(request, MHD_HTTP_OK, _plan_json(found));
	else if (file)
		lb_refuse(request, MHD_HTTP_NOT_FOUND,
			  "no plan is recorded for array %u", array_id);
	free(file);
	pthread_mutex_unlock(&lock);
}
