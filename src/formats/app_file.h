/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where each application of the catalogue is healthy, in the flat file that
 * lbhoad replaces and select/adaptive reads. It never expires. Links only libc
 * and libm.
 */

#ifndef LBHOA_FORMATS_APP_FILE_H
#define LBHOA_FORMATS_APP_FILE_H

#include <stddef.h>

#include "core/hints/hints.h"

/* In StateSaveLocation. */
#define LB_APP_FILE "lbhoa.apps"
#define LB_MAX_APP_FILE_BYTES ((size_t) 64 << 20)

/* One for each NAME, and one for each NAME/VERSION: what may follow "app:". */
typedef struct {
	const char *key; /* in lower case */
	lb_job_type_t type;
	const uint8_t *healthy; /* bit n % 8 of byte n / 8, for nodes[n] */
} lb_app_entry_t;

/* One block of memory when parsed: free() releases it. */
typedef struct {
	const char **nodes; /* names, in any order */
	size_t node_count;
	lb_app_entry_t *apps; /* in strcmp() order of their keys, each once */
	size_t app_count;
} lb_app_file_t;

static inline bool lb_app_healthy(const lb_app_entry_t *app, size_t node)
{
	return app->healthy[node / 8] >> node % 8 & 1;
}

/* The file's content, to free(); NULL without memory. */
char *lb_app_file_format(const lb_app_file_t *file);

/* Returns NULL with err set for a truncated, foreign or newer file. */
lb_app_file_t *lb_app_file_parse(const char *text, size_t len, lb_error_t *err);

/* NULL if the file, which may be NULL, has no such key. */
const lb_app_entry_t *lb_app_file_find(const lb_app_file_t *file,
				       const char *key);

#endif
