/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel's small files, under a root folder. */

#ifndef LBHOA_AGENT_FILES_H
#define LBHOA_AGENT_FILES_H

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define LB_PATH_BYTES 1024

/*
 * root is an open folder that stands for "/". A file is dir/name, where dir
 * starts with a slash. Any file may be missing.
 */

/* Cuts the text to fit. Returns false, and an empty text, on failure. */
bool lb_sys_text(int root, const char *dir, const char *name, char *text,
		 size_t size);

/* The number that starts the file, or NAN. */
double lb_sys_number(int root, const char *dir, const char *name);

bool lb_sys_exists(int root, const char *dir, const char *name);
FILE *lb_sys_stream(int root, const char *dir, const char *name);
DIR *lb_sys_list(int root, const char *dir, const char *name);

/* The number on the line "key NUMBER", or NAN. */
double lb_keyed_number(const char *text, const char *key);

/* What a counter gained; NAN if it has wrapped or been reset. */
double lb_counter_gain(double *last, double now);

#endif
