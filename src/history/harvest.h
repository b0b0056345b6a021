/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies accounting into the store, a window of end times at a time. */

#ifndef LBHOA_HISTORY_HARVEST_H
#define LBHOA_HISTORY_HARVEST_H

#include "history/store.h"

/* No job that ended longer ago is asked for. */
#define LB_REACH_SEC (90 * 86400L)

typedef struct {
	/* Appends, as lb_entry_t, the runs that ended in this closed span. */
	int (*read)(void *arg, lb_cursor_span_t span, lb_vector_t *entries,
		    lb_error_t *err);
	/* Whether accounting is known to have every job that has ended. */
	bool (*is_complete)(void *arg);
	void *arg;
} lb_source_t;

/* The caller sets the source, and the rest to zero. */
typedef struct {
	lb_source_t source;
	lb_additions_t sum;
	int64_t delivered_sec; /* the source has all that ended before */
	int64_t scanned_sec;   /* where a round goes on; 0 between rounds */
	int64_t stub_sec, stub_seen_sec; /* the end of the awaited stub */
	int64_t new_window_sec, old_window_sec;
} lb_harvest_t;

/*
 * Each reads one window: the next after what has been read, or the one before.
 * They return 1 if more is left, 0 if not, or -1 with err set.
 */
int lb_harvest_new(lb_harvest_t *harvest, lb_store_t *store, int64_t now_sec,
		   lb_error_t *err);
int lb_harvest_old(lb_harvest_t *harvest, lb_store_t *store, int64_t now_sec,
		   lb_error_t *err);

#endif
