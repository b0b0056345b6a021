/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * lbhoa-move: format 1, from n2 to n3 at 2030-01-31T09:05:00Z, 95% busy,
 * gain 900 s, loss 200 s, earlier from n1;
 */

#include "formats/move_note.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "formats/phrase.h"

#define START LB_MOVE_PREFIX "format 1, from "
#define EARLIER ", earlier from "
#define TIME_FORMAT "%Y-%m-%dT%H:%M:%SZ"
#define TIME_BYTES sizeof("2000-01-01T00:00:00Z")

static bool _is_plain(const char *name)
{
	size_t len = 0;

	while (name[len] > ' ' && name[len] <= '~' &&
	       !strchr(",;|'\\", name[len]))
		len++;
	return len && len < LB_NOTE_NAME_BYTES && !name[len];
}

bool lb_move_note_add(lb_move_note_t *note, const char *from, const char *to)
{
	if (note->count == LB_MAX_MOVES || !_is_plain(from) || !_is_plain(to))
		return false;
	for (uint32_t m = 0; m < note->count; m++)
		if (!strcmp(note->left[m], to))
			return false;
	memmove(note->left + 1, note->left,
		note->count++ * sizeof(*note->left));
	snprintf(note->left[0], sizeof(note->left[0]), "%s", from);
	snprintf(note->to, sizeof(note->to), "%s", to);
	return true;
}

static void _put(lb_pen_t *pen, const void *subject)
{
	const lb_move_note_t *note = subject;
	time_t when = (time_t) note->at_sec;
	char at[TIME_BYTES];
	struct tm utc;

	lb_put(pen, START);
	lb_put(pen, note->left[0]);
	lb_put(pen, " to ");
	lb_put(pen, note->to);
	lb_put(pen, " at ");
	if (gmtime_r(&when, &utc) &&
	    strftime(at, sizeof(at), TIME_FORMAT, &utc))
		lb_put(pen, at);
	lb_put_field(pen, ", ", note->busy * 100, 0);
	lb_put_field(pen, "% busy, gain ", note->balance.gain_sec, 0);
	lb_put_field(pen, " s, loss ", note->balance.loss_sec, 0);
	lb_put(pen, " s");
	for (uint32_t m = 1; m < note->count; m++) {
		lb_put(pen, EARLIER);
		lb_put(pen, note->left[m]);
	}
	lb_put(pen, ";");
}

char *lb_move_note_write(const lb_move_note_t *note)
{
	return lb_compose(_put, note, LB_NOTE_BYTES);
}

static bool _take_time(lb_cursor_t *cursor, double *sec)
{
	char text[TIME_BYTES];
	struct tm utc = {0};
	const char *end;

	if (!lb_take_word(cursor, text, sizeof(text)) ||
	    !(end = strptime(text, TIME_FORMAT, &utc)) || *end)
		return false;
	*sec = (double) timegm(&utc);
	return true;
}

static bool _take_name(lb_cursor_t *cursor, char name[LB_NOTE_NAME_BYTES])
{
	return lb_take_word(cursor, name, LB_NOTE_NAME_BYTES) &&
	       _is_plain(name);
}

static bool _take_left(lb_cursor_t *cursor, lb_move_note_t *note)
{
	return note->count < LB_MAX_MOVES &&
	       _take_name(cursor, note->left[note->count++]);
}

static bool _take(lb_cursor_t *cursor, lb_move_note_t *note)
{
	if (!lb_take(cursor, START) || !_take_left(cursor, note) ||
	    !lb_take(cursor, " to ") || !_take_name(cursor, note->to) ||
	    !lb_take(cursor, " at ") || !_take_time(cursor, &note->at_sec) ||
	    !lb_take(cursor, ", ") || !lb_take_number(cursor, &note->busy) ||
	    !lb_take(cursor, "% busy, gain ") ||
	    !lb_take_number(cursor, &note->balance.gain_sec) ||
	    !lb_take(cursor, " s, loss ") ||
	    !lb_take_number(cursor, &note->balance.loss_sec) ||
	    !lb_take(cursor, " s"))
		return false;
	note->busy /= 100;
	while (lb_take(cursor, EARLIER))
		if (!_take_left(cursor, note))
			return false;
	return cursor->at == cursor->end;
}

bool lb_move_note_read(const char *system_comment, lb_move_note_t *note)
{
	const char *start =
		system_comment ? strstr(system_comment, LB_MOVE_PREFIX) : NULL;
	lb_cursor_t cursor = {start, start ? strchr(start, ';') : NULL};

	*note = (lb_move_note_t){0};
	if (cursor.end && _take(&cursor, note))
		return true;
	*note = (lb_move_note_t){0};
	return false;
}
