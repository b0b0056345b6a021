/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Format 1: clauses joined by ", ". Accounting stores them, so no wording here
 * may change. doc/command.md has the grammar.
 */

#include "formats/note.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "formats/phrase.h"

#define SEPARATOR ", "
#define ELLIPSIS "..."
#define TIME_FORMAT "%Y-%m-%dT%H:%M:%S%z"
#define TIME_BYTES sizeof("2000-01-01T00:00:00+0000")
/* Still in the year 9999 in every time zone. */
#define LAST_TIME_SEC 253402000000.0

/* In the order in which they are written. */
typedef enum {
	ADVICE,
	TYPE,
	CHOICE,
	RUNNER_UP,
	TOPOLOGY,
	HOLD,
	LOADED,
	LACKING,
	PROBLEM,
	CLAUSE_COUNT
} clause_t;

static const char *const origins[] = {
	[LB_ORIGIN_COMMENT] = " from comment",
	[LB_ORIGIN_SCRIPT] = " from script",
	[LB_ORIGIN_PARTITION] = " by partition rule",
	[LB_ORIGIN_QOS] = " by QOS rule",
	[LB_ORIGIN_JOB_NAME] = " by job name rule",
	[LB_ORIGIN_COMMENT_RULE] = " by comment rule",
	[LB_ORIGIN_HISTORY] = " from history",
	[LB_ORIGIN_SLOW_NODE] = " to avoid a slow node",
	[LB_ORIGIN_SPEEDS] = " as speeds differ",
	[LB_ORIGIN_APP] = " from the catalogue",
	[LB_ORIGIN_FORCED] = " forced by the site"};

/* lead is NULL for a heuristic that ranks on no figure. */
typedef struct {
	const char *lead, *unit, *adjective;
	double unit_size;
	unsigned decimals;
} merit_words_t;

static const merit_words_t merit_words[LB_HEURISTIC_COUNT] = {
	[LB_HEURISTIC_CPU] = {" with speed ", "", "", 1, 3},
	[LB_HEURISTIC_PARALLEL] = {" with total speed ", "", "", 1, 3},
	[LB_HEURISTIC_MEM] = {" with ", " MB", " available", 1, 0},
	[LB_HEURISTIC_NET] = {" with ", " Mbit/s", " free", 1e6, 3}};

static void _put_name(lb_pen_t *pen, const char *name)
{
	lb_put_clean(pen, name, LB_NOTE_NAME_BYTES - 1, " ,;|");
}

static void _put_time(lb_pen_t *pen, double sec)
{
	time_t when = (time_t) fmin(fmax(sec, 0), LAST_TIME_SEC);
	char text[TIME_BYTES];
	struct tm local;

	if (localtime_r(&when, &local) &&
	    strftime(text, sizeof(text), TIME_FORMAT, &local))
		lb_put(pen, text);
}

static bool _take_time(lb_cursor_t *cursor, double *sec)
{
	char text[TIME_BYTES];
	struct tm local = {0};
	const char *end;
	long offset_sec;

	if (!lb_take_word(cursor, text, sizeof(text)) ||
	    strlen(text) != TIME_BYTES - 1 ||
	    !(end = strptime(text, TIME_FORMAT, &local)) || *end)
		return false;
	offset_sec = local.tm_gmtoff;
	*sec = (double) (timegm(&local) - offset_sec);
	return true;
}

static void _put_source(lb_pen_t *pen, lb_load_source_t source, double age_sec)
{
	if (source != LB_FROM_NOWHERE) {
		lb_put(pen, " by ");
		lb_put(pen, lb_source_name(source));
	}
	if (!isnan(age_sec)) {
		lb_put(pen, " ");
		lb_put_number(pen, fmax(age_sec, 0), 0);
		lb_put(pen, " s old");
	}
}

static bool _take_source(lb_cursor_t *cursor, lb_load_source_t *source,
			 double *age_sec)
{
	lb_cursor_t rest;

	*source = LB_FROM_NOWHERE;
	if (lb_take(cursor, " by ") && !lb_take_source(cursor, source))
		return false;
	rest = *cursor;
	if (lb_take(&rest, " ") && lb_take_number(&rest, age_sec) &&
	    lb_take(&rest, " s old"))
		*cursor = rest;
	else
		*age_sec = NAN;
	return true;
}

static void _put_merit(lb_pen_t *pen, const merit_words_t *words, double merit)
{
	lb_put(pen, words->lead);
	lb_put_number(pen, merit / words->unit_size, words->decimals);
	lb_put(pen, words->unit);
}

static bool _take_merit(lb_cursor_t *cursor, const merit_words_t *words,
			double *merit)
{
	if (!lb_take(cursor, words->lead) || !lb_take_number(cursor, merit))
		return false;
	*merit = words->unit_size == 1 ? *merit
				       : round(*merit * words->unit_size);
	return lb_take(cursor, words->unit);
}

static void _put_advice(lb_pen_t *pen, const lb_note_t *note)
{
	if (note->advice)
		lb_put(pen, "advice only");
}

static bool _take_advice(lb_cursor_t *cursor, lb_note_t *note)
{
	return note->advice = lb_take(cursor, "advice only");
}

static void _put_type(lb_pen_t *pen, const lb_note_t *note)
{
	if (!note->heuristic)
		return;
	lb_put(pen, "type ");
	lb_put(pen, lb_heuristic_name(note->heuristic));
	lb_put(pen, origins[note->origin]);
}

static bool _take_type(lb_cursor_t *cursor, lb_note_t *note)
{
	if (!lb_take(cursor, "type "))
		return false;
	note->heuristic = LB_HEURISTIC_CPU;
	while (!lb_take(cursor, lb_heuristic_name(note->heuristic)))
		if (++note->heuristic > LB_HEURISTIC_RANDOM)
			return false;
	while (!lb_take(cursor, origins[note->origin]))
		if (++note->origin > LB_ORIGIN_FORCED)
			return false;
	return true;
}

static void _put_choice(lb_pen_t *pen, const lb_note_t *note)
{
	const merit_words_t *words = &merit_words[note->heuristic];

	if (!*note->chosen)
		return;
	lb_put(pen, "chose ");
	_put_name(pen, note->chosen);
	if (!words->lead)
		return;
	_put_merit(pen, words, note->merit);
	lb_put(pen, words->adjective);
	_put_source(pen, note->merit_source, note->merit_age_sec);
}

static bool _take_choice(lb_cursor_t *cursor, lb_note_t *note)
{
	const merit_words_t *words = &merit_words[note->heuristic];

	if (!lb_take(cursor, "chose ") ||
	    !lb_take_word(cursor, note->chosen, sizeof(note->chosen)))
		return false;
	note->merit_source = LB_FROM_NOWHERE;
	note->merit_age_sec = NAN;
	return !words->lead || (_take_merit(cursor, words, &note->merit) &&
				lb_take(cursor, words->adjective) &&
				_take_source(cursor, &note->merit_source,
					     &note->merit_age_sec));
}

static void _put_runner_up(lb_pen_t *pen, const lb_note_t *note)
{
	const merit_words_t *words = &merit_words[note->heuristic];

	if (!*note->chosen || !*note->runner_up)
		return;
	lb_put(pen, "next ");
	_put_name(pen, note->runner_up);
	if (words->lead)
		_put_merit(pen, words, note->runner_up_merit);
}

static bool _take_runner_up(lb_cursor_t *cursor, lb_note_t *note)
{
	const merit_words_t *words = &merit_words[note->heuristic];

	return *note->chosen && lb_take(cursor, "next ") &&
	       lb_take_word(cursor, note->runner_up, sizeof(note->runner_up)) &&
	       (!words->lead ||
		_take_merit(cursor, words, &note->runner_up_merit));
}

static void _put_topology(lb_pen_t *pen, const lb_note_t *note)
{
	if (note->topology)
		lb_put(pen, "placed by topology");
}

static bool _take_topology(lb_cursor_t *cursor, lb_note_t *note)
{
	return note->topology = lb_take(cursor, "placed by topology");
}

static void _put_hold(lb_pen_t *pen, const lb_note_t *note)
{
	if (!note->hold)
		return;
	lb_put(pen, note->hold == LB_HOLD_NOW ? "held by load since "
					      : "was held by load from ");
	_put_time(pen, note->since_sec);
	if (note->hold == LB_HOLD_EXPIRED) {
		lb_put(pen, " and started despite it");
	} else if (note->hold == LB_HOLD_NOW &&
		   note->until_sec <= LAST_TIME_SEC) {
		lb_put(pen, " until ");
		_put_time(pen, ceil(note->until_sec));
		lb_put(pen, " at most");
	} else if (note->hold == LB_HOLD_NOW) {
		lb_put(pen, " until it falls");
	}
}

static bool _take_hold(lb_cursor_t *cursor, lb_note_t *note)
{
	if (lb_take(cursor, "was held by load from ")) {
		if (!_take_time(cursor, &note->since_sec))
			return false;
		note->hold = lb_take(cursor, " and started despite it")
				     ? LB_HOLD_EXPIRED
				     : LB_HOLD_EARLIER;
		return true;
	}
	note->hold = LB_HOLD_NOW;
	note->until_sec = INFINITY;
	return lb_take(cursor, "held by load since ") &&
	       _take_time(cursor, &note->since_sec) &&
	       lb_take(cursor, " until ") &&
	       (lb_take(cursor, "it falls") ||
		(_take_time(cursor, &note->until_sec) &&
		 lb_take(cursor, " at most")));
}

static void _put_loaded(lb_pen_t *pen, const lb_note_t *note)
{
	if (!*note->loaded)
		return;
	_put_name(pen, note->loaded);
	lb_put(pen, " is ");
	lb_put_number(pen, note->busy * 100, 1);
	lb_put(pen, "% busy");
	_put_source(pen, note->busy_source, note->busy_age_sec);
	lb_put(pen, " and allows ");
	lb_put_number(pen, note->allowed_cpus, 0);
	lb_put(pen, " of ");
	lb_put_number(pen, note->cpus, 0);
	lb_put(pen, " CPUs");
}

static bool _take_loaded(lb_cursor_t *cursor, lb_note_t *note)
{
	double percent;

	if (!lb_take_word(cursor, note->loaded, sizeof(note->loaded)) ||
	    !lb_take(cursor, " is ") || !lb_take_number(cursor, &percent))
		return false;
	note->busy = round(percent * 10) / 1000;
	return lb_take(cursor, "% busy") &&
	       _take_source(cursor, &note->busy_source, &note->busy_age_sec) &&
	       lb_take(cursor, " and allows ") &&
	       lb_take_count(cursor, &note->allowed_cpus) &&
	       lb_take(cursor, " of ") && lb_take_count(cursor, &note->cpus) &&
	       lb_take(cursor, " CPUs");
}

static void _put_lacking(lb_pen_t *pen, const lb_note_t *note)
{
	if (!*note->lacking)
		return;
	lb_put(pen, "waits for a node where ");
	lb_put_clean(pen, note->lacking, sizeof(note->lacking) - 1, " ,;|");
	lb_put(pen, " is healthy");
}

static bool _take_lacking(lb_cursor_t *cursor, lb_note_t *note)
{
	return lb_take(cursor, "waits for a node where ") &&
	       lb_take_word(cursor, note->lacking, sizeof(note->lacking)) &&
	       lb_take(cursor, " is healthy");
}

/* Free text, so it comes last. */
static void _put_problem(lb_pen_t *pen, const lb_note_t *note)
{
	if (!*note->problem)
		return;
	lb_put(pen, "ignored: ");
	lb_put_clean(pen, note->problem, sizeof(note->problem), ";|");
}

static bool _take_problem(lb_cursor_t *cursor, lb_note_t *note)
{
	if (!lb_take(cursor, "ignored: ") || cursor->at == cursor->end)
		return false;
	memcpy(note->problem, cursor->at, (size_t) (cursor->end - cursor->at));
	cursor->at = cursor->end;
	return true;
}

/* A take may leave anything behind when it fails. */
static const struct {
	void (*put)(lb_pen_t *pen, const lb_note_t *note);
	bool (*take)(lb_cursor_t *cursor, lb_note_t *note);
} clauses[CLAUSE_COUNT] = {[ADVICE] = {_put_advice, _take_advice},
			   [TYPE] = {_put_type, _take_type},
			   [CHOICE] = {_put_choice, _take_choice},
			   [RUNNER_UP] = {_put_runner_up, _take_runner_up},
			   [TOPOLOGY] = {_put_topology, _take_topology},
			   [HOLD] = {_put_hold, _take_hold},
			   [LOADED] = {_put_loaded, _take_loaded},
			   [LACKING] = {_put_lacking, _take_lacking},
			   [PROBLEM] = {_put_problem, _take_problem}};

/* Sets the length of each clause that has no room to 0. */
static void _fit(lb_pen_t parts[CLAUSE_COUNT])
{
	static const clause_t by_worth[CLAUSE_COUNT] = {
		ADVICE,	  HOLD,	  PROBLEM, LACKING,  TYPE,
		TOPOLOGY, CHOICE, LOADED,  RUNNER_UP};
	const size_t gap = strlen(SEPARATOR), mark = strlen(ELLIPSIS);
	size_t left = LB_NOTE_TEXT_BYTES + gap;
	bool typed = parts[TYPE].len;

	for (size_t w = 0; w < CLAUSE_COUNT; w++) {
		clause_t clause = by_worth[w];
		lb_pen_t *part = &parts[clause];

		if (clause == PROBLEM && part->len + gap > left) {
			part->len = left - gap;
			memcpy(part->text + part->len - mark, ELLIPSIS, mark);
		}
		/* The type says how to read the figures. */
		if (part->len + gap > left ||
		    (clause == CHOICE && typed && !parts[TYPE].len) ||
		    (clause == RUNNER_UP && !parts[CHOICE].len))
			part->len = 0;
		if (part->len)
			left -= part->len + gap;
	}
}

void lb_note_write(const lb_note_t *note, char text[LB_NOTE_TEXT_BYTES + 1])
{
	char buffers[CLAUSE_COUNT][LB_NOTE_TEXT_BYTES + 1];
	lb_pen_t parts[CLAUSE_COUNT], pen = {text, LB_NOTE_TEXT_BYTES, 0};

	for (clause_t c = 0; c < CLAUSE_COUNT; c++) {
		parts[c] = (lb_pen_t){buffers[c], LB_NOTE_TEXT_BYTES, 0};
		clauses[c].put(&parts[c], note);
	}
	_fit(parts);
	for (clause_t c = 0; c < CLAUSE_COUNT; c++) {
		if (!parts[c].len)
			continue;
		buffers[c][parts[c].len] = '\0';
		lb_put(&pen, pen.len ? SEPARATOR : "");
		lb_put(&pen, buffers[c]);
	}
	/* With no advice to give there is nothing to say. */
	text[pen.len == parts[ADVICE].len ? 0 : pen.len] = '\0';
}

const char *lb_note_find(const char *system_comment, size_t *len)
{
	const char *start =
		system_comment ? strstr(system_comment, LB_NOTE_PREFIX) : NULL;
	const char *end = start ? strchr(start, ';') : NULL;

	if (!end)
		return NULL;
	start += strlen(LB_NOTE_PREFIX);
	*len = (size_t) (end - start);
	return start;
}

bool lb_note_read(const char *system_comment, lb_note_t *note)
{
	size_t len;
	const char *text = lb_note_find(system_comment, &len);
	lb_cursor_t cursor;
	lb_note_t so_far = {0};

	*note = so_far;
	if (!text || len > LB_NOTE_TEXT_BYTES)
		return false;
	cursor = (lb_cursor_t){text, text + len};
	for (clause_t c = 0; c < CLAUSE_COUNT; c++) {
		lb_cursor_t rest = cursor;
		lb_note_t trial = so_far;

		if (!clauses[c].take(&rest, &trial))
			continue;
		if (rest.at == rest.end) {
			*note = trial;
			return true;
		}
		if (lb_take(&rest, SEPARATOR)) {
			cursor = rest;
			so_far = trial;
		}
	}
	return false;
}
