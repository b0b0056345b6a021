/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A version line, any number of these lines, and "end". Keys are hexadecimal.
 *
 *   lbhoa learned format 1 UNTIL
 *   speed NODE SPEED BASE_SPEED SLOW
 *   week NODE PERCENT...                  168 of them, 255 for unknown
 *   type NAME UID TYPE
 *   app APP NODE FACTOR
 *   array NAME RUNS INDEX=WORK...
 *   job NAME SUBMITTED LIMIT MEMORY CPUS WORK COMPLETED
 *   end
 *
 * New kinds of line, and new words at the end of a line, need no new version.
 */

#include "formats/learned.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/learn/median.h"
#include "formats/phrase.h"

#define MAGIC "lbhoa learned format "
#define FORMAT_VERSION 1
#define LAST_LINE "end\n"
#define KEY_DIGITS 16
#define SPEED_DECIMALS 6
#define WORK_DECIMALS 3
#define LEAST_SPEED 1e-6
#define LEAST_WORK_SEC 1e-3
#define USUAL_BYTES 16384

#define FOR_EACH(type, item, vector)                                           \
	for (const type *item = (vector).items;                                \
	     item && item < (const type *) (vector).items + (vector).count;    \
	     item++)

static void _put_key(lb_pen_t *pen, const char *lead, uint64_t key)
{
	char text[KEY_DIGITS + 1];

	snprintf(text, sizeof(text), "%016" PRIx64, key);
	lb_put(pen, lead);
	lb_put(pen, text);
}

static void _put_speed(lb_pen_t *pen, double speed)
{
	lb_put_field(pen, " ", fmax(speed, LEAST_SPEED), SPEED_DECIMALS);
}

static void _put_work(lb_pen_t *pen, const char *lead, double work_sec)
{
	lb_put_field(pen, lead, fmax(work_sec, LEAST_WORK_SEC), WORK_DECIMALS);
}

static void _put_shared(lb_pen_t *pen, const lb_learned_t *learned)
{
	FOR_EACH (lb_learned_speed_t, node, learned->speeds) {
		_put_key(pen, "\nspeed ", node->node);
		_put_speed(pen, node->speed);
		_put_speed(pen, node->base_speed);
		lb_put_field(pen, " ", node->slow, 0);
	}
	FOR_EACH (lb_learned_week_t, week, learned->weeks) {
		_put_key(pen, "\nweek ", week->node);
		for (int hour = 0; hour < LB_WEEK_HOURS; hour++)
			lb_put_field(pen, " ", week->percents[hour], 0);
	}
	FOR_EACH (lb_learned_type_t, habit, learned->types) {
		_put_key(pen, "\ntype ", habit->name);
		lb_put_field(pen, " ", habit->uid, 0);
		lb_put_field(pen, " ", habit->type, 0);
	}
	FOR_EACH (lb_learned_app_t, app, learned->apps) {
		_put_key(pen, "\napp ", app->app);
		_put_key(pen, " ", app->node);
		_put_speed(pen, app->factor);
	}
}

static void _put_file(lb_pen_t *pen, const void *subject)
{
	const lb_learned_t *learned = subject;

	lb_put_field(pen, MAGIC, FORMAT_VERSION, 0);
	lb_put_field(pen, " ", learned->until_sec, 0);
	_put_shared(pen, learned);
	FOR_EACH (lb_learned_array_t, array, learned->arrays) {
		_put_key(pen, "\narray ", array->name);
		lb_put_field(pen, " ", array->work.run_count, 0);
		for (size_t k = 0; k < array->work.count; k++) {
			lb_put_field(pen, " ", array->work.tasks[k].index, 0);
			_put_work(pen, "=", array->work.tasks[k].work_sec);
		}
	}
	for (uint32_t j = 0; j < learned->recent.count; j++) {
		const lb_example_t *job = &learned->recent.jobs[j];

		_put_key(pen, "\njob ", job->ask.name);
		lb_put_field(pen, " ", fmax(job->ask.submit_sec, 0), 0);
		lb_put_field(pen, " ", fmax(job->ask.limit_sec, 0), 0);
		lb_put_field(pen, " ", fmax(job->ask.memory_mb, 0), 0);
		lb_put_field(pen, " ", job->ask.cpus, 0);
		_put_work(pen, " ", job->work_sec);
		lb_put_field(pen, " ", job->completed, 0);
	}
	lb_put(pen, "\n" LAST_LINE);
}

char *lb_learned_format(const lb_learned_t *learned)
{
	return lb_compose(_put_file, learned, USUAL_BYTES);
}

static bool _key(lb_cursor_t *line, uint64_t *key)
{
	char word[KEY_DIGITS + 1];

	if (!lb_take(line, " ") || !lb_take_word(line, word, sizeof(word)) ||
	    strspn(word, "0123456789abcdef") != KEY_DIGITS)
		return false;
	*key = strtoull(word, NULL, 16);
	return true;
}

static bool _number(lb_cursor_t *line, double least, double *value)
{
	return lb_take(line, " ") && lb_take_number(line, value) &&
	       *value >= least;
}

static bool _count(lb_cursor_t *line, uint32_t *count)
{
	return lb_take(line, " ") && lb_take_count(line, count);
}

static bool _flag(lb_cursor_t *line, bool *flag)
{
	return (*flag = lb_take(line, " 1")) || lb_take(line, " 0");
}

static bool _take_speed(lb_cursor_t *line, lb_learned_speed_t *node)
{
	return node && _key(line, &node->node) &&
	       _number(line, LEAST_SPEED, &node->speed) &&
	       _number(line, LEAST_SPEED, &node->base_speed) &&
	       _flag(line, &node->slow);
}

static bool _take_week(lb_cursor_t *line, lb_learned_week_t *week)
{
	uint32_t percent;

	if (!week || !_key(line, &week->node))
		return false;
	for (int hour = 0; hour < LB_WEEK_HOURS; hour++) {
		if (!_count(line, &percent))
			return false;
		week->percents[hour] =
			percent > 100 ? LB_UNKNOWN_PERCENT : (uint8_t) percent;
	}
	return true;
}

static bool _take_type(lb_cursor_t *line, lb_learned_type_t *habit)
{
	uint32_t type;

	if (!habit || !_key(line, &habit->name) || !_count(line, &habit->uid) ||
	    !_count(line, &type))
		return false;
	habit->type = type > LB_TYPE_NET ? LB_TYPE_NONE : type;
	return true;
}

static bool _take_app(lb_cursor_t *line, lb_learned_app_t *app)
{
	return app && _key(line, &app->app) && _key(line, &app->node) &&
	       _number(line, LEAST_SPEED, &app->factor);
}

static bool _take_array(lb_cursor_t *line, lb_learned_array_t *array)
{
	lb_vector_t tasks = {0};
	uint32_t index;

	if (!array || !_key(line, &array->name) ||
	    !_count(line, &array->work.run_count))
		return false;
	while (_count(line, &index)) {
		lb_task_work_t *task =
			lb_vector_grow(&tasks, 1, sizeof(*task), NULL);

		array->work.tasks = tasks.items;
		if (!task || (tasks.count > 1 && task[-1].index >= index) ||
		    !lb_take(line, "=") ||
		    !lb_take_number(line, &task->work_sec) ||
		    task->work_sec < LEAST_WORK_SEC)
			return false;
		task->index = index;
	}
	array->work.count = tasks.count;
	return true;
}

static bool _take_job(lb_cursor_t *line, lb_recent_t *recent)
{
	lb_example_t *job = &recent->jobs[recent->count];

	return recent->count++ < LB_RECENT_JOBS && _key(line, &job->ask.name) &&
	       _number(line, 0, &job->ask.submit_sec) &&
	       _number(line, 0, &job->ask.limit_sec) &&
	       _number(line, 0, &job->ask.memory_mb) &&
	       _count(line, &job->ask.cpus) &&
	       _number(line, LEAST_WORK_SEC, &job->work_sec) &&
	       _flag(line, &job->completed);
}

#define NEW(vector, type) lb_vector_grow(&(vector), 1, sizeof(type), NULL)

static bool _take_line(lb_cursor_t *line, lb_learned_t *all)
{
	char kind[KEY_DIGITS] = "";

	lb_take_word(line, kind, sizeof(kind));
	if (!strcmp(kind, "speed"))
		return _take_speed(line, NEW(all->speeds, lb_learned_speed_t));
	if (!strcmp(kind, "week"))
		return _take_week(line, NEW(all->weeks, lb_learned_week_t));
	if (!strcmp(kind, "type"))
		return _take_type(line, NEW(all->types, lb_learned_type_t));
	if (!strcmp(kind, "app"))
		return _take_app(line, NEW(all->apps, lb_learned_app_t));
	if (!strcmp(kind, "array"))
		return _take_array(line, NEW(all->arrays, lb_learned_array_t));
	return strcmp(kind, "job") != 0 || _take_job(line, &all->recent);
}

static int _parse(lb_learned_t *learned, lb_cursor_t rest, lb_error_t *err)
{
	const size_t tail = strlen("\n" LAST_LINE);
	uint32_t version;

	if (!lb_take(&rest, MAGIC) || !lb_take_count(&rest, &version))
		return lb_fail(err, "it does not start with \"" MAGIC "%d\"",
			       FORMAT_VERSION);
	if (version != FORMAT_VERSION)
		return lb_fail(err,
			       "it has format %u, and this version of lbhoa "
			       "reads format %d",
			       version, FORMAT_VERSION);
	if (memcmp(rest.end - tail, "\n" LAST_LINE, tail) != 0)
		return lb_fail(err, "cut short: its last line is not \"end\"");
	for (size_t number = 1; rest.at < rest.end; number++) {
		lb_cursor_t line = {rest.at,
				    memchr(rest.at, '\n', rest.end - rest.at)};

		if (!(number == 1 ? _number(&line, 0, &learned->until_sec)
				  : _take_line(&line, learned)))
			return lb_fail(err, "line %zu is damaged", number);
		rest.at = line.end + 1;
	}
	return 0;
}

/* Every kind begins with a key. */
static int _by_key(const void *left, const void *right)
{
	return LB_COMPARE(*(const uint64_t *) left, *(const uint64_t *) right);
}

static int _by_user(const void *left, const void *right)
{
	const lb_learned_type_t *a = left, *b = right;

	return a->name != b->name ? _by_key(a, b) : LB_COMPARE(a->uid, b->uid);
}

static int _by_node(const void *left, const void *right)
{
	const lb_learned_app_t *a = left, *b = right;

	return a->app != b->app ? _by_key(a, b) : LB_COMPARE(a->node, b->node);
}

static void _sort(lb_vector_t *vector, size_t size, comparison_fn_t compare)
{
	if (vector->count)
		qsort(vector->items, vector->count, size, compare);
}

static const void *_find(const lb_vector_t *vector, const void *key,
			 size_t size, comparison_fn_t compare)
{
	return vector->count ? bsearch(key, vector->items, vector->count, size,
				       compare)
			     : NULL;
}

int lb_learned_parse(lb_learned_t *learned, const char *text, size_t len,
		     lb_error_t *err)
{
	*learned = (lb_learned_t){0};
	if (_parse(learned, (lb_cursor_t){text, text + len}, err)) {
		lb_learned_clear(learned);
		return -1;
	}
	_sort(&learned->speeds, sizeof(lb_learned_speed_t), _by_key);
	_sort(&learned->weeks, sizeof(lb_learned_week_t), _by_key);
	_sort(&learned->types, sizeof(lb_learned_type_t), _by_user);
	_sort(&learned->apps, sizeof(lb_learned_app_t), _by_node);
	_sort(&learned->arrays, sizeof(lb_learned_array_t), _by_key);
	return 0;
}

void lb_learned_clear(lb_learned_t *learned)
{
	FOR_EACH (lb_learned_array_t, array, learned->arrays)
		free(array->work.tasks);
	free(learned->speeds.items);
	free(learned->weeks.items);
	free(learned->types.items);
	free(learned->apps.items);
	free(learned->arrays.items);
	*learned = (lb_learned_t){0};
}

const lb_learned_speed_t *lb_learned_speed(const lb_learned_t *learned,
					   uint64_t node)
{
	return _find(&learned->speeds, &node, sizeof(lb_learned_speed_t),
		     _by_key);
}

const lb_learned_week_t *lb_learned_week(const lb_learned_t *learned,
					 uint64_t node)
{
	return _find(&learned->weeks, &node, sizeof(lb_learned_week_t),
		     _by_key);
}

lb_job_type_t lb_learned_type(const lb_learned_t *learned, uint32_t uid,
			      uint64_t name)
{
	const lb_learned_type_t *found = _find(
		&learned->types, &(lb_learned_type_t){.name = name, .uid = uid},
		sizeof(*found), _by_user);

	return found ? found->type : LB_TYPE_NONE;
}

double lb_learned_factor(const lb_learned_t *learned, uint64_t app,
			 uint64_t node)
{
	const lb_learned_app_t *found =
		_find(&learned->apps, &(lb_learned_app_t){app, node, 0},
		      sizeof(*found), _by_node);

	return found ? found->factor : 1;
}

bool lb_learned_has_app(const lb_learned_t *learned, uint64_t app)
{
	return _find(&learned->apps, &app, sizeof(lb_learned_app_t), _by_key);
}

const lb_work_t *lb_learned_work(const lb_learned_t *learned, uint64_t name)
{
	const lb_learned_array_t *found =
		_find(&learned->arrays, &name, sizeof(*found), _by_key);

	return found ? &found->work : NULL;
}
