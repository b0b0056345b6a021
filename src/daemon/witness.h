/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the roster tells the history. Each takes the lock itself. */

#ifndef LBHOA_DAEMON_WITNESS_H
#define LBHOA_DAEMON_WITNESS_H

#include "daemon/daemon.h"
#include "history/store.h"

/* The nodes, as they are known without the history. */
int lb_witness_fleet(lb_daemon_t *daemon, lb_machines_t *empty,
		     lb_error_t *err);

/* Sets each entry's base_speed and disturbed. */
void lb_witness_runs(lb_daemon_t *daemon, lb_entry_t *entries, size_t count);

/*
 * Gives new nodes their stored diaries, and empties those that have been
 * forgotten since *mark, which starts at -1. Sets *changed if it did either.
 */
int lb_witness_recall(lb_daemon_t *daemon, lb_store_t *store, int64_t *mark,
		      bool *changed, lb_error_t *err);

/* Of lb_named_diary_t; the caller frees them whatever the result. */
int lb_witness_diaries(lb_daemon_t *daemon, lb_vector_t *diaries,
		       lb_error_t *err);

#endif
