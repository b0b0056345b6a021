/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LBHOA_CORE_LEARN_MEDIAN_H
#define LBHOA_CORE_LEARN_MEDIAN_H

#include <stddef.h>

/* Turns a median absolute deviation into a normal one's standard deviation. */
#define LB_MAD_TO_SIGMA 1.4826

#define LB_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* All three reorder the values, of which there is at least one. */
double lb_nth_least(double *values, size_t count, size_t n);
double lb_median(double *values, size_t count);

/* A standard deviation that outliers do not move. Overwrites the values. */
double lb_robust_sigma(double *values, size_t count);

#endif
