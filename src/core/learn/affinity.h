/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where an application is faster or slower than the node's speed says. */

#ifndef LBHOA_CORE_LEARN_AFFINITY_H
#define LBHOA_CORE_LEARN_AFFINITY_H

#include "core/learn/eras.h"
#include "core/learn/paces.h"

/* paces has one period for each era. Returns 0, or -1 without memory. */
int lb_find_affinities(lb_paces_t *paces, lb_trials_t *trials,
		       const lb_eras_t *eras, const lb_machine_t *machines);

/* 1 where none is known. */
double lb_affinity(const lb_paces_t *paces, uint64_t app, uint32_t node);

#endif
