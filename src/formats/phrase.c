/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/phrase.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/number.h"

#define MAX_WHOLE_DIGITS 16
#define MAX_DECIMALS 9

static const uint32_t powers_of_ten[MAX_DECIMALS + 1] = {
	1,	10,	 100,	   1000,      10000,
	100000, 1000000, 10000000, 100000000, 1000000000};

static void _put_char(lb_pen_t *pen, char c)
{
	if (pen->len < pen->room)
		pen->text[pen->len] = c;
	pen->len++;
}

void lb_put(lb_pen_t *pen, const char *text)
{
	while (*text)
		_put_char(pen, *text++);
}

void lb_put_clean(lb_pen_t *pen, const char *text, size_t max_bytes,
		  const char *banned)
{
	for (size_t i = 0; i < max_bytes && text[i]; i++) {
		char c = text[i];

		_put_char(pen,
			  c < ' ' || c > '~' || strchr(banned, c) ? '?' : c);
	}
}

static void _put_digits(lb_pen_t *pen, uint64_t value, unsigned least_digits)
{
	char digits[20];
	unsigned count = 0;

	for (; value || count < least_digits; value /= 10)
		digits[count++] = (char) ('0' + value % 10);
	while (count)
		_put_char(pen, digits[--count]);
}

void lb_put_number(lb_pen_t *pen, double value, unsigned decimals)
{
	double size =
		isnan(value) ? 0 : fmin(fabs(value), LB_PHRASE_MAX_NUMBER);
	uint32_t scale = powers_of_ten[decimals];
	uint64_t whole = (uint64_t) size;
	uint64_t part = (uint64_t) llround((size - (double) whole) * scale);

	whole += part / scale;
	part %= scale;
	if (value < 0 && (whole || part))
		_put_char(pen, '-');
	_put_digits(pen, whole, 1);
	if (!part)
		return;
	for (; part % 10 == 0; part /= 10)
		decimals--;
	_put_char(pen, '.');
	_put_digits(pen, part, decimals);
}

void lb_put_field(lb_pen_t *pen, const char *lead, double value,
		  unsigned decimals)
{
	lb_put(pen, lead);
	lb_put_number(pen, value, decimals);
}

char *lb_compose(void (*put)(lb_pen_t *pen, const void *subject),
		 const void *subject, size_t room)
{
	for (;;) {
		lb_pen_t pen = {malloc(room + 1), room, 0};

		if (!pen.text)
			return NULL;
		put(&pen, subject);
		if (pen.len <= room) {
			pen.text[pen.len] = '\0';
			return pen.text;
		}
		free(pen.text);
		room = pen.len;
	}
}

bool lb_take(lb_cursor_t *cursor, const char *text)
{
	size_t len = strlen(text);

	if ((size_t) (cursor->end - cursor->at) < len ||
	    memcmp(cursor->at, text, len) != 0)
		return false;
	cursor->at += len;
	return true;
}

bool lb_take_word(lb_cursor_t *cursor, char *word, size_t size)
{
	const char *end = cursor->at;
	size_t len;

	while (end<cursor->end && * end> ' ' && *end <= '~' && *end != ',')
		end++;
	len = (size_t) (end - cursor->at);
	if (!len || len >= size)
		return false;
	memcpy(word, cursor->at, len);
	word[len] = '\0';
	cursor->at = end;
	return true;
}

/* Returns how many there were. Past 19, *value wraps. */
static size_t _take_digits(lb_cursor_t *cursor, uint64_t *value)
{
	const char *start = cursor->at;

	for (*value = 0; cursor->at < cursor->end && *cursor->at >= '0' &&
			 *cursor->at <= '9';
	     cursor->at++)
		*value = *value * 10 + (uint64_t) (*cursor->at - '0');
	return (size_t) (cursor->at - start);
}

bool lb_take_number(lb_cursor_t *cursor, double *value)
{
	lb_cursor_t rest = *cursor;
	bool negative = lb_take(&rest, "-");
	uint64_t whole, part = 0;
	size_t digits = _take_digits(&rest, &whole), decimals = 0;
	double scale;

	if (!digits || digits > MAX_WHOLE_DIGITS)
		return false;
	if (lb_take(&rest, ".")) {
		decimals = _take_digits(&rest, &part);
		if (!decimals || decimals > MAX_DECIMALS)
			return false;
	}
	scale = powers_of_ten[decimals];
	*value = ((double) whole * scale + (double) part) /
		 (negative ? -scale : scale);
	*cursor = rest;
	return true;
}

bool lb_take_count(lb_cursor_t *cursor, uint32_t *count)
{
	lb_cursor_t rest = *cursor;
	uint64_t unchecked;

	if (!lb_read_uint32(cursor->at, _take_digits(&rest, &unchecked), count))
		return false;
	*cursor = rest;
	return true;
}

bool lb_take_source(lb_cursor_t *cursor, lb_load_source_t *source)
{
	for (lb_load_source_t s = 0; s <= LB_FROM_NOWHERE; s++) {
		if (lb_take(cursor, lb_source_name(s))) {
			*source = s;
			return true;
		}
	}
	return false;
}
