/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A readable error, written into the caller's buffer. */

#ifndef LBHOA_CORE_ERROR_H
#define LBHOA_CORE_ERROR_H

typedef struct {
	char text[512];
} lb_error_t;

/* Set the text, cut to fit. err may be NULL. Returns -1. */
int lb_fail(lb_error_t *err, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif
