/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Words and numbers in the text that we write for ourselves to read back: the
 * same in every locale, and quick enough for slurmctld's locks.
 */

#ifndef LBHOA_FORMATS_PHRASE_H
#define LBHOA_FORMATS_PHRASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/knowledge/load.h"

/* Numbers further from 0 are written as this. */
#define LB_PHRASE_MAX_NUMBER 1e15

/* len also counts what found no room. No NUL is written. */
typedef struct {
	char *text;
	size_t room, len;
} lb_pen_t;

void lb_put(lb_pen_t *pen, const char *text);

/* Up to max_bytes, with '?' for what is banned or not printable ASCII. */
void lb_put_clean(lb_pen_t *pen, const char *text, size_t max_bytes,
		  const char *banned);

/* Rounded to at most 9 decimals, without trailing zeros. NAN becomes 0. */
void lb_put_number(lb_pen_t *pen, double value, unsigned decimals);

void lb_put_field(lb_pen_t *pen, const char *lead, double value,
		  unsigned decimals);

/*
 * All that put() writes, with a NUL, for the caller to free; or NULL. It is
 * called again if the text is longer than room.
 */
char *lb_compose(void (*put)(lb_pen_t *pen, const void *subject),
		 const void *subject, size_t room);

/* Each lb_take...() moves on only if it returns true. */
typedef struct {
	const char *at, *end;
} lb_cursor_t;

bool lb_take(lb_cursor_t *cursor, const char *text);

/* Printable ASCII up to a space or a comma, if it fits with its NUL. */
bool lb_take_word(lb_cursor_t *cursor, char *word, size_t size);

bool lb_take_number(lb_cursor_t *cursor, double *value);
bool lb_take_count(lb_cursor_t *cursor, uint32_t *count);
bool lb_take_source(lb_cursor_t *cursor, lb_load_source_t *source);

#endif
