/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Jobs, as slurmrestd shows them to the token. */

#include <stdio.h>
#include <stdlib.h>

#include "cli/report.h"
#include "daemon/http/handlers.h"
#include "daemon/http/rest.h"
#include "daemon/http/rest_fields.h"
#include "formats/vector.h"

#define MAX_LISTED 1000

typedef struct {
	lb_job_name_t name; /* with an id of 0, all of uid's are wanted */
	uid_t uid;
	lb_vector_t jobs; /* of lb_rest_job_t */
} search_t;

static int _offer(void *context, size_t index, json_object *object)
{
	search_t *search = context;
	lb_rest_job_t job, *kept = NULL;
	int rc = lb_rest_job_read(object, &job);

	(void) index;
	if (!rc &&
	    (search->name.id ? lb_record_select(&job.record, &search->name)
			     : job.uid == search->uid) &&
	    !(kept = lb_vector_grow(&search->jobs, 1, sizeof(*kept), NULL)))
		rc = -1;
	if (kept)
		*kept = job;
	else
		lb_rest_job_clear(&job);
	return rc;
}

static void _clear(search_t *search)
{
	for (size_t j = 0; j < search->jobs.count; j++)
		lb_rest_job_clear((lb_rest_job_t *) search->jobs.items + j);
	free(search->jobs.items);
}

/* Finds at least one record, or fails. */
static int _find(lb_request_t *request, search_t *search)
{
	char path[32];

	if (lb_rest_token(request))
		return -1;
	if (!lb_job_name_read(request->args[0], &search->name))
		return lb_refuse(request, MHD_HTTP_BAD_REQUEST,
				 "expected a job like 12, 12_3 or 12+1");
	snprintf(path, sizeof(path), "job/%u", search->name.id);
	if (lb_rest_call(request, &(lb_rest_call_t){.path = path,
						    .list = "jobs",
						    .on_item = _offer,
						    .context = search}))
		return -1;
	return search->jobs.count
		       ? 0
		       : lb_refuse(request, MHD_HTTP_NOT_FOUND, LB_NO_SUCH_JOB);
}

static int _compare_for_reading(const void *left, const void *right)
{
	const lb_rest_job_t *a = left, *b = right;

	return lb_record_compare(&a->record, &b->record);
}

static int _compare_latest_first(const void *left, const void *right)
{
	const lb_rest_job_t *a = left, *b = right;

	if (a->submit_sec != b->submit_sec)
		return a->submit_sec > b->submit_sec ? -1 : 1;
	if (a->record.name.id != b->record.name.id)
		return a->record.name.id > b->record.name.id ? -1 : 1;
	return _compare_for_reading(a, b);
}

static void _list(lb_request_t *request, search_t *search,
		  int (*compare)(const void *, const void *))
{
	json_object *object = lb_reply_object(), *list;
	lb_rest_job_t *jobs = search->jobs.items;
	size_t count = search->jobs.count;

	if (count)
		qsort(jobs, count, sizeof(*jobs), compare);
	lb_json_number(object, "total", (double) count);
	list = lb_json_list(object, "jobs");
	for (size_t j = 0; j < count && j < MAX_LISTED; j++)
		json_object_array_add(
			list,
			lb_rest_job_json(&jobs[j], request->site.adaptive));
	lb_reply(request, MHD_HTTP_OK, object);
}

void lb_get_job(lb_request_t *request)
{
	search_t search = {0};

	if (!_find(request, &search))
		_list(request, &search, _compare_for_reading);
	_clear(&search);
}

void lb_get_jobs(lb_request_t *request)
{
	lb_account_t account;
	search_t search = {0};

	if (lb_rest_account(request, &account))
		return;
	search.uid = account.uid;
	if (!lb_rest_call(request, &(lb_rest_call_t){.lane = LB_LANE_QUEUE,
						     .path = "jobs",
						     .list = "jobs",
						     .on_item = _offer,
						     .context = &search}))
		_list(request, &search, _compare_latest_first);
	_clear(&search);
}

int lb_find_array(lb_request_t *request, uint32_t *array_id, uint32_t *uid)
{
	search_t search = {0};
	int rc = _find(request, &search);
	const lb_rest_job_t *job = search.jobs.items;

	if (!rc && job) {
		*array_id = job->array_id;
		*uid = job->uid;
	}
	_clear(&search);
	return rc;
}
