/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/slurm/record.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/label.h"
#include "formats/phrase.h"

#define TASK_LIST_COLUMNS 40
/* Slurm keeps the two largest numbers for "none" and "all". */
#define MAX_NUMBER (UINT32_MAX - 2)

static bool take_number(lb_cursor_t *cursor, uint32_t *number)
{
	return lb_take_count(cursor, number) && *number <= MAX_NUMBER;
}

lb_job_name_t lb_job_name(uint32_t job_id, uint32_t array_id, uint32_t task,
			  uint32_t het_id, uint32_t component)
{
	if (array_id)
		return (lb_job_name_t){array_id,
				       task > MAX_NUMBER ? LB_NO_INDEX : task,
				       LB_NO_INDEX};
	if (het_id && het_id <= MAX_NUMBER)
		return (lb_job_name_t){het_id, LB_NO_INDEX, component};
	return (lb_job_name_t){job_id, LB_NO_INDEX, LB_NO_INDEX};
}

bool lb_job_name_read(const char *text, lb_job_name_t *name)
{
	lb_cursor_t cursor = {text, text + strlen(text)};
	uint32_t *part = NULL;

	*name = (lb_job_name_t){0, LB_NO_INDEX, LB_NO_INDEX};
	if (!take_number(&cursor, &name->id) || !name->id)
		return false;
	/* squeue's name for an array's pending tasks. */
	if (lb_take(&cursor, "_["))
		return !cursor.at[strspn(cursor.at, "0123456789,-:%.~]")];
	if (lb_take(&cursor, "_"))
		part = &name->task;
	else if (lb_take(&cursor, "+"))
		part = &name->component;
	return (!part || take_number(&cursor, part)) && cursor.at == cursor.end;
}

lb_short_text_t lb_record_label(const lb_record_t *record)
{
	const lb_job_name_t *name = &record->name;
	lb_short_text_t out;
	size_t len = snprintf(out.text, sizeof(out.text), "%u", name->id);
	char *rest = out.text + len;
	size_t room = sizeof(out.text) - len;

	if (name->task != LB_NO_INDEX)
		snprintf(rest, room, "_%u", name->task);
	else if (name->component != LB_NO_INDEX)
		snprintf(rest, room, "+%u", name->component);
	else if (*record->waiting_tasks)
		snprintf(rest, room, "_[%.*s]", TASK_LIST_COLUMNS,
			 lb_label(record->waiting_tasks, TASK_LIST_COLUMNS)
				 .text);
	return out;
}

static bool ranges_hold(const char *ranges, uint32_t index)
{
	lb_cursor_t cursor = {ranges, ranges + strlen(ranges)};
	uint32_t first;

	while (lb_take_count(&cursor, &first)) {
		uint32_t last = first, step = 1;

		if (lb_take(&cursor, "-"))
			lb_take_count(&cursor, &last);
		if (lb_take(&cursor, ":"))
			lb_take_count(&cursor, &step);
		if (step && index >= first && index <= last &&
		    (index - first) % step == 0)
			return true;
		lb_take(&cursor, ",");
	}
	return false;
}

bool lb_record_select(lb_record_t *record, const lb_job_name_t *name)
{
	if (name->task == LB_NO_INDEX && name->component == LB_NO_INDEX)
		return record->name.id == name->id ||
		       record->job_id == name->id;
	if (record->name.id != name->id)
		return false;
	if (name->component != LB_NO_INDEX)
		return record->name.component == name->component;
	if (ranges_hold(record->waiting_tasks, name->task))
		record->name.task = name->task;
	return record->name.task == name->task;
}

static bool mask_has(const char *digits, size_t len, size_t index)
{
	int digit =
		index / 4 < len ? tolower(digits[len - 1 - index / 4]) : '0';

	return (isdigit(digit) ? digit - '0' : digit - 'a' + 10) >> index % 4 &
	       1;
}

char *lb_task_ranges(const char *mask)
{
	const char *separator = "";
	char *text = NULL;
	size_t size, len;
	FILE *out;

	if (strncmp(mask, "0x", 2) != 0)
		return strdup(mask);
	mask += 2;
	len = strspn(mask, "0123456789abcdefABCDEF");
	if (!(out = open_memstream(&text, &size)))
		return NULL;
	for (size_t index = 0; index < len * 4; index++) {
		size_t first = index;

		if (!mask_has(mask, len, index))
			continue;
		while (mask_has(mask, len, index + 1))
			index++;
		fprintf(out, "%s%zu", separator, first);
		if (index > first)
			fprintf(out, "-%zu", index);
		separator = ",";
	}
	fclose(out);
	return text;
}

int lb_record_compare(const void *left, const void *right)
{
	const lb_record_t *a = left, *b = right;

	if (a->pending != b->pending)
		return a->pending ? -1 : 1;
	if (a->name.task != b->name.task)
		return a->name.task < b->name.task ? -1 : 1;
	return (a->job_id > b->job_id) - (a->job_id < b->job_id);
}

void lb_record_clear(lb_record_t *record)
{
	free(record->waiting_tasks);
	free(record->job_name);
	free(record->state);
	free(record->nodes);
	free(record->comment);
	free(record->system_comment);
	free(record->reason);
}
