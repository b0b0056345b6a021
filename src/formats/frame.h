/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What flat files share: "lbhoa KIND format N" with fields on the first line,
 * and "end" on the last. Fields may be added to any line without a new version.
 */

#ifndef LBHOA_FORMATS_FRAME_H
#define LBHOA_FORMATS_FRAME_H

#include "core/error.h"
#include "formats/phrase.h"

#define LB_LAST_LINE "end\n"

void lb_put_frame(lb_pen_t *pen, const char *kind, uint32_t version);

/* Leaves in cursor what is between the version and the last line. */
int lb_take_frame(lb_cursor_t *cursor, const char *kind, uint32_t version,
		  lb_error_t *err);

/* Any fields of a later release, and the newline. */
bool lb_take_line_end(lb_cursor_t *cursor);

/* Copies a word to *store, which has room for it, and moves *store past it. */
bool lb_take_stored(lb_cursor_t *cursor, char **store, const char **word);

#endif
