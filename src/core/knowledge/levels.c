/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/levels.h"

#include <math.h>

uint16_t lb_level(double value, double least, double ratio, uint16_t former)
{
	double level;

	if (!(value > 0))
		return 0;
	level = 1 + log(value / least) / log(ratio);
	if (former && level > former - 0.5 && level < former + 1.5)
		return former;
	return (uint16_t) fmin(fmax(level, 0), UINT16_MAX - 1);
}
