/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The totals in the order of lb_plan_totals_t, then each plan and its tasks:
 *
 *   lbhoa plans format 1 plans=1 tasks=1 written=1800000020
 *   totals 3 0.01 3 0.02 1 12 13 1
 *   plan 17 uid=1000 of=1 listed=1 enforced timed 1800000000 1800000012 0
 *   0 n2,1800000000,1800000012 ,0,0 failed
 *   end
 *
 * A plan's times are when it was made, and its predicted and real end. A task
 * has its index, and a node, start and end as planned and as it ran.
 */

#include "formats/plan_file.h"

#include <stdlib.h>

#include "formats/frame.h"

#define KIND "plans"
#define FORMAT_VERSION 1
#define TIME_DECIMALS 3
#define TOTAL_DECIMALS 6
#define MAX_NAME_BYTES 255
#define LEAST_LINE_BYTES 14
#define USUAL_LINE_BYTES 100

#define EACH_TOTAL(totals)                                                     \
	{                                                                      \
		&(totals)->plan_count, &(totals)->plan_cpu_sec,                \
			&(totals)->gap_count, &(totals)->gap_sum,              \
			&(totals)->ended_count, &(totals)->predicted_sec,      \
			&(totals)->actual_sec, &(totals)->error_sec, NULL      \
	}

static size_t _count_tasks(const lb_plan_file_t *file)
{
	size_t count = 0;

	for (size_t p = 0; p < file->plan_count; p++)
		count += file->plans[p].task_count;
	return count;
}

static void _put_stay(lb_pen_t *pen, const lb_stay_t *stay)
{
	lb_put(pen, " ");
	lb_put_clean(pen, stay->node, MAX_NAME_BYTES, " ,");
	lb_put_field(pen, ",", stay->start_sec, TIME_DECIMALS);
	lb_put_field(pen, ",", stay->end_sec, TIME_DECIMALS);
}

static void _put_plan(lb_pen_t *pen, const lb_filed_plan_t *plan)
{
	lb_put_field(pen, "plan ", plan->array_id, 0);
	lb_put_field(pen, " uid=", plan->uid, 0);
	lb_put_field(pen, " of=", plan->planned_count, 0);
	lb_put_field(pen, " listed=", (double) plan->task_count, 0);
	lb_put(pen, plan->enforced ? " enforced" : "");
	lb_put(pen, plan->timed ? " timed" : "");
	lb_put_field(pen, " ", plan->planned_sec, TIME_DECIMALS);
	lb_put_field(pen, " ", plan->predicted_end_sec, TIME_DECIMALS);
	lb_put_field(pen, " ", plan->ended_sec, TIME_DECIMALS);
	lb_put(pen, "\n");
	for (size_t t = 0; t < plan->task_count; t++) {
		const lb_filed_task_t *task = &plan->tasks[t];

		lb_put_number(pen, task->index, 0);
		_put_stay(pen, &task->planned);
		_put_stay(pen, &task->ran);
		lb_put(pen, task->failed ? " failed\n" : "\n");
	}
}

static void _put_file(lb_pen_t *pen, const void *subject)
{
	const lb_plan_file_t *file = subject;
	const double *const totals[] = EACH_TOTAL(&file->totals);

	lb_put_frame(pen, KIND, FORMAT_VERSION);
	lb_put_field(pen, " plans=", (double) file->plan_count, 0);
	lb_put_field(pen, " tasks=", (double) _count_tasks(file), 0);
	lb_put_field(pen, " written=", file->written_sec, TIME_DECIMALS);
	lb_put(pen, "\ntotals");
	for (size_t t = 0; totals[t]; t++)
		lb_put_field(pen, " ", *totals[t], TOTAL_DECIMALS);
	lb_put(pen, "\n");
	for (size_t p = 0; p < file->plan_count; p++)
		_put_plan(pen, &file->plans[p]);
	lb_put(pen, LB_LAST_LINE);
}

char *lb_plan_file_format(const lb_plan_file_t *file)
{
	return lb_compose(_put_file, file,
			  (_count_tasks(file) + file->plan_count + 2) *
				  USUAL_LINE_BYTES);
}

typedef struct {
	lb_cursor_t cursor;
	lb_filed_task_t *tasks; /* those not yet filled */
	size_t task_room;
	char *store;
} reader_t;

static bool _take_number(lb_cursor_t *cursor, const char *lead, double *value)
{
	return lb_take(cursor, lead) && lb_take_number(cursor, value) &&
	       *value >= 0;
}

static bool _take_count(lb_cursor_t *cursor, const char *lead, uint32_t *count)
{
	return lb_take(cursor, lead) && lb_take_count(cursor, count);
}

static bool _take_stay(reader_t *reader, lb_stay_t *stay)
{
	lb_cursor_t *cursor = &reader->cursor;

	if (!lb_take(cursor, " "))
		return false;
	if (!lb_take_stored(cursor, &reader->store, &stay->node))
		stay->node = "";
	return _take_number(cursor, ",", &stay->start_sec) &&
	       _take_number(cursor, ",", &stay->end_sec);
}

static bool _take_task(reader_t *reader, lb_filed_task_t *task)
{
	if (!lb_take_count(&reader->cursor, &task->index) ||
	    !_take_stay(reader, &task->planned) ||
	    !_take_stay(reader, &task->ran))
		return false;
	task->failed = lb_take(&reader->cursor, " failed");
	return lb_take_line_end(&reader->cursor);
}

static bool _take_plan(reader_t *reader, lb_filed_plan_t *plan)
{
	lb_cursor_t *cursor = &reader->cursor;
	uint32_t listed;

	if (!_take_count(cursor, "plan ", &plan->array_id) ||
	    !_take_count(cursor, " uid=", &plan->uid) ||
	    !_take_count(cursor, " of=", &plan->planned_count) ||
	    !_take_count(cursor, " listed=", &listed) ||
	    listed > reader->task_room)
		return false;
	plan->enforced = lb_take(cursor, " enforced");
	plan->timed = lb_take(cursor, " timed");
	if (!_take_number(cursor, " ", &plan->planned_sec) ||
	    !_take_number(cursor, " ", &plan->predicted_end_sec) ||
	    !_take_number(cursor, " ", &plan->ended_sec) ||
	    !lb_take_line_end(cursor))
		return false;
	plan->tasks = reader->tasks;
	plan->task_count = listed;
	reader->tasks += listed;
	reader->task_room -= listed;
	for (size_t t = 0; t < listed; t++)
		if (!_take_task(reader, &plan->tasks[t]))
			return false;
	return true;
}

static bool _take_rest(reader_t *reader, lb_plan_file_t *file)
{
	double *const totals[] = EACH_TOTAL(&file->totals);
	lb_cursor_t *cursor = &reader->cursor;

	if (!_take_number(cursor, " written=", &file->written_sec) ||
	    !lb_take_line_end(cursor) || !lb_take(cursor, "totals"))
		return false;
	for (size_t t = 0; totals[t]; t++)
		if (!_take_number(cursor, " ", totals[t]))
			return false;
	if (!lb_take_line_end(cursor))
		return false;
	for (size_t p = 0; p < file->plan_count; p++)
		if (!_take_plan(reader, &file->plans[p]))
			return false;
	return cursor->at == cursor->end;
}

lb_plan_file_t *lb_plan_file_parse(const char *text, size_t len,
				   lb_error_t *err)
{
	reader_t reader = {.cursor = {text, text + len}};
	uint32_t plan_count, task_count;
	lb_plan_file_t *file;

	if (lb_take_frame(&reader.cursor, KIND, FORMAT_VERSION, err))
		return NULL;
	if (!_take_count(&reader.cursor, " plans=", &plan_count) ||
	    !_take_count(&reader.cursor, " tasks=", &task_count) ||
	    (uint64_t) plan_count + task_count > len / LEAST_LINE_BYTES) {
		lb_fail(err, "line 1 is damaged");
		return NULL;
	}
	if (!(file = calloc(
		      1, sizeof(*file) + plan_count * sizeof(*file->plans) +
				 task_count * sizeof(*reader.tasks) + len))) {
		lb_fail(err, "out of memory");
		return NULL;
	}
	file->plans = (lb_filed_plan_t *) (file + 1);
	file->plan_count = plan_count;
	reader.tasks = (lb_filed_task_t *) (file->plans + plan_count);
	reader.task_room = task_count;
	reader.store = (char *) (reader.tasks + task_count);
	if (_take_rest(&reader, file))
		return file;
	lb_fail(err, "byte %td is damaged", reader.cursor.at - text + 1);
	free(file);
	return NULL;
}
