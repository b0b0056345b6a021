/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * When a process is reaped, its time moves to its reaper. So the sum over the
 * family of own and reaped time, plus what init has reaped (slurmstepd is its
 * child), goes on rising smoothly as jobs come and go between samples.
 */

#include "agent/tally.h"

#include <math.h>
#include <unistd.h>

#define SLEEPERS_PER_SAMPLE 16

static bool slept_on(lb_member_t *member)
{
	double before_sec = member->clock_sec;

	member->clock_sec = lb_process_clock_sec(member->process.pid);
	return before_sec > 0 && member->clock_sec == before_sec;
}

static void refresh(int root, const lb_family_t *family, lb_member_t *member)
{
	lb_process_t now;

	if (member->fresh)
		return;
	member->fresh = true;
	if (family->has_clocks && !member->active && slept_on(member))
		return;
	member->gone = !lb_process_read(root, member->process.pid, &now) ||
		       now.start_ticks != member->process.start_ticks;
	if (member->gone)
		return;
	member->active = now.runnable || now.own_ticks + now.reaped_ticks >
						 member->counted_ticks;
	member->reaped = now.reaped_ticks > member->process.reaped_ticks;
	member->process = now;
}

/*
 * A death moves time from child to parent. Read both, or that time would be
 * counted twice or not at all.
 */
static void follow_deaths(int root, lb_family_t *family, bool outsider_reaped)
{
	for (bool again = true; again;) {
		again = false;
		for (size_t i = 0; i < family->count; i++) {
			lb_member_t *child = &family->members[i],
				    *unread = NULL;
			lb_member_t *parent =
				lb_family_find(family, child->process.parent);

			if (child->gone)
				unread = parent;
			else if (parent ? parent->gone || parent->reaped
					: outsider_reaped)
				unread = child;
			if (unread && !unread->fresh) {
				refresh(root, family, unread);
				again = true;
			}
		}
	}
}

static double total_ticks(const lb_member_t *member)
{
	const lb_process_t *process = &member->process;

	return member->gone ? 0 : process->own_ticks + process->reaped_ticks;
}

static double uncounted_ticks(const lb_family_t *family)
{
	double ticks = 0;

	for (size_t i = 0; i < family->count; i++)
		ticks += total_ticks(&family->members[i]) -
			 family->members[i].counted_ticks;
	return ticks;
}

/* Replaces *reaper, with a pid of 0 if it cannot be read. */
static double reaped_ticks(int root, const lb_family_t *family, int pid,
			   lb_process_t *reaper)
{
	lb_process_t before = *reaper;

	if (!pid || !lb_process_read(root, pid, reaper))
		*reaper = (lb_process_t){0};
	if (!reaper->pid || reaper->pid != before.pid ||
	    reaper->start_ticks != before.start_ticks ||
	    lb_family_find(family, pid))
		return 0;
	return reaper->reaped_ticks - before.reaped_ticks;
}

static int subreaper_pid(const lb_tally_t *tally)
{
	const lb_family_t *family = &tally->family;

	for (size_t i = 0; i < family->count; i++) {
		const lb_process_t *process = &family->members[i].process;

		if (process->is_slurmstepd && process->parent > 1 &&
		    !lb_family_find(family, process->parent))
			return process->parent;
	}
	return tally->subreaper.pid;
}

double lb_tally_used_sec(int root, lb_tally_t *tally, double now_sec,
			 double expected_sec)
{
	const double ticks_per_sec = sysconf(_SC_CLK_TCK);
	lb_family_t *family = &tally->family;
	bool known = tally->init.pid;
	double ticks;

	for (size_t i = 0; i < family->count; i++)
		family->members[i].fresh = family->members[i].reaped = false;
	known &= lb_family_discover(root, family, now_sec);
	for (size_t i = 0; i < family->count; i++)
		if (family->members[i].active)
			refresh(root, family, &family->members[i]);
	for (size_t i = 0; i < SLEEPERS_PER_SAMPLE && i < family->count; i++)
		refresh(root, family,
			&family->members[tally->next_sleeper++ %
					 family->count]);

	ticks = reaped_ticks(root, family, 1, &tally->init) +
		reaped_ticks(root, family, subreaper_pid(tally),
			     &tally->subreaper);
	follow_deaths(root, family, ticks > 0);
	if (ticks + uncounted_ticks(family) < expected_sec * ticks_per_sec)
		for (size_t i = 0; i < family->count; i++)
			refresh(root, family, &family->members[i]);
	ticks += uncounted_ticks(family);

	tally->read_all = true;
	for (size_t i = 0; i < family->count; i++) {
		family->members[i].counted_ticks =
			total_ticks(&family->members[i]);
		tally->read_all &= family->members[i].fresh;
	}
	lb_family_drop_gone(family);
	tally->blind = !tally->init.pid;
	return known && !tally->blind && ticks >= 0 ? ticks / ticks_per_sec
						    : NAN;
}

double lb_tally_threads(int root, const lb_tally_t *tally)
{
	int count = 0;

	for (size_t i = 0; i < tally->family.count; i++) {
		const lb_member_t *member = &tally->family.members[i];

		if (member->active && !member->process.is_slurmd &&
		    !member->process.is_slurmstepd)
			count += lb_process_runnable_threads(root,
							     &member->process);
	}
	return tally->blind ? NAN : (double) count;
}

void lb_tally_clear(lb_tally_t *tally)
{
	lb_family_clear(&tally->family);
	*tally = (lb_tally_t){0};
}
