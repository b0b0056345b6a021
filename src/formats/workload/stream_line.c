/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/workload/stream_line.h"

#include <math.h>
#include <stdio.h>

#include "core/number.h"
#include "formats/config/values.h"
#include "formats/workload/workload.h"

typedef enum {
	TEXT,
	NUMBER,
	NUMBERS, /* or a list of them */
	WHOLE,
	FLAG,
	TYPE
} form_t;

enum {
	JOB = 1 << LB_STREAM_JOB,
	KIND = 1 << LB_STREAM_KIND,
	LOAD = 1 << LB_STREAM_LOAD
};

static const struct {
	const char *name;
	form_t form;
	unsigned lines;
} keys[LB_STREAM_KEY_COUNT] = {
	[LB_STREAM_JOB] = {"Job", TEXT, JOB},
	[LB_STREAM_KIND] = {"Kind", TEXT, JOB | KIND},
	[LB_STREAM_LOAD] = {"Load", TEXT, LOAD},
	[LB_STREAM_AT] = {"At", NUMBER, JOB | LOAD},
	[LB_STREAM_COUNT] = {"Count", WHOLE, JOB | LOAD},
	[LB_STREAM_GAP] = {"Gap", NUMBER, JOB | LOAD},
	[LB_STREAM_FOR] = {"For", NUMBER, LOAD},
	[LB_STREAM_PERCENT] = {"Percent", NUMBER, LOAD},
	[LB_STREAM_AFTER] = {"After", TEXT, JOB},
	[LB_STREAM_SEQUENTIAL] = {"Sequential", FLAG, JOB},
	[LB_STREAM_WORK] = {"Work", NUMBERS, JOB | KIND},
	[LB_STREAM_CPUS] = {"CPUs", WHOLE, JOB | KIND},
	[LB_STREAM_NODES] = {"Nodes", WHOLE, JOB | KIND},
	[LB_STREAM_MEMORY] = {"MemoryMB", NUMBER, JOB | KIND},
	[LB_STREAM_TIME_LIMIT] = {"LimitSec", NUMBER, JOB | KIND},
	[LB_STREAM_TYPE] = {"Type", TYPE, JOB | KIND},
	[LB_STREAM_USER] = {"User", TEXT, JOB | KIND},
	[LB_STREAM_TASKS] = {"Tasks", WHOLE, JOB | KIND},
	[LB_STREAM_THROTTLE] = {"Throttle", WHOLE, JOB | KIND},
	[LB_STREAM_COMM] = {"Comm", TEXT, JOB | KIND},
	[LB_STREAM_HINTS] = {"Hints", FLAG, JOB | KIND},
	[LB_STREAM_THREADS] = {"Threads", WHOLE, JOB | KIND},
	[LB_STREAM_USES] = {"UsesMB", NUMBER, JOB | KIND},
	[LB_STREAM_TRANSFER] = {"TransferMB", NUMBER, JOB | KIND},
	[LB_STREAM_MOVE] = {"Move", FLAG, JOB | KIND},
	[LB_STREAM_HOME] = {"Home", TEXT, JOB | KIND},
};

int lb_stream_line_kind(const char *text)
{
	static const char *const openings[] = {"job", "kind", "load"};

	for (int k = 0; k <= LB_STREAM_LOAD; k++)
		if (lb_line_opens_with(text, openings[k]))
			return k;
	return -1;
}

/* Returns what was expected, or NULL if the text is that. */
static const char *read_value(form_t form, const char *text, lb_draw_t *draw)
{
	static const char *const flags[] = {"no", "yes", "false", "true", NULL};
	lb_job_type_t type = LB_TYPE_NONE;
	char token[64];
	uint32_t whole;
	int flag;

	if (form == TEXT)
		return *text ? NULL : "a value";
	if (form == NUMBERS && strchr(text, ',') && !strchr(text, '('))
		return NULL;
	*draw = (lb_draw_t){.kind = LB_DRAW_FIXED};
	if (form == FLAG) {
		flag = lb_find_word(flags, span_of(text));
		draw->a = flag & 1;
		return flag < 0 ? "yes or no" : NULL;
	}
	if (form == TYPE) {
		snprintf(token, sizeof(token), "type:%s", text);
		lb_hints_comment_type(token, &type, NULL);
		draw->a = type;
		return type ? NULL : "cpu, parallel, mem or net";
	}
	if (form != WHOLE)
		return lb_draw_read(text, draw)
			       ? NULL
			       : "a number such as 1.5, or exp(MEAN), "
				 "uniform(FROM,TO) or lognormal(MEDIAN,SIGMA)";
	if (!lb_read_uint32(text, strlen(text), &whole) || !whole ||
	    whole > LB_MAX_WORKLOAD_TASKS)
		return "a whole number from 1 to 20000000";
	draw->a = whole;
	return NULL;
}

static int fail_key(const char *name, lb_stream_key_t opening, lb_error_t *err)
{
	char list[300] = "";
	int len = 0;

	for (int k = 0; k < LB_STREAM_KEY_COUNT; k++)
		if (k != (int) opening && keys[k].lines & 1U << opening)
			len += snprintf(list + len, sizeof(list) - len, "%s%s",
					len ? ", " : "", keys[k].name);
	return lb_fail(err, "unknown key %.60s; a %s line takes %s", name,
		       keys[opening].name, list);
}

int lb_stream_line_read(char *text, lb_stream_line_t *line, lb_error_t *err)
{
	char *name, *value;
	int more;

	*line = (lb_stream_line_t){.opens_with = lb_stream_line_kind(text)};
	while ((more = lb_line_next_pair(&text, &name, &value, err)) > 0) {
		const char *wanted;
		int k = 0;

		while (k < LB_STREAM_KEY_COUNT &&
		       strcasecmp(name, keys[k].name) != 0)
			k++;
		if (k == LB_STREAM_KEY_COUNT ||
		    !(keys[k].lines & 1U << line->opens_with))
			return fail_key(name, line->opens_with, err);
		if (line->of[k].text)
			return lb_fail(err, "%s is given twice", keys[k].name);
		line->of[k].text = value;
		if ((wanted = read_value(keys[k].form, value,
					 &line->of[k].draw)))
			return lb_fail(err, "%s=%.60s: expected %s",
				       keys[k].name, value, wanted);
	}
	return more;
}
