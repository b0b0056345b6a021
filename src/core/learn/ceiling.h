/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A script that finds its input missing on one node may exit at once, with
 * status 0. That node must not draw everybody's arrays, where no later run
 * could be compared with another node's.
 */

#ifndef LBHOA_CORE_LEARN_CEILING_H
#define LBHOA_CORE_LEARN_CEILING_H

#include "core/learn/eras.h"

/* Lowers the fitted speeds that are too good to hold for all jobs. */
void lb_limit_gains(lb_eras_t *eras, lb_trials_t *trials);

#endif
