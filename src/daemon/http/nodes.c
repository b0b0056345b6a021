/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The nodes, and each one's week. */

#include <curl/curl.h>
#include <math.h>
#include <stdlib.h>

#include "cli/nodes/print.h"
#include "cli/report.h"
#include "core/knowledge/calendar_windows.h"
#include "daemon/answer.h"
#include "daemon/http/handlers.h"
#include "daemon/http/rest.h"
#include "formats/text.h"
#include "system/clock.h"

static int _note_node(void *shown, size_t index, json_object *node)
{
	(void) index;
	*(bool *) shown = node;
	return 0;
}

/* Slurm knows its operators, so it is asked for one node in their name. */
static bool _is_shown_a_node(lb_request_t *request)
{
	lb_daemon_t *daemon = request->daemon;
	char path[1024], *name = NULL;
	bool shown = false;

	pthread_mutex_lock(&daemon->lock);
	if (daemon->roster.count)
		name = curl_easy_escape(NULL, daemon->roster.members[0]->name,
					0);
	pthread_mutex_unlock(&daemon->lock);
	if (!name)
		return false;
	snprintf(path, sizeof(path), "node/%s", name);
	curl_free(name);
	return !lb_rest_call(request, &(lb_rest_call_t){.path = path,
							.list = "nodes",
							.on_item = _note_node,
							.context = &shown}) &&
	       shown;
}

int lb_admit_to_nodes(lb_request_t *request)
{
	if (!lb_nodes_are_private(request->daemon))
		return 0;
	if (request->authorization) {
		if (_is_shown_a_node(request))
			return 0;
		/* That refusal does not tell a bad token from a plain user's.
		 */
		if (request->status >= MHD_HTTP_INTERNAL_SERVER_ERROR ||
		    lb_rest_verify(request, LB_LANE_QUICK))
			return -1;
	}
	return lb_refuse(request, MHD_HTTP_FORBIDDEN,
			 "with PrivateData=nodes, only the token of an "
			 "operator or admin shows the nodes");
}

int lb_read_status(lb_request_t *request, lb_status_t *status)
{
	lb_error_t err;
	size_t len;
	char *text = lb_state_read(request, LB_STATUS_FILE, LB_MAX_ANSWER_BYTES,
				   &len);
	int rc;

	if (!text)
		return lb_refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE,
				 "select/adaptive has written no table of "
				 "nodes: " LB_STATUS_FILE ": %m");
	if ((rc = lb_status_parse(text, len, status, &err)))
		lb_refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE,
			  LB_STATUS_FILE ": %s", err.text);
	free(text);
	return rc;
}

static void _make_nodes(lb_request_t *request)
{
	double now_sec = lb_wall_sec();
	lb_status_t status = {0};

	if (lb_read_status(request, &status))
		return;
	if (now_sec - status.written_sec > LB_STATUS_STALE_SEC)
		lb_refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE,
			  "the table of nodes is %s old: slurmctld is down, or "
			  "without select/adaptive",
			  lb_span_text(now_sec - status.written_sec).text);
	else
		lb_reply(request, MHD_HTTP_OK, lb_nodes_json(&status, now_sec));
	free(status.nodes);
}

void lb_get_nodes(lb_request_t *request)
{
	static lb_reply_cache_t cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

	if (!lb_admit_to_nodes(request))
		lb_reply_cached(request, &cache, _make_nodes);
}

/* NAN if no window touches the hour. */
static double _calendar_mean(const lb_calendar_t *calendar, int64_t hour)
{
	int64_t end_min = (hour + 1) * 60, until_min;
	double mean = NAN;

	for (int64_t min = hour * 60; calendar && min < end_min;
	     min = until_min) {
		double level = lb_calendar_level(calendar, min, &until_min);

		if (until_min > end_min)
			until_min = end_min;
		if (!isnan(level))
			mean = fmax(mean, 0) +
			       level * (double) (until_min - min) / 60;
	}
	return mean;
}

static double _share(uint8_t percent)
{
	return percent <= 100 ? percent / 100.0 : NAN;
}

static void _add_hours(json_object *object, const char *key,
		       const double shares[LB_WEEK_HOURS])
{
	json_object *list = lb_json_list(object, key);

	for (size_t h = 0; h < LB_WEEK_HOURS; h++)
		json_object_array_add(
			list, isnan(shares[h])
				      ? NULL
				      : json_object_new_double_s(
						shares[h],
						lb_number_text(round(shares[h] *
								     1000) /
							       1000)
							.text));
}

void lb_get_week(lb_request_t *request)
{
	double measured[LB_WEEK_HOURS], learned[LB_WEEK_HOURS],
		owned[LB_WEEK_HOURS], light;
	int64_t now = lb_local_hour(lb_wall_sec());
	int64_t place = lb_hour_of_week(now), monday = now - place;
	lb_daemon_t *daemon = request->daemon;
	const char *name = request->args[0];
	lb_diary_t diary = {0};
	const lb_member_t *member;
	json_object *object;
	uint32_t calendar;
	lb_week_t week;

	if (lb_admit_to_nodes(request))
		return;
	pthread_mutex_lock(&daemon->lock);
	if ((member = lb_roster_find(&daemon->roster, name)))
		diary = member->outside.diary;
	light = daemon->config->policy.cpu.light;
	calendar = lb_config_node(daemon->config, name)->calendar;
	for (int64_t h = 0; h < LB_WEEK_HOURS; h++)
		owned[h] = _calendar_mean(
			calendar ? daemon->config->calendars[calendar - 1]
				 : NULL,
			monday + h);
	pthread_mutex_unlock(&daemon->lock);
	if (!member) {
		lb_refuse(request, MHD_HTTP_NOT_FOUND,
			  "the cluster has no node \"%s\"", name);
		return;
	}
	lb_week_learn(&week, &diary, now, light);
	for (int64_t h = 0; h < LB_WEEK_HOURS; h++) {
		measured[h] = _share(lb_diary_percent(
			&diary, monday + h - (h > place ? LB_WEEK_HOURS : 0)));
		learned[h] = _share(week.percents[h]);
	}
	object = lb_reply_object();
	lb_json_text(object, "node", name);
	lb_json_number(object, "hour", (double) place);
	_add_hours(object, "measured", measured);
	_add_hours(object, "learned", learned);
	_add_hours(object, "calendar", owned);
	lb_reply(request, MHD_HTTP_OK, object);
}
