/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Four kinds of work in which each step waits for the one before. They show a
 * core's latencies, caches and branch recovery, and leave enough of it idle
 * that an SMT sibling changes little.
 */

#include "agent/benchmark.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "system/clock.h"

#define SLICES 64
#define STEPS 10000

/* The very best slices may be the clock's error, as it deducts stolen time. */
#define SLICES_DISTRUSTED 3

/* 128 KiB: beyond the first cache and within the second. */
#define RING_SIZE 32768

/* The geometric mean of a step's time on a core of speed 1. */
#define UNIT_STEP_SEC 10e-9

static uint32_t ring[RING_SIZE];

static uint64_t next_random(uint64_t x)
{
	return x * 6364136223846793005U + 1442695040888963407U;
}

static uint64_t integers(uint64_t x)
{
	for (int i = 0; i < 4 * STEPS; i++) {
		x = next_random(x);
		x ^= x >> 29;
	}
	return x;
}

static uint64_t reals(uint64_t seed)
{
	double x = 1 + (double) (seed & 0xff);

	for (int i = 0; i < STEPS; i++)
		x = sqrt(x * 1.7 + 0.3) + 2.9 / (x + 1.1);
	return seed + (uint64_t) x;
}

static uint64_t branches(uint64_t x)
{
	/* Volatile, so that the compiler has to keep the branches. */
	volatile uint64_t last = 0;

	for (int i = 0; i < STEPS; i++) {
		x = next_random(x);
		if (x >> 63)
			last = x;
		if (x >> 62 & 1)
			last = i;
	}
	return x + last;
}

static uint64_t loads(uint64_t seed)
{
	uint32_t at = seed % RING_SIZE;

	for (int i = 0; i < 3 * STEPS; i++)
		at = ring[at];
	return seed + at;
}

/* One cycle through all of the ring, in an order that defeats prefetching. */
static void shuffle_ring(void)
{
	uint64_t x = 1;

	ring[0] = 0;
	for (uint32_t i = 1; i < RING_SIZE; i++) {
		uint32_t other;

		x = next_random(x);
		other = (x >> 32) % i;
		ring[i] = ring[other];
		ring[other] = i;
	}
}

static int ascending(const void *a, const void *b)
{
	double x = *(const double *) a, y = *(const double *) b;

	return (x > y) - (x < y);
}

double lb_benchmark_run(void)
{
	static uint64_t (*const kinds[])(uint64_t) = {integers, reals, branches,
						      loads};
	enum {
		KINDS = sizeof(kinds) / sizeof(*kinds)
	};
	double slice_sec[KINDS][SLICES], product = 1;
	volatile uint64_t carried = 1;

	shuffle_ring();
	for (int slice = 0; slice < SLICES; slice++) {
		for (int kind = 0; kind < KINDS; kind++) {
			double start = lb_clock_sec(CLOCK_THREAD_CPUTIME_ID);

			carried = kinds[kind](carried);
			slice_sec[kind][slice] =
				lb_clock_sec(CLOCK_THREAD_CPUTIME_ID) - start;
		}
	}
	for (int kind = 0; kind < KINDS; kind++) {
		qsort(slice_sec[kind], SLICES, sizeof(double), ascending);
		product *= slice_sec[kind][SLICES_DISTRUSTED] / STEPS;
	}
	return product > 0 ? UNIT_STEP_SEC / pow(product, 1.0 / KINDS) : NAN;
}
