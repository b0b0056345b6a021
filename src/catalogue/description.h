/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a publisher says of an application: doc/catalogue.md. */

#ifndef LBHOA_CATALOGUE_DESCRIPTION_H
#define LBHOA_CATALOGUE_DESCRIPTION_H

#include "catalogue/fields.h"
#include "core/error.h"

/* So that NAME/VERSION has at most 64. */
#define LB_APP_NAME_BYTES 40
#define LB_APP_VERSION_BYTES 23
#define LB_MAX_DESCRIPTION_BYTES 32768

/*
 * A new object with the keys of an APP (daemon/catalogue.h) up to "parameters",
 * which reads as itself; or NULL with err set.
 */
json_object *lb_description_read(json_object *typed, lb_error_t *err);

typedef struct {
	char name[LB_APP_NAME_BYTES + 1];
	char version[LB_APP_VERSION_BYTES + 1]; /* empty if it is not given */
} lb_app_key_t;

/* NAME or NAME/VERSION, into lower case. */
int lb_app_key_read(const char *text, lb_app_key_t *key, lb_error_t *err);

#endif
