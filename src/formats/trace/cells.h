/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cells of one line, which sacct or a spreadsheet wrote. */

#ifndef LBHOA_FORMATS_TRACE_CELLS_H
#define LBHOA_FORMATS_TRACE_CELLS_H

#include <stdbool.h>
#include <stddef.h>

#define LB_MAX_CELLS 1024

typedef struct {
	char text[8];
} lb_delimiter_t;

/* Points into the line, and includes any quotes and padding. */
typedef struct {
	const char *start, *end;
} lb_cell_t;

typedef struct {
	lb_cell_t at[LB_MAX_CELLS]; /* the last holds all that is left */
	size_t count;
	bool has_quoting;
} lb_cells_t;

/*
 * sacct quotes nothing, so a quote is plain text unless it encloses a cell just
 * as a spreadsheet's would.
 */
void lb_cells_split(const char *line, const lb_delimiter_t *delimiter,
		    lb_cells_t *cells);

/* Cells first to last as one text, unpadded and unquoted. Returns its NUL. */
char *lb_cells_copy(const lb_cells_t *cells, size_t first, size_t last,
		    char *out);

bool lb_cell_is_blank(lb_cell_t cell);

#endif
