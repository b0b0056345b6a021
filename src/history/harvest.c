/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "history/harvest.h"

#include <stdlib.h>
#include <sys/param.h>

/* For slurmdbd's CommitDelay, and for steps whose figures come late. */
#define OVERLAP_SEC 30
#define LEAST_WINDOW_SEC (2L * OVERLAP_SEC)
#define FIRST_WINDOW_SEC 600
#define MOST_WINDOW_SEC (6 * 3600L)
#define WINDOW_RUNS 5000
/* An idle cluster's cursor is written no more often. */
#define IDLE_SEC 300
/* slurmctld fills in stubs every 5 s, but may have lost the job. */
#define STUB_WAIT_SEC 120

static int64_t _next_window_sec(int64_t window_sec, size_t count)
{
	if (count > WINDOW_RUNS)
		return MAX(window_sec * WINDOW_RUNS / (int64_t) count,
			   LEAST_WINDOW_SEC);
	return count < WINDOW_RUNS / 2 ? MIN(2 * window_sec, MOST_WINDOW_SEC)
				       : window_sec;
}

/* slurmctld delivers in order, so a job vouches for all that ended before. */
static void _note_deliveries(lb_harvest_t *harvest, const lb_vector_t *entries)
{
	const lb_entry_t *entry = entries->items;

	for (size_t e = 0; e < entries->count; e++)
		harvest->delivered_sec = MAX(harvest->delivered_sec,
					     (int64_t) entry[e].run.end_sec);
}

/* Returns the earliest end among them, or 0. */
static int64_t _drop_stubs(lb_vector_t *entries)
{
	lb_entry_t *entry = entries->items;
	int64_t first_sec = 0;
	size_t kept = 0;

	for (size_t e = 0; e < entries->count; e++)
		if (!entry[e].is_stub)
			entry[kept++] = entry[e];
		else if (!first_sec ||
			 (int64_t) entry[e].run.end_sec < first_sec)
			first_sec = (int64_t) entry[e].run.end_sec;
	entries->count = kept;
	return first_sec;
}

/* How far the cursor may go: for a while, a stub keeps it back. */
static int64_t _limit_sec(lb_harvest_t *harvest, int64_t stub_sec,
			  int64_t now_sec)
{
	if (stub_sec != harvest->stub_sec) {
		harvest->stub_sec = stub_sec;
		harvest->stub_seen_sec = now_sec;
	}
	if (!stub_sec || now_sec - harvest->stub_seen_sec > STUB_WAIT_SEC)
		return harvest->delivered_sec;
	return MIN(harvest->delivered_sec, stub_sec - 1);
}

/* The cursor passes only what was read without a gap, and once delivered. */
static lb_cursor_span_t _advance(lb_harvest_t *harvest, lb_cursor_span_t read,
				 lb_cursor_span_t window, int64_t stub_sec,
				 int64_t now_sec)
{
	int64_t sure_sec;

	if (read.until_sec && window.from_sec > read.until_sec)
		return read;
	sure_sec = _limit_sec(harvest, stub_sec, now_sec);
	sure_sec = MIN(window.until_sec, sure_sec);
	if (!read.until_sec)
		return (lb_cursor_span_t){sure_sec, sure_sec};
	read.until_sec = MAX(read.until_sec, sure_sec);
	return read;
}

int lb_harvest_new(lb_harvest_t *harvest, lb_store_t *store, int64_t now_sec,
		   lb_error_t *err)
{
	const lb_source_t *source = &harvest->source;
	int64_t window_sec = harvest->new_window_sec ?: FIRST_WINDOW_SEC;
	lb_cursor_span_t read, window = {harvest->scanned_sec, 0};
	lb_vector_t entries = {0};
	lb_store_state_t state;
	bool more;
	int rc;

	harvest->scanned_sec = 0;
	if (lb_store_state(store, &state, err))
		return -1;
	read = state.read;
	/* After a very long stop, or a clock set back, it begins anew. */
	if (read.until_sec < now_sec - LB_REACH_SEC ||
	    read.until_sec > now_sec + OVERLAP_SEC)
		read = (lb_cursor_span_t){0};
	if (source->is_complete(source->arg))
		harvest->delivered_sec = now_sec;
	else if (harvest->delivered_sec > now_sec)
		harvest->delivered_sec = 0;
	if (!window.from_sec)
		window.from_sec = (read.until_sec ?: now_sec) - OVERLAP_SEC;
	window.until_sec = MIN(window.from_sec + window_sec, now_sec);
	more = window.until_sec < now_sec;
	if (!(rc = source->read(source->arg, window, &entries, err))) {
		_note_deliveries(harvest, &entries);
		read = _advance(harvest, read, window, _drop_stubs(&entries),
				now_sec);
		if (more || entries.count > WINDOW_RUNS)
			harvest->new_window_sec =
				_next_window_sec(window_sec, entries.count);
		if (more || entries.count ||
		    llabs(read.until_sec - state.read.until_sec) > IDLE_SEC)
			rc = lb_store_add(store, entries.items, entries.count,
					  &read, &harvest->sum, err);
	} else {
		/* An outage does not count as waiting. */
		harvest->stub_sec = 0;
	}
	free(entries.items);
	if (!rc && more)
		harvest->scanned_sec = window.until_sec;
	return rc ? -1 : more;
}

int lb_harvest_old(lb_harvest_t *harvest, lb_store_t *store, int64_t now_sec,
		   lb_error_t *err)
{
	const lb_source_t *source = &harvest->source;
	int64_t window_sec = harvest->old_window_sec ?: FIRST_WINDOW_SEC;
	lb_vector_t entries = {0};
	lb_store_state_t state;
	lb_cursor_span_t window;
	int rc;

	if (lb_store_state(store, &state, err))
		return -1;
	if (state.full || state.read.from_sec <= now_sec - LB_REACH_SEC)
		return 0;
	window = (lb_cursor_span_t){state.read.from_sec - window_sec,
				    state.read.from_sec};
	state.read.from_sec = window.from_sec;
	if (!(rc = source->read(source->arg, window, &entries, err))) {
		_drop_stubs(&entries);
		harvest->old_window_sec =
			_next_window_sec(window_sec, entries.count);
		rc = lb_store_add(store, entries.items, entries.count,
				  &state.read, &harvest->sum, err);
	}
	free(entries.items);
	return rc ? -1 : 1;
}
