/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Checked values from a results file. Each function that returns int gives 0,
 * or -1 with an error that names the place, such as "jobs[3].start".
 */

#ifndef LBHOA_REPORT_FIELDS_H
#define LBHOA_REPORT_FIELDS_H

#include <json.h>
#include <stdbool.h>

#include "report/results.h"

typedef struct lb_field {
	json_object *value; /* NULL if missing or null */
	const struct lb_field *parent;
	const char *key; /* NULL for an item of a list */
	size_t index;
	lb_error_t *err;
} lb_field_t;

lb_field_t lb_field_member(const lb_field_t *object, const char *key);
lb_field_t lb_field_item(const lb_field_t *list, size_t index);

int lb_field_fail(lb_field_t field, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
int lb_field_expected(lb_field_t field, const char *wanted);

int lb_field_object(lb_field_t field);

/* With least of 0, a missing list is an empty one. */
int lb_field_list(lb_field_t field, size_t least, size_t most, size_t *count);

int lb_field_number(lb_field_t field, double least, double most, double *out);
int lb_field_count(lb_field_t field, uint32_t least, uint32_t most,
		   uint32_t *out);

/* A copy; "" if it is missing. */
int lb_field_text(lb_field_t field, char **out);

/* Names are a JSON object whose values are positions: a hash table. */
int lb_field_new_name(lb_field_t field, json_object *names, char **out);
int lb_field_known_name(lb_field_t field, json_object *names,
			const char *wanted, uint32_t *position);

typedef struct {
	json_object *nodes, *setups, *types;
} lb_scenario_names_t;

/* Reads all but the runs, and fills in the names of nodes and set-ups. */
int lb_field_scenario(lb_field_t field, json_object *scenario_names,
		      const lb_scenario_names_t *names,
		      lb_scenario_t *scenario);

#endif
