/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which field is where, from a header or from the user's list. */

#ifndef LBHOA_FORMATS_TRACE_COLUMNS_H
#define LBHOA_FORMATS_TRACE_COLUMNS_H

#include "formats/trace/cells.h"
#include "formats/trace/fields.h"
#include "formats/trace/lines.h"

typedef struct {
	lb_delimiter_t delimiter;
	bool is_keyed; /* each cell is Field=value, and there are no columns */
	size_t width;
	lb_field_t field[LB_MAX_CELLS];
	bool has[LB_F_COUNT];
} lb_columns_t;

/* From the file's first lines, and list if they have no usable header. */
int lb_columns_find(const lb_trace_lines_t *lines, const char *list,
		    lb_columns_t *columns, lb_error_t *err);

/* Whether line is a header. If so, *columns are those that it names. */
bool lb_columns_from_header(const char *line, lb_columns_t *columns);

/* Fails unless there is an id, and enough for the times. */
int lb_columns_check(const lb_columns_t *columns, lb_error_t *err);

#endif
