/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "formats/frame.h"

#include <string.h>

#include "formats/measure_text.h"

#define MAX_WORD_BYTES 256

void lb_put_frame(lb_pen_t *pen, const char *kind, uint32_t version)
{
	lb_put(pen, "lbhoa ");
	lb_put(pen, kind);
	lb_put_field(pen, " format ", version, 0);
}

int lb_take_frame(lb_cursor_t *cursor, const char *kind, uint32_t version,
		  lb_error_t *err)
{
	const size_t tail = strlen("\n" LB_LAST_LINE);
	uint32_t found;

	if (!lb_take(cursor, "lbhoa ") || !lb_take(cursor, kind) ||
	    !lb_take(cursor, " format ") || !lb_take_count(cursor, &found))
		return lb_fail(err,
			       "not a %s file: it does not start with "
			       "\"lbhoa %s format %u\"",
			       kind, kind, version);
	if (found != version)
		return lb_fail(err,
			       "it has format %u, and this version of lbhoa "
			       "reads format %u",
			       found, version);
	if (memcmp(cursor->end - tail, "\n" LB_LAST_LINE, tail) != 0)
		return lb_fail(err, "cut short: its last line is not \"end\"");
	cursor->end -= strlen(LB_LAST_LINE);
	return 0;
}

bool lb_take_line_end(lb_cursor_t *cursor)
{
	while (!lb_take(cursor, "\n"))
		if (!lb_skip_field(cursor))
			return false;
	return true;
}

bool lb_take_stored(lb_cursor_t *cursor, char **store, const char **word)
{
	if (!lb_take_word(cursor, *store, MAX_WORD_BYTES))
		return false;
	*word = *store;
	*store += strlen(*store) + 1;
	return true;
}
