/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/learn/median.h"

#include <math.h>

double lb_nth_least(double *values, size_t count, size_t n)
{
	ptrdiff_t first = 0, last = (ptrdiff_t) count - 1, k = (ptrdiff_t) n;

	while (first < last) {
		double pivot = values[k];
		ptrdiff_t i = first, j = last;

		while (i <= j) {
			while (values[i] < pivot)
				i++;
			while (pivot < values[j])
				j--;
			if (i <= j) {
				double kept = values[i];

				values[i++] = values[j];
				values[j--] = kept;
			}
		}
		if (j < k)
			first = i;
		if (k < i)
			last = j;
	}
	return values[k];
}

double lb_median(double *values, size_t count)
{
	double upper = lb_nth_least(values, count, count / 2),
	       lower = values[0];

	if (count % 2)
		return upper;
	for (size_t i = 1; i < count / 2; i++)
		lower = fmax(lower, values[i]);
	return (lower + upper) / 2;
}

double lb_robust_sigma(double *values, size_t count)
{
	double middle = lb_median(values, count);

	for (size_t i = 0; i < count; i++)
		values[i] = fabs(values[i] - middle);
	return LB_MAD_TO_SIGMA * lb_median(values, count);
}
