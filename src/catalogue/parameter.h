/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An application's typed parameters: PARAMETER in daemon/catalogue.h. */

#ifndef LBHOA_CATALOGUE_PARAMETER_H
#define LBHOA_CATALOGUE_PARAMETER_H

#include "catalogue/typed.h"

#define LB_MAX_VALUE_BYTES 4096

/* A new object, from the one that a publisher typed; or NULL with err set. */
json_object *lb_parameter_read(json_object *typed, lb_error_t *err);

/* The member of a list with this name, in any letter case, or NULL. */
json_object *lb_parameter_find(json_object *parameters, const char *name,
			       size_t len);

bool lb_parameter_is(json_object *parameter, const char *type);

/* Whether it may have this value, which is not empty. */
int lb_parameter_check(json_object *parameter, const char *value,
		       lb_error_t *err);

#endif
