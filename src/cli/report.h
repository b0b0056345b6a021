/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Values as `lbhoa why` and `lbhoa nodes` print them. */

#ifndef LBHOA_CLI_REPORT_H
#define LBHOA_CLI_REPORT_H

#include <json.h>
#include <stdbool.h>

#include "core/knowledge/load.h"

typedef struct {
	char text[64];
} lb_short_text_t;

/* Local time, as Slurm's commands show it. */
lb_short_text_t lb_time_text(double sec);

/* Such as "12 s" or "5 min". */
lb_short_text_t lb_span_text(double sec);

/* Such as "9.4 Gbit/s". */
lb_short_text_t lb_rate_text(double bps);

/* NULL, empty text, and a number that is not finite each become null. */
void lb_json_text(json_object *object, const char *key, const char *text);
void lb_json_number(json_object *object, const char *key, double value);
void lb_json_flag(json_object *object, const char *key, bool value);

/* Adds "source" and "age". */
void lb_json_source(json_object *object, lb_load_source_t source,
		    double age_sec);

/* Adds an empty object and returns it; or, unless present, null and NULL. */
json_object *lb_json_group(json_object *object, const char *key, bool present);

/* A new list in the object, and a new object at the end of a list. */
json_object *lb_json_list(json_object *object, const char *key);
json_object *lb_json_item(json_object *list);

/* Prints the object and frees it. */
void lb_json_print(json_object *object);

#endif
