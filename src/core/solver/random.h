/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Seeded random numbers. The state is the caller's, so runs repeat. */

#ifndef LBHOA_CORE_SOLVER_RANDOM_H
#define LBHOA_CORE_SOLVER_RANDOM_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* The high half of a 64-bit linear congruential generator (Knuth's). */
static inline uint32_t lb_random(uint64_t *state)
{
	*state = *state * 6364136223846793005U + 1442695040888963407U;
	return (uint32_t) (*state >> 32);
}

static inline uint32_t lb_random_below(uint64_t *state, uint32_t count)
{
	return (uint32_t) (((uint64_t) lb_random(state) * count) >> 32);
}

/* From 0 to just below 1. */
static inline double lb_random_share(uint64_t *state)
{
	return lb_random(state) * 0x1p-32;
}

/* Whether annealing takes a step that raises the energy by rise. */
static inline bool lb_metropolis(uint64_t *state, double rise,
				 double temperature)
{
	return rise <= 0 ||
	       (rise < 9 * temperature &&
		lb_random_share(state) < expf((float) (-rise / temperature)));
}

#endif
