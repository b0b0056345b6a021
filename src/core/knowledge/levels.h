/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Coarse levels of a restless figure, so that rankings on it stand still. */

#ifndef LBHOA_CORE_KNOWLEDGE_LEVELS_H
#define LBHOA_CORE_KNOWLEDGE_LEVELS_H

#include <stdint.h>

/*
 * Level 1 starts at `least`, and each next one at `ratio` times as much; below
 * is 0. The former level stays until the value is half a level beyond it.
 */
uint16_t lb_level(double value, double least, double ratio, uint16_t former);

/* Levels a tenth apart; 0 for no reading. */
static inline uint16_t lb_power_level(double watts, uint16_t former)
{
	return watts >= 1 ? lb_level(watts, 1, 1.1, former) : 0;
}

/* Levels a factor of 4 apart; 0 below 1 MB/s. */
static inline uint16_t lb_file_level(double bps, uint16_t former)
{
	return lb_level(bps, 8e6, 4, former);
}

#endif
