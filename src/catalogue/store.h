/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The catalogue's database: doc/catalogue.md. Functions that return an int give
 * 0, or -1 with err set and nothing changed.
 */

#ifndef LBHOA_CATALOGUE_STORE_H
#define LBHOA_CATALOGUE_STORE_H

#include "history/store.h"

/* In StateSaveLocation. */
#define LB_CATALOGUE_FILE "lbhoa.catalogue"

/* NULL with err set for a foreign or newer file too. lb_store_close() it. */
lb_store_t *lb_catalogue_open(const char *path, bool create, lb_error_t *err);

/* Within a transaction that changes what catalogue/view.h gives. */
void lb_catalogue_touch(lb_store_t *store);

/* It differs whenever that does, whoever has written the file. */
int lb_catalogue_revision(lb_store_t *store, int64_t *revision,
			  lb_error_t *err);

/* Fails unless every page of it is sound. Counts its versions. */
int lb_catalogue_check(lb_store_t *store, int64_t *versions, lb_error_t *err);

/* Every deployment that is not retired must then pass a probe again. */
int lb_catalogue_forget_health(lb_store_t *store, lb_error_t *err);

/* Replaces all of to, while others may have either open. */
int lb_catalogue_copy(lb_store_t *from, lb_store_t *to, lb_error_t *err);

#endif
