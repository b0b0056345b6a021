/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One job, run through srun and heard line by line. */

#ifndef LBHOA_CLI_CALIBRATE_SRUN_H
#define LBHOA_CLI_CALIBRATE_SRUN_H

#include <sys/types.h>

#include "cli/calibrate/options.h"

typedef struct {
	char name[40]; /* no other job has it */
	pid_t pid;
	int to, from;
	char buffer[1024], line[1024 + 1];
	size_t filled;
} lb_srun_t;

typedef enum {
	LB_SRUN_LINE,
	LB_SRUN_QUIET,
	LB_SRUN_ENDED,
	LB_SRUN_INTERRUPTED
} lb_srun_news_t;

/* Fills text, but for its NUL, with hexadecimal digits. */
int lb_random_hex(char *text, size_t size, lb_error_t *err);

/* One worker on each of the nodes, which it has to itself. */
int lb_srun_start(lb_srun_t *job, const lb_calibration_t *options,
		  const char *nodes, unsigned node_count, unsigned cpus,
		  const char *part, lb_error_t *err);

/* Waits at most a second. */
lb_srun_news_t lb_srun_hear(lb_srun_t *job);

/* Leaves no srun and no job. Returns whether srun reported success. */
bool lb_srun_finish(lb_srun_t *job, bool cancel);

#endif
