/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/hostlist.h"

#include <stdio.h>
#include <string.h>

#include "core/number.h"

#define MAX_NAME_BYTES 255
#define MAX_BRACKETS 8
#define SEPARATORS ", \t"
#define NAME_CHARS                                                             \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

/* One [...] of a pattern, as a wheel of an odometer. */
typedef struct {
	const char *prefix; /* the plain text before it */
	int prefix_len;
	const char *rest; /* the ',' or ']' after the current range */
	uint32_t value, last;
	int width;
} wheel_t;

typedef struct {
	wheel_t wheels[MAX_BRACKETS];
	size_t wheel_count;
	const char *suffix;
	int suffix_len;
} pattern_t;

/* Move to the range after wheel->rest. Its first number sets the width. */
static bool next_range(wheel_t *wheel)
{
	const char *text = wheel->rest + 1;
	size_t len = strspn(text, "0123456789");

	if (len > MAX_NAME_BYTES || !lb_read_uint32(text, len, &wheel->value))
		return false;
	wheel->width = (int) len;
	if (text[len] == '-') {
		text += len + 1;
		len = strspn(text, "0123456789");
	}
	wheel->rest = text + len;
	return lb_read_uint32(text, len, &wheel->last) &&
	       wheel->value <= wheel->last &&
	       (*wheel->rest == ',' || *wheel->rest == ']');
}

static void rewind_wheel(wheel_t *wheel)
{
	wheel->rest = wheel->prefix + wheel->prefix_len;
	next_range(wheel);
}

/* Checks every range. Returns the end of the pattern, or NULL. */
static const char *read_pattern(const char *text, pattern_t *pattern)
{
	size_t len;

	pattern->wheel_count = 0;
	while (text[len = strspn(text, NAME_CHARS)] == '[') {
		wheel_t wheel = {text, (int) len, .rest = text + len};

		if (pattern->wheel_count == MAX_BRACKETS)
			return NULL;
		while (*wheel.rest != ']')
			if (!next_range(&wheel))
				return NULL;
		text = wheel.rest + 1;
		rewind_wheel(&wheel);
		pattern->wheels[pattern->wheel_count++] = wheel;
	}
	pattern->suffix = text;
	pattern->suffix_len = (int) len;
	return !text[len] || strchr(SEPARATORS, text[len]) ? text + len : NULL;
}

static bool advance(pattern_t *pattern)
{
	for (size_t i = pattern->wheel_count; i--;) {
		wheel_t *wheel = &pattern->wheels[i];

		if (wheel->value < wheel->last) {
			wheel->value++;
			return true;
		}
		if (*wheel->rest == ',')
			return next_range(wheel);
		rewind_wheel(wheel);
	}
	return false;
}

static bool spell(const pattern_t *pattern, char *name, size_t size)
{
	size_t len = 0;

	for (size_t i = 0; i < pattern->wheel_count && len < size; i++) {
		const wheel_t *wheel = &pattern->wheels[i];

		len += (size_t) snprintf(name + len, size - len, "%.*s%0*u",
					 wheel->prefix_len, wheel->prefix,
					 wheel->width, wheel->value);
	}
	if (len < size)
		len += (size_t) snprintf(name + len, size - len, "%.*s",
					 pattern->suffix_len, pattern->suffix);
	return len < size;
}

int lb_hostlist_each(const char *list, lb_host_visitor_t visit, void *arg,
		     lb_error_t *err)
{
	if (!list[strspn(list, SEPARATORS)])
		return lb_fail(
			err,
			"NodeName is empty: write a host list such as n[1-4]");
	while (*(list += strspn(list, SEPARATORS))) {
		char name[MAX_NAME_BYTES + 1];
		pattern_t pattern;
		const char *end = read_pattern(list, &pattern);

		if (!end)
			return lb_fail(err,
				       "bad host list at \"%.60s\": write it "
				       "like n[01-04,9],gpu1",
				       list);
		do {
			if (!spell(&pattern, name, sizeof(name)))
				return lb_fail(err,
					       "node name \"%.60s...\" is "
					       "longer than %d bytes",
					       name, MAX_NAME_BYTES);
			if (visit(name, arg, err))
				return -1;
		} while (advance(&pattern));
		list = end;
	}
	return 0;
}
