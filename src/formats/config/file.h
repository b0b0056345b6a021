/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whole small files. On failure these set errno. */

#ifndef LBHOA_FORMATS_CONFIG_FILE_H
#define LBHOA_FORMATS_CONFIG_FILE_H

#include <stddef.h>

/*
 * The caller frees the text, which has a NUL after its *len bytes. Never waits
 * on a pipe: anything but a regular file gives NULL.
 */
char *lb_file_read(const char *path, size_t max_bytes, size_t *len);

/* Atomic, also among threads and processes. Returns 0 or -1. */
int lb_file_replace(const char *path, const char *text);

#endif
