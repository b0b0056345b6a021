/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers, sizes and durations as traces spell them. */

#ifndef LBHOA_FORMATS_TRACE_VALUES_H
#define LBHOA_FORMATS_TRACE_VALUES_H

#include <stdbool.h>
#include <stddef.h>

#define LB_DIGITS "0123456789"
#define LB_MIB 1048576.0

/* Each returns NAN for any other spelling. text need not end in a NUL. */

/* 0 or more. A decimal comma will do, unless it could mark thousands. */
double lb_trace_number(const char *text, size_t len);

/* Such as 1.5G, in powers of 1024. A bare number is multiplied by unit. */
double lb_trace_size(const char *text, size_t len, double unit);

/* [[D-]H:]M:S, in seconds. */
double lb_trace_duration(const char *text, size_t len);

#endif
