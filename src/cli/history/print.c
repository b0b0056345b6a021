/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/history/print.h"

#include <json_visit.h>
#include <math.h>
#include <stdio.h>

#include "cli/report.h"
#include "formats/label.h"
#include "formats/trace/trace.h"

#define NAME_COLUMNS 24

#define EACH(item, list) for (size_t at = 0; ((item) = item_at(list, at)); at++)

/* These take anything, as the answer may be another version's. */
static json_object *field(json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

static json_object *item_at(json_object *list, size_t at)
{
	return json_object_is_type(list, json_type_array)
		       ? json_object_array_get_idx(list, at)
		       : NULL;
}

static double number(json_object *object, const char *key)
{
	return field(object, key) ? json_object_get_double(field(object, key))
				  : NAN;
}

static bool flag(json_object *object, const char *key)
{
	return json_object_get_boolean(field(object, key));
}

static const char *text(json_object *object, const char *key)
{
	return field(object, key) ? json_object_get_string(field(object, key))
				  : "-";
}

static const char *plural(double count)
{
	return count == 1 ? "" : "s";
}

static void print_name(json_object *object)
{
	lb_label_t label = lb_label(text(object, "name"), INT_MAX);

	printf("%s%*s ", label.text,
	       label.columns < NAME_COLUMNS ? NAME_COLUMNS - label.columns : 0,
	       "");
}

static void print_node(json_object *node)
{
	json_object *spell;

	print_name(node);
	printf("%6.3g %6.3g %6.0f  ", number(node, "speed"),
	       number(node, "base_speed"), number(node, "runs"));
	if (flag(node, "slow"))
		printf("slow since %s, usually %.3g\n",
		       lb_time_text(number(node, "slow_since")).text,
		       number(node, "usual_speed"));
	else
		puts(flag(node, "learned") ? "learned" : "base");
	EACH(spell, field(node, "week"))
	{
		printf("  %s %02.0f:00-%02.0f:00 %.0f%% busy, confidence "
		       "%.2f\n",
		       text(spell, "day"), number(spell, "from_hour"),
		       number(spell, "until_hour"), 100 * number(spell, "busy"),
		       number(spell, "confidence"));
	}
}

static void print_job(json_object *job)
{
	json_object *array = field(job, "array"), *item;
	double work_sec = number(job, "work");

	print_name(job);
	printf("%6.0f %-19s %-8s ", number(job, "runs"),
	       lb_time_text(number(job, "last_end")).text, text(job, "type"));
	if (flag(array, "erratic"))
		puts("differs in each run");
	else if (array)
		printf("%s in %.0f task%s\n",
		       lb_span_text(number(array, "total_work")).text,
		       number(array, "task_count"),
		       plural(number(array, "task_count")));
	else
		puts(isnan(work_sec) ? "-" : lb_span_text(work_sec).text);
	EACH(item, field(job, "node_factors"))
	{
		printf("  on %s: %.2f times the node's speed\n",
		       text(item, "node"), number(item, "factor"));
	}
	EACH(item, field(array, "tasks"))
	{
		printf("  task %.0f: %.1f s\n", number(item, "index"),
		       number(item, "work"));
	}
}

static void print_user(json_object *user)
{
	double hidden = number(user, "name_count");
	json_object *job;

	printf("\nUser %s\n%-*s   RUNS %-19s %-8s WORK\n", text(user, "name"),
	       NAME_COLUMNS, "JOB", "LAST_END", "TYPE");
	EACH(job, field(user, "jobs"))
	{
		print_job(job);
		hidden--;
	}
	if (hidden > 0)
		printf("and %.0f older name%s, which --name shows\n", hidden,
		       plural(hidden));
}

static void print_view(json_object *view)
{
	double runs = number(view, "runs");
	json_object *item;

	printf("%.0f run%s; ", runs, plural(runs));
	if (field(view, "read_until"))
		printf("accounting has been read up to %s\n",
		       lb_time_text(number(view, "read_until")).text);
	else
		puts("accounting has not been read");
	if (item_at(field(view, "nodes"), 0))
		printf("\n%-*s  SPEED   BASE   RUNS  STATE\n", NAME_COLUMNS,
		       "NODE");
	EACH(item, field(view, "nodes"))
	{
		print_node(item);
	}
	EACH(item, field(view, "users"))
	{
		print_user(item);
	}
}

static void print_skips(json_object *skipped, const char *key,
			const char *reason)
{
	if (number(skipped, key) > 0)
		printf("Skipped: %.0f %s\n", number(skipped, key), reason);
}

static void print_import(json_object *counts)
{
	json_object *skipped = field(counts, "skipped");
	double added = number(counts, "added");

	printf("Added %.0f run%s; %.0f known already\n", added, plural(added),
	       number(counts, "known"));
	for (lb_skip_t s = 0; s < LB_SKIP_COUNT; s++)
		print_skips(skipped, lb_skip_name(s), lb_skip_reason(s));
	print_skips(skipped, "without_user", "with no user");
	if (number(counts, "trimmed") > 0)
		printf("Dropped the oldest %.0f, to keep within HistoryJobs\n",
		       number(counts, "trimmed"));
}

/* NOLINTBEGIN(readability-non-const-parameter): json-c sets the type. */
static int clean(json_object *value, int flags, json_object *parent,
		 const char *key, size_t *index, void *arg)
{
	(void) flags, (void) parent, (void) key, (void) index, (void) arg;
	if (json_object_is_type(value, json_type_string))
		json_object_set_string(
			value,
			lb_label(json_object_get_string(value), INT_MAX).text);
	return JSON_C_VISIT_RETURN_CONTINUE;
}
/* NOLINTEND(readability-non-const-parameter) */

void lb_history_print(const lb_history_options_t *options, json_object *answer)
{
	double forgotten = number(answer, "forgotten");

	json_c_visit(answer, 0, clean, NULL);
	if (options->json) {
		lb_json_print(answer);
		return;
	}
	if (options->files)
		print_import(answer);
	else if (options->inquiry.forget)
		printf("Forgot %.0f run%s\n", forgotten, plural(forgotten));
	else
		print_view(answer);
	json_object_put(answer);
}
