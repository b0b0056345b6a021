/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Splits a comment or an #LBHOA line into tokens, in linear time. */

#ifndef LBHOA_CORE_HINTS_TOKEN_H
#define LBHOA_CORE_HINTS_TOKEN_H

#include "core/error.h"
#include "core/hints/span.h"

typedef enum {
	HINT_TYPE,
	HINT_WORK,
	HINT_COMM,
	HINT_APP,
	HINT_MOVE,
	HINT_UNKNOWN
} hint_key_t;

typedef struct {
	hint_key_t key;
	span_t text;
	span_t value;  /* what follows a known key; otherwise all the text */
	unsigned line; /* of the script; 0 in the comment */
} token_t;

typedef struct {
	span_t rest;
	unsigned line;
	bool unclosed_brace;
} tokenizer_t;

bool lb_token_next(tokenizer_t *tokenizer, token_t *token);

/* The key that text starts with, colon included. */
hint_key_t lb_token_key(span_t text);

/* Report part, which lies in the token's value, and what is right. Gives -1. */
int lb_token_fail(const token_t *token, span_t part, const char *advice,
		  lb_error_t *err);

#endif
