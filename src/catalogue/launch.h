/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The job that runs an application. Does no I/O. In libcatalogue.la. */

#ifndef LBHOA_CATALOGUE_LAUNCH_H
#define LBHOA_CATALOGUE_LAUNCH_H

#include <json.h>

#include "core/error.h"

typedef struct {
	char *script;	   /* to free(); it has no #SBATCH line */
	char name[80];	   /* for the job */
	char comment[160]; /* app:NAME/VERSION */
} lb_launch_t;

/*
 * app is an APP of daemon/catalogue.h. values is an object of strings by
 * parameter name, or NULL; an empty string counts as not given, and a flag is
 * "yes" or "no". Returns 0, or -1 with err naming the parameter and its fault.
 */
int lb_launch_make(json_object *app, json_object *values, lb_launch_t *launch,
		   lb_error_t *err);

#endif
