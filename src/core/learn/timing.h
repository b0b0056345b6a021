/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How long the tasks of one array would have taken under equal conditions. */

#ifndef LBHOA_CORE_LEARN_TIMING_H
#define LBHOA_CORE_LEARN_TIMING_H

#include "core/learn/past.h"

/* Fills the first count of seconds, which has room for twice that. */
void lb_steady_times(const lb_past_t *runs, size_t count, double *seconds);

#endif
