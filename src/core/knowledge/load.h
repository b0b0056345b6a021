/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the load sources say of one node, and which of them to believe.
 * Times are seconds since the epoch.
 */

#ifndef LBHOA_CORE_KNOWLEDGE_LOAD_H
#define LBHOA_CORE_KNOWLEDGE_LOAD_H

#include <stdbool.h>

typedef enum {
	LB_LOAD_AGENT,
	LB_LOAD_CALENDAR,
	LB_LOAD_SLURM,
	LB_LOAD_ACCOUNTING,
	LB_LOAD_WEEK,
	LB_LOAD_SOURCE_COUNT,
	/* Not sources of load, but where a figure comes from without one. */
	LB_FROM_CONFIG = LB_LOAD_SOURCE_COUNT,
	LB_FROM_ALLOCATIONS,
	LB_FROM_HISTORY,
	LB_FROM_SLOWDOWN, /* history says that the node has become slow */
	LB_FROM_NOWHERE
} lb_load_source_t;

typedef struct {
	lb_load_source_t order[LB_LOAD_SOURCE_COUNT]; /* most trusted first */
	unsigned count;				      /* 0 for none */
} lb_load_sources_t;

typedef enum {
	LB_BUSY, /* 0 to 1: CPU use that Slurm's allocations do not explain */
	LB_AVAIL_MB, /* memory that a new job could have */
	LB_NET_USED, /* 0 to 1: of the bandwidth */
	LB_SPEED,    /* of one core, with no load */
	LB_BANDWIDTH_BPS,
	LB_QUANTITY_COUNT
} lb_quantity_t;

/* One source's value. All zero stands for none. */
typedef struct {
	double value;
	double at_sec;	 /* when it was taken */
	double life_sec; /* how long it holds; may be INFINITY */
} lb_sample_t;

typedef struct {
	lb_sample_t of[LB_QUANTITY_COUNT];
} lb_reading_t;

/* The value that is believed. */
typedef struct {
	double value;
	double at_sec; /* 0 if it has no age */
	lb_load_source_t source;
} lb_figure_t;

bool lb_is_live(const lb_sample_t *sample, double now_sec);

/*
 * From the most trusted source with a live sample; else 0, LB_FROM_NOWHERE.
 * Accounting sees only jobs, so it yields to a next source that says worse.
 */
lb_figure_t lb_believe(const lb_load_sources_t *trusted,
		       const lb_reading_t readings[LB_LOAD_SOURCE_COUNT],
		       lb_quantity_t quantity, double now_sec);

bool lb_trusts(const lb_load_sources_t *trusted, lb_load_source_t source);

/* One lower-case word. */
const char *lb_source_name(lb_load_source_t source);

#endif
