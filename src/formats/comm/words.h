/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Lines of words between spaces, as graph files have them. '%' or '#' starts a
 * comment, and a line that is only a comment is passed over. Empty ones count.
 */

#ifndef LBHOA_FORMATS_COMM_WORDS_H
#define LBHOA_FORMATS_COMM_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"

typedef struct {
	const char *at;
	uint32_t line; /* 0 before the first */
	lb_error_t *err;
} lb_words_t;

lb_words_t lb_words_open(const char *text, lb_error_t *err);

/* Go to the next line, or the next that has a word. False at the file's end. */
bool lb_words_next_line(lb_words_t *words);
bool lb_words_next_filled_line(lb_words_t *words);

/* Whether this line has another word. */
bool lb_words_more(lb_words_t *words);

/* Takes the next word if it is this one, in any letter case. */
bool lb_words_take(lb_words_t *words, const char *word);

/* These take the line's next word. what is a phrase, such as "a row". */
int lb_words_whole(lb_words_t *words, const char *what, uint64_t least,
		   uint64_t most, uint64_t *number);
int lb_words_value(lb_words_t *words, const char *what, double *value);

/* Any number, even one that is negative or not finite. */
int lb_words_skip_number(lb_words_t *words);

int lb_words_end_line(lb_words_t *words);

/* Names the line, what was expected and the next word. Returns -1. */
int lb_words_expected(lb_words_t *words, const char *what);

/* Names the line. Returns -1. */
#define lb_words_fail(words, format, ...)                                      \
	lb_fail((words)->err, "line %u: " format, (words)->line, __VA_ARGS__)

#endif
