/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `lbhoa calibrate` has measured or read: doc/calibrate.md. */

#ifndef LBHOA_CORE_CALIBRATE_SERIES_H
#define LBHOA_CORE_CALIBRATE_SERIES_H

#include <stdbool.h>
#include <stddef.h>

#include "core/error.h"

#define LB_MAX_SERIES 512
#define LB_MAX_POINTS 2048
#define LB_SERIES_NAME_BYTES 128
#define LB_SERIES_NODES_BYTES 1024

typedef enum {
	/* x is the load and y the slowdown, in percent. */
	LB_SERIES_ALL_CPUS,
	LB_SERIES_HALF_CPUS,
	/* x is a message's bytes and y the bits a second. */
	LB_SERIES_PING_PONG,
	LB_SERIES_STREAM,
	LB_SERIES_PRIMITIVE,
	LB_SERIES_KINDS
} lb_series_kind_t;

typedef struct {
	double x, y;
} lb_point_t;

typedef struct {
	lb_series_kind_t kind;
	char name[LB_SERIES_NAME_BYTES];
	char nodes[LB_SERIES_NODES_BYTES]; /* a host list; empty if unknown */
	double taken_percent; /* of the CPUs, denied to it under no load */
	lb_point_t *points;   /* by rising x; an x that recurs was repeated */
	size_t count;
} lb_series_t;

/* Start from {0}. */
typedef struct {
	lb_series_t *series[LB_MAX_SERIES];
	size_t count;
} lb_survey_t;

/* The repeats at one x. */
typedef struct {
	double x, mean;
	double variance; /* of the mean; 0 without repeats */
} lb_repeats_t;

static inline bool lb_series_is_cpu(lb_series_kind_t kind)
{
	return kind <= LB_SERIES_HALF_CPUS;
}

const char *lb_series_kind_name(lb_series_kind_t kind);

/* LB_SERIES_KINDS if there is none of that name. */
lb_series_kind_t lb_series_kind(const char *name);

/* The series of that kind, name and nodes, which is added if it is new. */
lb_series_t *lb_survey_series(lb_survey_t *survey, lb_series_kind_t kind,
			      const char *name, const char *nodes,
			      lb_error_t *err);

bool lb_survey_has(const lb_survey_t *survey, lb_series_kind_t kind);

/* Frees all but the first count series. */
void lb_survey_cut(lb_survey_t *survey, size_t count);

/* Refuses values that the series' kind cannot have. */
int lb_series_add(lb_series_t *series, double x, double y, lb_error_t *err);

/* The sample at the lowest x above `after`, if there is one. */
bool lb_series_next(const lb_series_t *series, double after,
		    lb_repeats_t *sample);

#endif
