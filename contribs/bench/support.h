/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the benchmarks in C share. They exit on any failure. */

#ifndef LBHOA_BENCH_SUPPORT_H
#define LBHOA_BENCH_SUPPORT_H

#include <err.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system/clock.h"

static inline void *bench_allocated(void *memory)
{
	if (!memory)
		errx(1, "out of memory");
	return memory;
}

static inline uint32_t bench_below(uint32_t limit)
{
	return (uint32_t) lrand48() % limit;
}

static inline double bench_cpu_sec(void)
{
	return lb_clock_sec(CLOCK_THREAD_CPUTIME_ID);
}

static inline double bench_cpu_usec(void)
{
	return 1e6 * bench_cpu_sec();
}

static inline int bench_compare_doubles(const void *left, const void *right)
{
	double a = *(const double *) left, b = *(const double *) right;

	return (a > b) - (a < b);
}

/* Sorts the values, of which there is at least one. percent is below 100. */
static inline double bench_percentile(double *values, size_t count,
				      unsigned percent)
{
	qsort(values, count, sizeof(*values), bench_compare_doubles);
	return values[count * percent / 100];
}

static inline double bench_mean(const double *values, size_t count)
{
	double sum = 0;

	for (size_t n = 0; n < count; n++)
		sum += values[n];
	return sum / (double) count;
}

static inline uint32_t bench_number(const char *text, long most)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (*end || number < 1 || number > most)
		errx(2, "'%s' is not a whole number from 1 to %ld", text, most);
	return (uint32_t) number;
}

/* Returns unless help is asked for, or there are too many arguments. */
static inline void bench_check_usage(int argc, char **argv, int most_arguments,
				     const char *usage)
{
	bool help = argc == 2 &&
		    (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"));

	if (help || argc > most_arguments + 1) {
		fputs(usage, help ? stdout : stderr);
		exit(help ? 0 : 2);
	}
}

#endif
