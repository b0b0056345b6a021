/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Checks of what a user has typed into a JSON object. Errors name the key. */

#ifndef LBHOA_CATALOGUE_TYPED_H
#define LBHOA_CATALOGUE_TYPED_H

#include "catalogue/fields.h"
#include "core/error.h"

#define LB_LOWER "abcdefghijklmnopqrstuvwxyz"
#define LB_DIGITS "0123456789"

/*
 * A new object with each of keys, which end in NULL, in that order. Those of
 * typed may be in any letter case. NULL with err set if it has another.
 */
json_object *lb_typed_keys(json_object *typed, const char *const *keys,
			   lb_error_t *err);

/* One line of at most so many bytes, or null. what is for the message. */
int lb_typed_line(json_object *value, const char *what, size_t most_bytes,
		  lb_error_t *err);

/* Checks a member likewise, and makes it a string, or null if it is empty. */
int lb_typed_text(json_object *object, const char *key, size_t most_bytes,
		  lb_error_t *err);

/* The same, in lower case. */
int lb_typed_word(json_object *object, const char *key, size_t most_bytes,
		  lb_error_t *err);

/* 1 for yes, true, on or 1; 0 for their opposites; otherwise -1. */
int lb_typed_truth(const char *text);

#endif
