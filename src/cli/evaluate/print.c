/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The score as tables, or as JSON. */

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "cli/evaluate/score.h"
#include "cli/report.h"

typedef struct {
	const char *key, *label;
} name_t;

static const name_t time_methods[LB_TIME_METHODS] = {
	[LB_TIME_BY_LBHOA] = {"lbhoa", "lbhoa"},
	[LB_TIME_BY_LIMIT] = {"time_limit", "time limit"},
	[LB_TIME_BY_LAST_TWO] = {"last_two", "user's last two"},
};

static const name_t type_methods[LB_TYPE_METHODS] = {
	[LB_TYPE_BY_LBHOA] = {"lbhoa", "lbhoa"},
	[LB_TYPE_BY_REQUEST] = {"request", "request"},
	[LB_TYPE_BY_COMMONEST] = {"most_common", "most common"},
	[LB_TYPE_BY_LAST] = {"last", "user's last"},
};

static void print_count(uint64_t count, const char *reason)
{
	if (count)
		printf("; %" PRIu64 " %s", count, reason);
}

static void print_cell(double value, int decimals)
{
	if (isnan(value))
		printf(" %16s", "-");
	else
		printf(" %16.*f", decimals, value);
}

static void print_times(const lb_score_t *score)
{
	if (!score->timed_jobs) {
		puts("\nRun time: no job was submitted after another of its "
		     "user's had ended.");
		return;
	}
	printf("\nRun time, jobs scored: %zu\n%-16s %16s %16s\n",
	       score->timed_jobs, "METHOD", "MEAN ERROR (S)",
	       "MEAN |LN RATIO|");
	for (lb_time_method_t m = 0; m < LB_TIME_METHODS; m++) {
		printf("%-16s", time_methods[m].label);
		print_cell(score->error_sec[m], 1);
		print_cell(score->log_error[m], 3);
		putchar('\n');
	}
}

static void print_types(const lb_score_t *score)
{
	if (!score->typed_jobs) {
		puts("\nType: no job with type: in its comment followed "
		     "another of its user's.");
		return;
	}
	printf("\nType, jobs scored: %zu, repeats of a name: %zu\n%-16s %16s "
	       "%16s %16s\n",
	       score->typed_jobs, score->repeats, "METHOD", "MISSED (%)",
	       "OF REPEATS (%)", "GIVEN NO TYPE");
	for (lb_type_method_t m = 0; m < LB_TYPE_METHODS; m++) {
		printf("%-16s", type_methods[m].label);
		print_cell(100 * score->type_error[m], 1);
		print_cell(100 * score->repeat_error[m], 1);
		printf(" %16zu\n", score->untyped[m]);
	}
}

void lb_score_print_text(const lb_cases_t *cases, const lb_score_t *score)
{
	printf("Jobs: %zu replayed", cases->list.count);
	for (lb_skip_t skip = 0; skip < LB_SKIP_COUNT; skip++)
		print_count(cases->skipped[skip], lb_skip_reason(skip));
	print_count(cases->without_user, "with no user");
	print_count(cases->duplicates, "listed again");
	putchar('\n');
	print_times(score);
	print_types(score);
}

void lb_score_print_json(const lb_cases_t *cases, const lb_score_t *score)
{
	json_object *report = json_object_new_object(), *skipped, *times,
		    *types;

	lb_json_number(report, "version", 1);
	lb_json_number(report, "jobs", (double) cases->list.count);
	skipped = lb_json_group(report, "skipped", true);
	for (lb_skip_t skip = 0; skip < LB_SKIP_COUNT; skip++)
		lb_json_number(skipped, lb_skip_name(skip),
			       (double) cases->skipped[skip]);
	lb_json_number(skipped, "no_user", (double) cases->without_user);
	lb_json_number(skipped, "duplicate", (double) cases->duplicates);

	times = lb_json_group(report, "run_time", true);
	lb_json_number(times, "jobs", (double) score->timed_jobs);
	types = lb_json_group(report, "type", true);
	lb_json_number(types, "jobs", (double) score->typed_jobs);
	lb_json_number(types, "repeats", (double) score->repeats);
	for (lb_time_method_t m = 0; m < LB_TIME_METHODS; m++) {
		json_object *group =
			lb_json_group(times, time_methods[m].key, true);

		lb_json_number(group, "mean_error", score->error_sec[m]);
		lb_json_number(group, "mean_log_ratio", score->log_error[m]);
	}
	for (lb_type_method_t m = 0; m < LB_TYPE_METHODS; m++) {
		json_object *group =
			lb_json_group(types, type_methods[m].key, true);

		lb_json_number(group, "missed", score->type_error[m]);
		lb_json_number(group, "missed_repeats", score->repeat_error[m]);
		lb_json_number(group, "untyped", (double) score->untyped[m]);
	}
	lb_json_print(report);
}
