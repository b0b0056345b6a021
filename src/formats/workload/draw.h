/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Values of a job stream that are drawn anew for each job. */

#ifndef LBHOA_FORMATS_WORKLOAD_DRAW_H
#define LBHOA_FORMATS_WORKLOAD_DRAW_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
	LB_DRAW_NONE,
	LB_DRAW_FIXED,
	LB_DRAW_EXP,	  /* of the mean */
	LB_DRAW_UNIFORM,  /* from and to */
	LB_DRAW_LOGNORMAL /* of the median, and the deviation of the log */
} lb_draw_kind_t;

typedef struct {
	lb_draw_kind_t kind;
	double a, b;
} lb_draw_t;

/* Such as 30, exp(30), uniform(10,50) or lognormal(30,0.8). */
bool lb_draw_read(const char *text, lb_draw_t *draw);

/* 0 for LB_DRAW_NONE. */
double lb_draw(const lb_draw_t *draw, uint64_t *random);

double lb_draw_normal(uint64_t *random);

/* The state for one of a seed's independent sequences. */
uint64_t lb_draw_seed(double seed, uint64_t sequence);

#endif
