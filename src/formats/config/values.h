/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Values that several keys of lbhoa.conf share, and those with units. */

#ifndef LBHOA_FORMATS_CONFIG_VALUES_H
#define LBHOA_FORMATS_CONFIG_VALUES_H

#include "core/hints/span.h"

/* The least value of Rate and of SwitchRate. */
#define LB_MIN_RATE 0.001

/* The place of text in words, which are lower case and end with NULL; or -1. */
int lb_find_word(const char *const *words, span_t text);

/*
 * A percentage from 0 to 100, as a share of 1. Between 0 and 1 it needs its %,
 * since 0.7 may well stand for 70%.
 */
bool lb_read_percent(span_t text, double *share);

/* Bits a second. Refuses what might be bytes, or megabits with no unit. */
bool lb_read_bandwidth_bps(span_t text, double *bps);

span_t lb_trim(span_t text);

#endif
