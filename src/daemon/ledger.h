/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ended jobs, from slurmdbd through libslurm. For one thread. */

#ifndef LBHOA_DAEMON_LEDGER_H
#define LBHOA_DAEMON_LEDGER_H

#include "history/store.h"

/* Appends, as lb_entry_t, the runs that ended in this closed span. */
int lb_ledger_read(const char *cluster, lb_cursor_span_t span,
		   lb_vector_t *entries, lb_error_t *err);

/* Whether slurmctld says that it holds no record back for slurmdbd. */
bool lb_ledger_is_complete(void);

#endif
