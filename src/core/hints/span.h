/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A piece of someone else's text. ASCII rules, whatever the locale. */

#ifndef LBHOA_CORE_HINTS_SPAN_H
#define LBHOA_CORE_HINTS_SPAN_H

#include <stdbool.h>
#include <string.h>

typedef struct {
	const char *at;
	size_t len;
} span_t;

static inline int lower(char c)
{
	return (c >= 'A' && c <= 'Z') ? c - 'A' + 'a' : c;
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return lower(c) >= 'a' && lower(c) <= 'z';
}

static inline bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline span_t span_of(const char *text)
{
	return (span_t){text, strlen(text)};
}

static inline span_t span_after(span_t text, size_t len)
{
	return (span_t){text.at + len, text.len - len};
}

/* word is in lower case; text may be in any. */
static inline bool span_starts(span_t text, const char *word)
{
	for (size_t i = 0; word[i]; i++)
		if (i == text.len || lower(text.at[i]) != word[i])
			return false;
	return true;
}

static inline bool span_is(span_t text, const char *word)
{
	return span_starts(text, word) && text.len == strlen(word);
}

/* How many bytes at the start are among those of set. */
static inline size_t span_run(span_t text, const char *set)
{
	size_t len = 0;

	while (len < text.len && text.at[len] && strchr(set, text.at[len]))
		len++;
	return len;
}

/*
 * Move what precedes the first mark to head, and drop the mark. Without one,
 * moves everything and returns false.
 */
static inline bool span_cut(span_t *text, char mark, span_t *head)
{
	const char *found = memchr(text->at, mark, text->len);

	*head = (span_t){text->at,
			 found ? (size_t) (found - text->at) : text->len};
	*text = span_after(*text, head->len + (found ? 1 : 0));
	return found != NULL;
}

#endif
