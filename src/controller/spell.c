/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/spell.h"

#include <stdatomic.h>
#include <unistd.h>

#include "system/clock.h"

#pragma weak node_record_count
#pragma weak slurmctld_config

#define SPELL_SEC 0.0015
#define WAKE_USEC 100

/* Each plugin has its own, for its one thread. */
static atomic_bool in_the_way;

void lb_lock(slurmctld_lock_t locks)
{
	in_the_way = true;
	lock_slurmctld(locks);
}

void lb_unlock(slurmctld_lock_t locks)
{
	unlock_slurmctld(locks);
	in_the_way = slurmctld_config.shutdown_time != 0;
}

bool lb_locked_at_shutdown(void)
{
	return in_the_way;
}

lb_spell_t lb_spell_begin(slurmctld_lock_t locks)
{
	lb_lock(locks);
	return (lb_spell_t){locks, lb_now_sec() + SPELL_SEC, node_record_count};
}

void lb_spell_resume(lb_spell_t *spell)
{
	lb_lock(spell->locks);
	spell->until_sec = lb_now_sec() + SPELL_SEC;
}

/*
 * glibc hands a lock to a waiting writer after readers, but after a writer only
 * wakes it: one that locks again at once goes first.
 */
static void _let_writers_wake(slurmctld_lock_t locks)
{
	if (locks.conf == WRITE_LOCK || locks.job == WRITE_LOCK ||
	    locks.node == WRITE_LOCK || locks.part == WRITE_LOCK ||
	    locks.fed == WRITE_LOCK)
		usleep(WAKE_USEC);
}

bool lb_spell_yield(lb_spell_t *spell)
{
	if (lb_now_sec() > spell->until_sec) {
		lb_spell_end(spell);
		_let_writers_wake(spell->locks);
		lb_spell_resume(spell);
	}
	if (node_record_count != spell->node_count)
		spell->node_count = -1;
	return spell->node_count >= 0 && !slurmctld_config.shutdown_time;
}

void lb_spell_end(const lb_spell_t *spell)
{
	lb_unlock(spell->locks);
}
