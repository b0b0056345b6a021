/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What lbhoad has learned from the history, in the flat files that it replaces
 * atomically and the plugins read. Names appear as their lb_key(). Links only
 * libc and libm.
 */

#ifndef LBHOA_FORMATS_LEARNED_H
#define LBHOA_FORMATS_LEARNED_H

#include "core/learn/forecast.h"
#include "core/learn/week.h"
#include "core/learn/work.h"
#include "formats/vector.h"

/* In StateSaveLocation, for SlurmUser alone. */
#define LB_LEARNED_DIR "lbhoa.learned"
/* The files in it, and what each holds. */
#define LB_SPEEDS_FILE "speeds"
#define LB_WEEKS_FILE "weeks"
#define LB_TYPES_FILE "types"
#define LB_APPS_FILE "apps"
#define LB_USER_FILE "user.%u" /* by uid: arrays and recent */

#define LB_MAX_LEARNED_BYTES ((size_t) 16 << 20)

typedef struct {
	uint64_t node;
	double speed;
	double base_speed; /* what was known without the history */
	bool slow;
} lb_learned_speed_t;

typedef struct {
	uint64_t node;
	uint8_t percents[LB_WEEK_HOURS];
} lb_learned_week_t;

typedef struct {
	uint64_t name;
	uint32_t uid;
	lb_job_type_t type;
} lb_learned_type_t;

typedef struct {
	uint64_t app, node;
	double factor;
} lb_learned_app_t;

typedef struct {
	uint64_t name;
	lb_work_t work; /* owns its tasks */
} lb_learned_array_t;

/* Start from {0}, and add in any order with lb_vector_grow(). */
typedef struct {
	double until_sec; /* when it is too old to use; 0 for never */
	lb_vector_t speeds, weeks, types, apps, arrays;
	lb_recent_t recent;
} lb_learned_t;

/* The file's content, to free(); NULL without memory. */
char *lb_learned_format(const lb_learned_t *learned);

/*
 * Every value is finite and in its range. Returns -1, with learned empty, for a
 * truncated, foreign or newer file.
 */
int lb_learned_parse(lb_learned_t *learned, const char *text, size_t len,
		     lb_error_t *err);

void lb_learned_clear(lb_learned_t *learned);

/* These look in what has been parsed. Each gives NULL, none or 1 by default. */
const lb_learned_speed_t *lb_learned_speed(const lb_learned_t *learned,
					   uint64_t node);
const lb_learned_week_t *lb_learned_week(const lb_learned_t *learned,
					 uint64_t node);
lb_job_type_t lb_learned_type(const lb_learned_t *learned, uint32_t uid,
			      uint64_t name);
double lb_learned_factor(const lb_learned_t *learned, uint64_t app,
			 uint64_t node);
bool lb_learned_has_app(const lb_learned_t *learned, uint64_t app);
const lb_work_t *lb_learned_work(const lb_learned_t *learned, uint64_t name);

#endif
