/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/values.h"

#include <ctype.h>
#include <math.h>

#include "core/number.h"

#define MAX_NUMBER 1e20

double lb_trace_number(const char *text, size_t len)
{
	const char *comma;
	char copy[32];
	double value;

	if (lb_read_decimal(text, len, MAX_NUMBER, &value))
		return value;
	comma = memchr(text, ',', len);
	if (!comma || len > sizeof(copy) || text + len - comma == 4)
		return NAN;
	memcpy(copy, text, len);
	copy[comma - text] = '.';
	return lb_read_decimal(copy, len, MAX_NUMBER, &value) ? value : NAN;
}

double lb_trace_size(const char *text, size_t len, double unit)
{
	static const char units[] = "KMGTP";
	const char *suffix =
		len ? strchr(units, toupper((unsigned char) text[len - 1]))
		    : NULL;

	if (!suffix)
		return lb_trace_number(text, len) * unit;
	return ldexp(lb_trace_number(text, len - 1),
		     10 * (int) (suffix - units + 1));
}

double lb_trace_duration(const char *text, size_t len)
{
	const char *end = text + len, *mark = memchr(text, '-', len);
	uint32_t days = 0, part;
	bool has_days = mark;
	double minutes = 0, seconds;
	int parts = 0;

	if (has_days) {
		if (!lb_read_uint32(text, mark - text, &days))
			return NAN;
		text = mark + 1;
	}
	for (; (mark = memchr(text, ':', end - text)); text = mark + 1) {
		if (!lb_read_uint32(text, mark - text, &part) ||
		    (parts++ && part > 59))
			return NAN;
		minutes = 60 * minutes + part;
	}
	seconds = lb_trace_number(text, end - text);
	if (parts < 1 + has_days || parts > 2 || seconds >= 60)
		return NAN;
	return 86400.0 * days + 60 * minutes + seconds;
}
