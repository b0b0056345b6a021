/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The "key=value" fields that the agent's report and the load file share. */

#ifndef LBHOA_FORMATS_MEASURE_TEXT_H
#define LBHOA_FORMATS_MEASURE_TEXT_H

#include "core/knowledge/measures.h"
#include "formats/phrase.h"

#define LB_MEASURE_DECIMALS 6

/*
 * A space, the key and the value, brought into its range. Writes nothing and
 * returns false for what is not finite, and for a speed that is not above 0.
 */
bool lb_put_measure(lb_pen_t *pen, lb_measure_t measure, double value);

/* A measure's key, with its space and "=". */
bool lb_take_measure_key(lb_cursor_t *cursor, lb_measure_t *measure);

/* False also for a number out of the measure's range. */
bool lb_take_measure(lb_cursor_t *cursor, lb_measure_t measure, double *value);

/* A space and a field of a later version. */
bool lb_skip_field(lb_cursor_t *cursor);

#endif
