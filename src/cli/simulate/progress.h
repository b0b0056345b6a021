/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A bar on standard error, if that is a terminal and the work takes long. */

#ifndef LBHOA_CLI_SIMULATE_PROGRESS_H
#define LBHOA_CLI_SIMULATE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
	const char *stage_name;
	uint32_t stage, stage_count;
	double next_sec;
	bool shown;
} lb_progress_t;

lb_progress_t lb_progress_begin(uint32_t stage_count);

/* For lb_sim_progress_t: this much of the present stage is done. */
void lb_progress_show(void *progress, uint64_t done, uint64_t total);

/* Wipes the bar. */
void lb_progress_end(const lb_progress_t *progress);

#endif
