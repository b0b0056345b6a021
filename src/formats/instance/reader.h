/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the JSON reader share. */

#ifndef LBHOA_FORMATS_INSTANCE_READER_H
#define LBHOA_FORMATS_INSTANCE_READER_H

#include "formats/instance/instance.h"
#include "formats/json_walk.h"

typedef struct {
	lb_json_walk_t walk;
	lb_instance_t *instance;
	lb_vector_t node_names; /* formats/names.h */
	/* The item being read, for messages. */
	const char *list;
	size_t index;
	lb_error_t *err;
} lb_reader_t;

/* values.c. field is the path below the item, such as ".speed" or "[2]". */

/* Returns -1. */
int lb_reader_fail(lb_reader_t *r, const char *field, json_object *value,
		   const char *wanted);

/* Warns of a key that is nearly one of known, which ends in NULL. */
void lb_reader_check_key(lb_reader_t *r, const char *key,
			 const char *const *known);
int lb_reader_check_object(lb_reader_t *r, json_object *item,
			   const char *const *known, const char *required);

/* form shows the three parts, as in "[task, task, cost]". */
int lb_reader_check_triple(lb_reader_t *r, json_object *item, const char *form);

/* NAN unless value is a finite number that json-c did not clip. */
double lb_reader_number(json_object *value);
bool lb_reader_is_whole(double number, double least, double most);

int lb_reader_seconds(lb_reader_t *r, const char *field, json_object *value,
		      double *seconds);

/* A speed or a rate: a number to divide by. */
int lb_reader_divisor(lb_reader_t *r, const char *field, json_object *value,
		      double *divisor);

/* *name is value's, or NULL if that is. */
int lb_reader_name(lb_reader_t *r, const char *field, json_object *value,
		   const char **name);

/* places.c. These need the nodes. */

/* By its name or position. */
int lb_reader_node(lb_reader_t *r, const char *field, json_object *value,
		   uint32_t *node);

/* The keys "only", "avoid" and "planned" of the task at r->index. */
int lb_reader_places(lb_reader_t *r, json_object *task);

/* links.c: walks the list "links". */
int lb_reader_links(lb_reader_t *r);

#endif
