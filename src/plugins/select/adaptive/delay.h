/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How long load may hold a job back. */

#ifndef LBHOA_SELECT_DELAY_H
#define LBHOA_SELECT_DELAY_H

#include "plugins/select/adaptive/cap.h"

/* Times are since the epoch. */
typedef struct {
	uint32_t node; /* the one whose load holds it longest */
	double since_sec, until_sec;
} lb_delay_t;

/*
 * test has just succeeded with no cap. Returns false if that choice keeps to
 * the view's caps after all.
 */
bool lb_find_delay(const lb_test_t *test, const lb_view_t *view,
		   lb_delay_t *delay);

#endif
