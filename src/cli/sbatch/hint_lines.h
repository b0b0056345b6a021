/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes a table of hints as #LBHOA lines. */

#ifndef LBHOA_CLI_SBATCH_HINT_LINES_H
#define LBHOA_CLI_SBATCH_HINT_LINES_H

#include <stdio.h>

#include "core/problem.h"

/* Start from out and key. */
typedef struct {
	FILE *out;
	const char *key;
	int column;
} lb_hint_lines_t;

/* One of first=value, first-second=value and first+second=value. */
void lb_hint_lines_add(lb_hint_lines_t *lines, uint32_t first, char joint,
		       uint32_t second, double value);
void lb_hint_lines_end(lb_hint_lines_t *lines);

/* The pairs are of array indices. */
void lb_hint_lines_comm(FILE *out, const lb_pair_t *pairs, size_t count);

#endif
