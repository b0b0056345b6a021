/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The whole catalogue, for its users and for the controller. */

#ifndef LBHOA_CATALOGUE_VIEW_H
#define LBHOA_CATALOGUE_VIEW_H

#include "catalogue/fields.h"
#include "catalogue/store.h"

typedef struct {
	int64_t revision;
	json_object
		*apps;	/* of APP (daemon/catalogue.h), in the list's order */
	char *app_file; /* the content of formats/app_file.h */
} lb_catalogue_view_t;

/* Returns 0, or -1 with err set. Clear the view in either case. */
int lb_catalogue_view(lb_store_t *store, const char *path_dir,
		      lb_catalogue_view_t *view, lb_error_t *err);

void lb_catalogue_view_clear(lb_catalogue_view_t *view);

/* The member of apps that "NAME" or "NAME/VERSION" stands for, or NULL. */
json_object *lb_catalogue_choose(json_object *apps, const char *key,
				 lb_error_t *err);

#endif
