/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The value of Busy=: a list of DAYS/FROM-TO/PERCENT. */

#ifndef LBHOA_FORMATS_CONFIG_BUSY_H
#define LBHOA_FORMATS_CONFIG_BUSY_H

#include "core/error.h"
#include "core/hints/span.h"
#include "core/knowledge/calendar_windows.h"

/* For one node. It bounds the time to read a calendar ahead. */
#define LB_MAX_WINDOWS 1000

/* entry is the part of the list that the window comes from. */
typedef int (*lb_window_visitor_t)(const lb_window_t *window, span_t entry,
				   void *arg, lb_error_t *err);

/* Stops with -1 at a malformed entry, or when visit fails. */
int lb_busy_each(const char *list, lb_window_visitor_t visit, void *arg,
		 lb_error_t *err);

#endif
