/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/comm/words.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/text.h"

#define SPACES " \t"
#define LINE_ENDS "\r\n"
#define COMMENTS "%#"
#define MAX_SHOWN_BYTES 60

/* Fewer digits than would overflow, or lose precision in a double. */
#define MAX_DIGITS 15

lb_words_t lb_words_open(const char *text, lb_error_t *err)
{
	return (lb_words_t){lb_text_skip_bom(text), 0, err};
}

bool lb_words_more(lb_words_t *words)
{
	words->at += strspn(words->at, SPACES);
	return !strchr(LINE_ENDS COMMENTS, *words->at);
}

bool lb_words_next_line(lb_words_t *words)
{
	do {
		if (words->line) {
			words->at += strcspn(words->at, LINE_ENDS);
			words->at += strncmp(words->at, "\r\n", 2)
					     ? *words->at != '\0'
					     : 2;
		}
		if (!*words->at)
			return false;
		words->line++;
	} while (!lb_words_more(words) && strspn(words->at, COMMENTS));
	return true;
}

bool lb_words_next_filled_line(lb_words_t *words)
{
	while (lb_words_next_line(words))
		if (lb_words_more(words))
			return true;
	return false;
}

static size_t word_len(lb_words_t *words)
{
	return lb_words_more(words)
		       ? strcspn(words->at, SPACES LINE_ENDS COMMENTS)
		       : 0;
}

bool lb_words_take(lb_words_t *words, const char *word)
{
	size_t len = word_len(words);

	if (len != strlen(word) || strncasecmp(words->at, word, len) != 0)
		return false;
	words->at += len;
	return true;
}

int lb_words_expected(lb_words_t *words, const char *what)
{
	size_t len = word_len(words);

	if (!len)
		return lb_words_fail(words, "expected %s, but the %s ends",
				     what, *words->at ? "line" : "file");
	return lb_words_fail(
		words, "expected %s, found \"%.*s\"", what,
		(int) (len < MAX_SHOWN_BYTES ? len : MAX_SHOWN_BYTES),
		words->at);
}

/* The length of the next word if it is a number, or else 0. */
static size_t peek_number(lb_words_t *words, double *number)
{
	size_t len = word_len(words), digits = 0;
	uint64_t whole = 0;
	char *end;

	/* The usual case, which strtod() takes several times as long for. */
	for (;
	     digits < MAX_DIGITS && isdigit((unsigned char) words->at[digits]);
	     digits++)
		whole = 10 * whole + (words->at[digits] - '0');
	*number = (double) whole;
	if (digits == len)
		return len;
	*number = strtod(words->at, &end);
	return end == words->at + len ? len : 0;
}

int lb_words_whole(lb_words_t *words, const char *what, uint64_t least,
		   uint64_t most, uint64_t *number)
{
	lb_error_t wanted;
	double found;
	size_t len = peek_number(words, &found);

	if (len && found >= (double) least && found <= (double) most &&
	    found == floor(found)) {
		*number = (uint64_t) found;
		words->at += len;
		return 0;
	}
	lb_fail(&wanted, "%s, from %" PRIu64 " to %s%" PRIu64, what, least,
		len && found > (double) most && !least ? "the limit of " : "",
		most);
	lb_words_expected(words, wanted.text);
	return -1;
}

int lb_words_value(lb_words_t *words, const char *what, double *value)
{
	size_t len = peek_number(words, value);
	lb_error_t wanted;

	if (len && *value >= 0 && *value <= LB_MAX_VALUE) {
		*value = fabs(*value); /* -0 */
		words->at += len;
		return 0;
	}
	lb_fail(&wanted, "%s, from 0 to %g", what, LB_MAX_VALUE);
	return lb_words_expected(words, wanted.text);
}

int lb_words_skip_number(lb_words_t *words)
{
	double number;
	size_t len = peek_number(words, &number);

	words->at += len;
	return len ? 0 : lb_words_expected(words, "a number");
}

int lb_words_end_line(lb_words_t *words)
{
	return lb_words_more(words)
		       ? lb_words_expected(words, "the end of the line")
		       : 0;
}
