/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/hints/entries.h"

#include "core/number.h"

/* Wide enough for any unit; narrow enough that sums and ratios stay finite. */
#define MAX_VALUE 1e30
#define MIN_VALUE 1e-30

#define WORK_ADVICE                                                            \
	"write INDEX=WORK or FIRST-LAST=WORK, as in work:0=120,1-9=45"
#define COMM_ADVICE                                                            \
	"write A+B=COST, ring=COST, chain=COST, gridN=COST or groupsN=COST"

static bool read_index(span_t text, uint32_t *index)
{
	return lb_read_uint32(text.at, text.len, index);
}

/* Each reader returns NULL, or advice on what would be right. */
static const char *read_range(span_t text, entry_t *entry)
{
	span_t first;

	if (!span_cut(&text, '-', &first))
		text = first;
	if (!read_index(first, &entry->a) || !read_index(text, &entry->b))
		return WORK_ADVICE;
	return entry->a > entry->b ? "put the lower index first" : NULL;
}

static const char *read_pair_or_pattern(span_t text, entry_t *entry)
{
	span_t first;

	entry->shape = lb_word_shape(text, &text);
	if (entry->shape == SHAPE_RING || entry->shape == SHAPE_CHAIN)
		return text.len ? COMM_ADVICE : NULL;
	if (entry->shape != SHAPE_PAIR)
		return read_index(text, &entry->a) && entry->a
			       ? NULL
			       : "give a size of 1 or more, as in grid8=2 or "
				 "groups4=2";
	span_cut(&text, '+', &first);
	if (!read_index(first, &entry->a) || !read_index(text, &entry->b))
		return COMM_ADVICE;
	return entry->a == entry->b ? "a pair needs two different indices"
				    : NULL;
}

static const char *read_entry(hint_key_t key, span_t text, entry_t *entry)
{
	const char *advice;
	span_t target;

	if (!span_cut(&text, '=', &target))
		return key == HINT_WORK ? WORK_ADVICE : COMM_ADVICE;
	advice = key == HINT_WORK ? read_range(target, entry)
				  : read_pair_or_pattern(target, entry);
	if (advice)
		return advice;
	if (!lb_read_decimal(text.at, text.len, MAX_VALUE, &entry->value))
		return "after = put a number from 0 to 1e30 with no unit, such "
		       "as 120 or 1.5";
	if (entry->value < MIN_VALUE)
		entry->value = 0;
	return NULL;
}

static int append(entries_t *entries, entry_t entry, lb_error_t *err)
{
	if (entries->count == entries->capacity) {
		size_t capacity = entries->capacity * 2 + 16;
		entry_t *items =
			reallocarray(entries->items, capacity, sizeof(*items));

		if (!items)
			return lb_fail(err, "out of memory for hints");
		entries->items = items;
		entries->capacity = capacity;
	}
	entries->items[entries->count++] = entry;
	return 0;
}

int lb_entries_read(entries_t *entries, const token_t *token, lb_error_t *err)
{
	span_t rest = token->value;

	do {
		entry_t entry = {0};
		const char *advice;
		span_t text;

		span_cut(&rest, ',', &text);
		if ((advice = read_entry(token->key, text, &entry)))
			return lb_token_fail(token, text, advice, err);
		if (append(entries, entry, err))
			return -1;
	} while (rest.len);
	return 0;
}
