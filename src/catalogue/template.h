/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A line for the shell with {name} placeholders in it. */

#ifndef LBHOA_CATALOGUE_TEMPLATE_H
#define LBHOA_CATALOGUE_TEMPLATE_H

#include <stdio.h>

#include "catalogue/parameter.h"

/* What {path} becomes, in double quotes; and likewise for the others. */
#define LB_VARIABLE_PREFIX "lb_"

/*
 * The line, to free(), with the variable in place of each placeholder: no value
 * is ever part of it. values has the parameters that are given, and the others
 * leave nothing. Both may be NULL. Returns NULL with err set for a placeholder
 * that is unknown or within quotes, or for a parameter that has none.
 */
char *lb_template_expand(const char *line, json_object *parameters,
			 json_object *values, lb_error_t *err);

#endif
