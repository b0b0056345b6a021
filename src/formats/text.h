/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whole files as text, and numbers as text. */

#ifndef LBHOA_FORMATS_TEXT_H
#define LBHOA_FORMATS_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "core/error.h"

#define LB_MAX_FILE_MIB 512

/* The largest work or cost that a hint may have. */
#define LB_MAX_VALUE 1e30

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

/* After any BOM and white space. */
const char *lb_text_start(const char *text);

/* extensions is a list like "csv tsv". Letter case is free. */
bool lb_path_has_extension(const char *path, const char *extensions);

typedef struct {
	char text[32];
} lb_number_text_t;

/* A short spelling that reads back as exactly value. */
lb_number_text_t lb_number_text(double value);

#endif
