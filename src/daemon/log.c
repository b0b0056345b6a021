/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/log.h"

#include <inttypes.h>
#include <json.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "system/clock.h"

#define QUIET_SEC 60.0
#define LINE_BYTES 1024

static const char *const names[LB_COUNT_KINDS] = {
	[LB_COUNT_ACCEPTED] = "accepted",
	[LB_COUNT_PUBLISHED] = "published",
	[LB_COUNT_ANSWERED] = "answered",
	[LB_COUNT_POLLED] = "polled",
	[LB_COUNT_RECORDED] = "recorded",
	[LB_COUNT_STUDIED] = "studied",
	[LB_COUNT_OVERSIZED] = "oversized",
	[LB_COUNT_FORGED] = "forged",
	[LB_COUNT_EXPIRED] = "expired",
	[LB_COUNT_REPLAYED] = "replayed",
	[LB_COUNT_WRONG_USER] = "wrong_user",
	[LB_COUNT_MALFORMED] = "malformed",
	[LB_COUNT_UNKNOWN_NODE] = "unknown_node",
	[LB_COUNT_WRONG_ADDRESS] = "wrong_address",
	[LB_COUNT_UNRESOLVED] = "unresolved",
	[LB_COUNT_NO_MUNGE] = "no_munge",
	[LB_COUNT_LOST] = "lost",
	[LB_COUNT_QUERY_REFUSED] = "query_refused",
	[LB_COUNT_QUERY_DROPPED] = "query_dropped",
	[LB_COUNT_WRITE_FAILED] = "write_failed",
	[LB_COUNT_POLL_FAILED] = "poll_failed",
	[LB_COUNT_HISTORY_FAILED] = "history_failed",
	[LB_COUNT_CATALOGUE_FAILED] = "catalogue_failed",
	[LB_COUNT_NO_SLURMDBD] = "no_slurmdbd",
	[LB_COUNT_NO_SLURMCTLD] = "no_slurmctld",
	[LB_COUNT_HTTP_DROPPED] = "http_dropped",
	[LB_COUNT_NO_SLURMRESTD] = "no_slurmrestd",
	[LB_COUNT_HTTP_ANSWERED] = "http_answered",
	[LB_COUNT_HTTP_REFUSED] = "http_refused"};

static bool use_json;
/* Protects the two arrays. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t counts[LB_COUNT_KINDS];
static double quiet_until_sec[LB_COUNT_KINDS];

void lb_log_use_json(void)
{
	use_json = true;
}

/* Takes over totals, which may be NULL. */
static void _print_json(const char *event, const char *text,
			json_object *totals)
{
	json_object *line = json_object_new_object();

	if (!line) {
		json_object_put(totals);
		return;
	}
	json_object_object_add(line, "version", json_object_new_int(1));
	json_object_object_add(line, "time", json_object_new_int64(time(NULL)));
	json_object_object_add(line, "event", json_object_new_string(event));
	json_object_object_add(line, "message", json_object_new_string(text));
	if (totals)
		json_object_object_add(line, "counts", totals);
	puts(json_object_to_json_string_ext(line,
					    JSON_C_TO_STRING_NOSLASHESCAPE));
	fflush(stdout);
	json_object_put(line);
}

void lb_log(const char *event, const char *format, ...)
{
	char text[LINE_BYTES];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	for (char *c = text; *c; c++)
		if (*c < ' ' || *c > '~')
			*c = '?';
	if (use_json)
		_print_json(event, text, NULL);
	else
		fprintf(stderr, "lbhoad: %s: %s\n", event, text);
}

void lb_count(lb_count_t kind, uint64_t more)
{
	pthread_mutex_lock(&lock);
	counts[kind] += more;
	pthread_mutex_unlock(&lock);
}

void lb_complain(lb_count_t kind, const char *format, ...)
{
	double now_sec = lb_now_sec();
	char text[LINE_BYTES];
	uint64_t count;
	va_list args;
	bool due;

	pthread_mutex_lock(&lock);
	count = ++counts[kind];
	if ((due = now_sec >= quiet_until_sec[kind]))
		quiet_until_sec[kind] = now_sec + QUIET_SEC;
	pthread_mutex_unlock(&lock);
	if (!due)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	lb_log(names[kind], "%s (%" PRIu64 " so far)", text, count);
}

const char *lb_count_name(lb_count_t kind)
{
	return names[kind];
}

void lb_counts_read(uint64_t copy[LB_COUNT_KINDS])
{
	pthread_mutex_lock(&lock);
	memcpy(copy, counts, sizeof(counts));
	pthread_mutex_unlock(&lock);
}

void lb_log_counts(void)
{
	json_object *totals = use_json ? json_object_new_object() : NULL;
	uint64_t copy[LB_COUNT_KINDS];
	char text[LINE_BYTES];
	size_t len = 0;

	lb_counts_read(copy);
	for (lb_count_t k = 0; k < LB_COUNT_KINDS; k++) {
		len += snprintf(text + len, sizeof(text) - len, "%s%s=%" PRIu64,
				k ? " " : "", names[k], copy[k]);
		if (totals)
			json_object_object_add(totals, names[k],
					       json_object_new_int64(copy[k]));
	}
	if (totals)
		_print_json("counts", text, totals);
	else
		lb_log("counts", "%s", text);
}
