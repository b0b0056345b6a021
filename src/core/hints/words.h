/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The words of hints, and what tells a hint with a typo, which is an error,
 * from another tool's text, which is ignored.
 */

#ifndef LBHOA_CORE_HINTS_WORDS_H
#define LBHOA_CORE_HINTS_WORDS_H

#include "core/hints/hints.h"
#include "core/hints/token.h"

typedef enum {
	SHAPE_PAIR,
	SHAPE_RING,
	SHAPE_CHAIN,
	SHAPE_GRID,
	SHAPE_GROUPS
} shape_t;

/* LB_TYPE_NONE for an unknown word. */
lb_job_type_t lb_word_type(span_t word);

/* The pattern whose name starts text, and the rest; otherwise SHAPE_PAIR. */
shape_t lb_word_shape(span_t text, span_t *rest);

/* NAME or NAME/VERSION. */
bool lb_word_is_app(span_t word);

/* Whether a token in a comment is evidently meant as a hint, right or not. */
bool lb_word_is_meant(const token_t *token);

/* Whether text starts with an entry of key's table, such as 3=45. */
bool lb_word_is_entry(hint_key_t key, span_t text);

#endif
