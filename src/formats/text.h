/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whole files as text, and numbers as text. */

#ifndef LBHOA_FORMATS_TEXT_H
#define LBHOA_FORMATS_TEXT_H

#include <stddef.h>

#include "core/error.h"

#define LB_MAX_FILE_MIB 512

/* data is followed by a NUL and holds none. */
typedef struct {
	char *data;
	size_t len;
} lb_text_t;

/*
 * Read path, or standard input for "-". The caller frees text->data. The
 * error does not repeat the path.
 */
int lb_text_read(const char *path, lb_text_t *text, lb_error_t *err);

const char *lb_text_skip_bom(const char *text);

typedef struct {
	char text[32];
} lb_number_text_t;

/* A short spelling that reads back as exactly value. */
lb_number_text_t lb_number_text(double value);

#endif
