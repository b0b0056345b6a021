/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/stamps.h"

#include <math.h>

/* More than a heartbeat, and less than the life of what it reports. */
#define REORDER_SEC 15.0
/* munge's default time to live, which also bounds the clocks' difference. */
#define MUNGE_WINDOW_SEC 300.0

bool lb_stamps_accept(lb_stamps_t *stamps, uint64_t sent_usec, double now_sec)
{
	uint64_t *slot = &stamps->kept_usec[stamps->next];

	/* Every clock has stepped back: munge itself refuses what is so late.
	 */
	if ((double) stamps->floor_usec / 1e6 > now_sec + MUNGE_WINDOW_SEC)
		stamps->floor_usec = 0;
	if (sent_usec <= stamps->floor_usec)
		return false;
	for (unsigned s = 0; s < LB_KEPT_STAMPS; s++)
		if (stamps->kept_usec[s] == sent_usec)
			return false;
	if (sent_usec < stamps->last_usec &&
	    fabs(now_sec - stamps->accepted_sec) < REORDER_SEC)
		return false;
	/* A stamp from before a step back must not shut out those after it. */
	if (*slot > stamps->floor_usec && *slot < sent_usec)
		stamps->floor_usec = *slot;
	*slot = stamps->last_usec = sent_usec;
	stamps->next = (stamps->next + 1) % LB_KEPT_STAMPS;
	stamps->accepted_sec = now_sec;
	return true;
}

void lb_stamps_resume(lb_stamps_t *stamps, uint64_t last_usec)
{
	*stamps =
		(lb_stamps_t){.last_usec = last_usec, .floor_usec = last_usec};
}
