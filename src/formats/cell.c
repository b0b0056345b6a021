/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/cell.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/number.h"

#define DIGITS "0123456789"
#define MAX_NUMBER_BYTES 64
#define MAX_NAME_BYTES 32

/* Plain, no-break and narrow no-break. */
static const char *const spaces[] = {" ", "\t", "\xc2\xa0", "\xe2\x80\xaf"};

/* The length of the space that text starts with, or else ends with. */
static size_t space_len(const char *text, size_t len, bool at_end)
{
	for (size_t i = 0; i < sizeof(spaces) / sizeof(spaces[0]); i++) {
		size_t n = strlen(spaces[i]);

		if (n <= len &&
		    !memcmp(at_end ? text + len - n : text, spaces[i], n))
			return n;
	}
	return 0;
}

const char *lb_cell_trim(const char *text, size_t *len)
{
	size_t n;

	if (*len && isalnum((unsigned char) text[0]) &&
	    isalnum((unsigned char) text[*len - 1]))
		return text;
	while ((n = space_len(text, *len, false))) {
		text += n;
		*len -= n;
	}
	while ((n = space_len(text, *len, true)))
		*len -= n;
	return text;
}

static size_t group_mark_len(const char *text, char decimal_mark)
{
	if (*text == '\'' || *text == (decimal_mark == '.' ? ',' : '.'))
		return 1;
	return *text == '\t' ? 0 : space_len(text, strlen(text), false);
}

/* Append the digits of 1234 or 1,234 to *plain. Returns what follows. */
static const char *copy_whole_part(const char *text, char decimal_mark,
				   char **plain)
{
	size_t digits = strspn(text, DIGITS), mark;
	bool may_group = digits >= 1 && digits <= 3 && *text != '0';

	*plain = mempcpy(*plain, text, digits);
	text += digits;
	while (may_group && (mark = group_mark_len(text, decimal_mark)) &&
	       strspn(text + mark, DIGITS) == 3) {
		*plain = mempcpy(*plain, text + mark, 3);
		text += mark + 3;
		/* 1.234e5 has decimals. */
		if (tolower((unsigned char) *text) == 'e')
			return "?";
	}
	return text;
}

static double read_decimal(const char *text, char decimal_mark)
{
	char plain[MAX_NUMBER_BYTES], *at = plain, *end;
	double number;

	if (*text == '-' || *text == '+')
		*at++ = *text++;
	text = copy_whole_part(text, decimal_mark, &at);
	if (*text == decimal_mark) {
		*at++ = '.';
		text++;
	}
	if (text[strspn(text, DIGITS "eE+-")])
		return NAN;
	memcpy(at, text, strlen(text) + 1);
	number = strtod(plain, &end);
	return end == plain || *end ? NAN : number;
}

/* Not 2:30: Slurm would mean minutes by it, and a spreadsheet hours. */
static double read_time(const char *text, char decimal_mark)
{
	double hours = 0;
	char *end;

	if (text[strspn(text, DIGITS)] == '-' &&
	    isdigit((unsigned char) *text)) {
		hours = 24 * (double) strtoul(text, &end, 10);
		text = end + 1;
	}
	if (!isdigit((unsigned char) *text))
		return NAN;
	hours += (double) strtoul(text, &end, 10);
	if (end[0] != ':' || strspn(end + 1, DIGITS) != 2 || end[3] != ':' ||
	    strspn(end + 4, DIGITS) != 2)
		return NAN;
	/* Seconds have no thousands, whatever the file's marks. */
	if (end[6] == '.' || end[6] == ',')
		decimal_mark = end[6];
	return 3600 * hours + 60 * (double) strtoul(end + 1, NULL, 10) +
	       read_decimal(end + 4, decimal_mark);
}

double lb_cell_number(const char *cell, char decimal_mark)
{
	size_t len = strnlen(cell, MAX_NUMBER_BYTES);
	uint32_t whole;

	/* Most cells of a large file. */
	if (lb_read_uint32(cell, len, &whole) && !cell[len])
		return whole;
	if (len == MAX_NUMBER_BYTES)
		return NAN;
	return strchr(cell, ':') ? read_time(cell, decimal_mark)
				 : read_decimal(cell, decimal_mark);
}

bool lb_cell_is_number(const char *cell)
{
	return !isnan(lb_cell_number(cell, '.')) ||
	       !isnan(lb_cell_number(cell, ','));
}

bool lb_cell_index(const char *cell, uint32_t *index)
{
	/* 1.000 and 1,000 are both a thousand: indices have no decimals. */
	double number =
		fmax(lb_cell_number(cell, '.'), lb_cell_number(cell, ','));

	if (!(number >= 0 && number < UINT32_MAX) || number != floor(number) ||
	    strchr(cell, ':'))
		return false;
	*index = (uint32_t) number;
	return true;
}

static bool is_listed(const char *word, size_t len, const char *names)
{
	while (*names) {
		size_t name_len = strcspn(names, " ");

		if (name_len == len && !strncasecmp(word, names, len))
			return true;
		names += name_len + (names[name_len] == ' ');
	}
	return false;
}

bool lb_cell_is_named(const char *cell, const char *names)
{
	char name[MAX_NAME_BYTES];
	size_t len = 0;

	/* A unit in brackets is no part of the name. */
	for (; *cell && !strchr("([", *cell) && len < sizeof(name); cell++)
		if (isalnum((unsigned char) *cell))
			name[len++] = *cell;
	return is_listed(name, len, names);
}

bool lb_cell_has_name(const char *cell, const char *names)
{
	while (*cell) {
		size_t len = 0;

		while (isalpha((unsigned char) cell[len]))
			len++;
		if (is_listed(cell, len, names))
			return true;
		cell += len ? len : 1;
	}
	return false;
}
