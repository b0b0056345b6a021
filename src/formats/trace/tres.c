/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/tres.h"

#include <math.h>
#include <string.h>

#include "formats/trace/values.h"

double lb_tres_count(const char *tres, const char *name)
{
	size_t len = strlen(name);
	bool is_type = len && name[len - 1] == '/';
	double sum = NAN;

	for (const char *end; *tres; tres = end + (*end == ',')) {
		const char *value;
		double count;

		end = strchrnul(tres, ',');
		if (strncmp(tres, name, len) != 0 ||
		    !(value = memchr(tres, '=', end - tres)) ||
		    (!is_type && value != tres + len))
			continue;
		value++;
		count = memchr(value, ':', end - value)
				? lb_trace_duration(value, end - value)
				: lb_trace_size(value, end - value, 1);
		if (!isnan(count))
			sum = isnan(sum) ? count : sum + count;
	}
	return sum;
}
