/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm's locks, held for a long job in short spells. Between two spells jobs
 * may start, end or be purged, so no pointer to one outlives a spell.
 */

#ifndef LBHOA_CONTROLLER_SPELL_H
#define LBHOA_CONTROLLER_SPELL_H

#include "controller/compat.h"

/* Our threads take Slurm's locks through these, or in a spell. */
void lb_lock(slurmctld_lock_t locks);
void lb_unlock(slurmctld_lock_t locks);

/*
 * Once slurmctld is stopping: whether this plugin's thread has held a lock
 * since that began. slurmctld skips its last save if it finds one held.
 */
bool lb_locked_at_shutdown(void);

typedef struct {
	slurmctld_lock_t locks;
	double until_sec;
	int node_count;
} lb_spell_t;

lb_spell_t lb_spell_begin(slurmctld_lock_t locks);

/*
 * Once a spell is up, lets waiting threads in, and takes the locks again.
 * Returns false if the number of nodes has changed since the start, or
 * slurmctld is stopping.
 */
bool lb_spell_yield(lb_spell_t *spell);

void lb_spell_end(const lb_spell_t *spell);

/* After lb_spell_end(), as if it had yielded. */
void lb_spell_resume(lb_spell_t *spell);

#endif
