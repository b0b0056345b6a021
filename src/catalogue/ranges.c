/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "catalogue/ranges.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DIGITS 9

/* The length without its final number. */
static int _stem(const lb_word_t *name)
{
	size_t len = strlen(name->text), stem = len;

	while (stem && len - stem < MOST_DIGITS &&
	       name->text[stem - 1] >= '0' && name->text[stem - 1] <= '9')
		stem--;
	return (int) stem;
}

static int _compare(const void *left, const void *right)
{
	const lb_word_t *a = left, *b = right;
	int stem = _stem(a) < _stem(b) ? _stem(a) : _stem(b);
	int order = strncmp(a->text, b->text, (size_t) stem);

	if (!order)
		order = _stem(a) - _stem(b);
	if (!order)
		order = (int) strlen(a->text) - (int) strlen(b->text);
	return order ? order : strcmp(a->text, b->text);
}

static bool _are_kin(const lb_word_t *a, const lb_word_t *b)
{
	int stem = _stem(a);

	return a->text[stem] && _stem(b) == stem && b->text[stem] &&
	       !strncmp(a->text, b->text, (size_t) stem);
}

static bool _is_next(const char *number, const char *next)
{
	char text[32];

	snprintf(text, sizeof(text), "%0*ld", (int) strlen(number),
		 strtol(number, NULL, 10) + 1);
	return !strcmp(text, next);
}

static void _write_kin(FILE *out, const lb_word_t *names, size_t count)
{
	int stem = _stem(names);

	fprintf(out, "%.*s", stem, names->text);
	for (size_t first = 0, last; first < count; first = last + 1) {
		last = first;
		while (last + 1 < count &&
		       _is_next(names[last].text + stem,
				names[last + 1].text + stem))
			last++;
		fprintf(out, "%c%s", first ? ',' : '[',
			names[first].text + stem);
		if (last > first)
			fprintf(out, "-%s", names[last].text + stem);
	}
	fputc(']', out);
}

char *lb_ranges(lb_word_t *names, size_t count)
{
	char *text = NULL;
	size_t len;
	FILE *out = open_memstream(&text, &len);

	if (!out)
		return NULL;
	if (count)
		qsort(names, count, sizeof(*names), _compare);
	for (size_t first = 0, end; first < count; first = end) {
		end = first + 1;
		while (end < count && _are_kin(&names[first], &names[end]))
			end++;
		if (first)
			fputc(',', out);
		if (end - first > 1)
			_write_kin(out, names + first, end - first);
		else
			fputs(names[first].text, out);
	}
	if (!fclose(out))
		return text;
	free(text);
	return NULL;
}
