/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whole small files. On failure these set errno. */

#ifndef LBHOA_FORMATS_CONFIG_FILE_H
#define LBHOA_FORMATS_CONFIG_FILE_H

#include <stddef.h>
#include <sys/types.h>

/*
 * The caller frees the text, which has a NUL after its *len bytes. Never waits
 * on a pipe: anything but a regular file gives NULL.
 */
char *lb_file_read(const char *path, size_t max_bytes, size_t *len);

/* Atomic, also among threads and processes. Returns 0 or -1. */
int lb_file_replace(const char *path, const char *text);

/*
 * For a file that is rewritten often and may be lost in a crash: atomic, but
 * not synced. The draft is path plus suffix, which no other writer may share,
 * so crashes leave at most one behind. Returns 0 or -1.
 */
int lb_file_publish(const char *path, const char *suffix, mode_t mode,
		    const char *text);

#endif
