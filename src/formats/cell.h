/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What one cell of a spreadsheet says. */

#ifndef LBHOA_FORMATS_CELL_H
#define LBHOA_FORMATS_CELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Without the spaces around it, no-break ones too. Updates *len. */
const char *lb_cell_trim(const char *text, size_t *len);

/*
 * The number, if decimal_mark ('.' or ',') starts its fraction; else NAN.
 * Thousands may be grouped. A time, [D-]H:MM:SS, gives its seconds.
 */
double lb_cell_number(const char *cell, char decimal_mark);

/* With either decimal mark. */
bool lb_cell_is_number(const char *cell);

/* A whole number that could be an array index, such as 7, 1,200 or 7.0. */
bool lb_cell_index(const char *cell, uint32_t *index);

/*
 * names is a list like "from source", in lower case. A header is a name if
 * its letters and digits spell it; it has a name if one of its words does.
 */
bool lb_cell_is_named(const char *cell, const char *names);
bool lb_cell_has_name(const char *cell, const char *names);

#endif
