/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Steps through the outer containers of a JSON text and has json-c parse one
 * member at a time. json-c's tree of a whole file would take about 1 KiB for
 * each task, and be complete before any limit could be checked.
 */

#ifndef LBHOA_FORMATS_JSON_WALK_H
#define LBHOA_FORMATS_JSON_WALK_H

#include <json.h>
#include <stdbool.h>

#include "core/error.h"

typedef struct {
	const char *start, *at, *end;
	json_tokener *tokener;
	lb_error_t *err;
} lb_json_walk_t;

/* Each consumes one value, and returns 0, or -1 with the error set. */
typedef int (*lb_json_member_fn)(void *context, const char *key);
typedef int (*lb_json_item_fn)(void *context, size_t index, json_object *item);

int lb_json_walk_open(lb_json_walk_t *walk, const char *text, lb_error_t *err);
void lb_json_walk_close(lb_json_walk_t *walk);

/* The text must be one object, whose members go to on_member. */
int lb_json_walk_document(lb_json_walk_t *walk, lb_json_member_fn on_member,
			  void *context);

/* The next value must be a list; name is for the message if it is not. */
int lb_json_walk_list(lb_json_walk_t *walk, const char *name,
		      lb_json_item_fn on_item, void *context);

bool lb_json_walk_at_null(lb_json_walk_t *walk);

/* Parse the next value. The caller puts it; null comes back as NULL. */
int lb_json_walk_value(lb_json_walk_t *walk, json_object **value);

#endif
