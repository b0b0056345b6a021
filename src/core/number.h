/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers in users' text, read the same way in every locale. */

#ifndef LBHOA_CORE_NUMBER_H
#define LBHOA_CORE_NUMBER_H

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Digits alone, up to UINT32_MAX. text need not end in a NUL. */
static inline bool lb_read_uint32(const char *text, size_t len, uint32_t *out)
{
	uint64_t value = 0;

	for (size_t i = 0; i < len; i++) {
		if (text[i] < '0' || text[i] > '9')
			return false;
		value = value * 10 + (uint64_t) (text[i] - '0');
		if (value > UINT32_MAX)
			return false;
	}
	if (len)
		*out = (uint32_t) value;
	return len > 0;
}

/* Such as 12, 1.5 or 2e9, from 0 to max. text need not end in a NUL. */
static inline bool lb_read_decimal(const char *text, size_t len, double max,
				   double *out)
{
	char copy[64], *end;
	locale_t c_locale;
	uint32_t whole;
	double value;

	/* The usual case, and scripts are read under slurmctld's locks. */
	if (lb_read_uint32(text, len, &whole) && whole <= max) {
		*out = whole;
		return true;
	}
	if (!len || len >= sizeof(copy) || text[0] == '-' || text[0] == '+')
		return false;
	memcpy(copy, text, len);
	copy[len] = '\0';
	if (strspn(copy, "0123456789.eE+-") != len)
		return false;
	if (!(c_locale = newlocale(LC_ALL_MASK, "C", (locale_t) 0)))
		return false;
	value = strtod_l(copy, &end, c_locale);
	freelocale(c_locale);
	if (*end || value > max)
		return false;
	*out = value;
	return true;
}

#endif
