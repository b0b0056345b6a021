/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the cells of a row to its fields, though text may hold the delimiter. */

#ifndef LBHOA_FORMATS_TRACE_ROW_H
#define LBHOA_FORMATS_TRACE_ROW_H

#include "formats/trace/columns.h"

/* Start from {0}. */
typedef struct {
	lb_zone_t zone;
	char pool[LB_MAX_LINE_BYTES + LB_MAX_CELLS];
} lb_row_reader_t;

/*
 * The row's texts last until the next call. After a failure it has the fields
 * before the bad one.
 */
int lb_row_read(lb_row_reader_t *reader, const lb_columns_t *columns,
		const lb_cells_t *cells, lb_row_t *row, lb_error_t *err);

#endif
