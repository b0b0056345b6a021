/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/times.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "formats/trace/values.h"

#define DAY_SEC 86400

/* A smaller number is some other field, or a spreadsheet's count of days. */
#define MIN_EPOCH_SEC 1e8
#define MAX_EPOCH_SEC 1e11

static long offset_at(time_t time)
{
	struct tm tm;

	return localtime_r(&time, &tm) ? tm.tm_gmtoff : 0;
}

/* Not mktime(), which looks at the zone's file in every call. */
static time_t from_local(time_t shown, lb_zone_t *zone)
{
	time_t day = shown / DAY_SEC;
	size_t slot = day % LB_ZONE_DAYS;
	long before, after;

	if (zone->days[slot].day == day)
		return shown - zone->days[slot].offset_sec;
	before = offset_at((day - 1) * DAY_SEC);
	after = offset_at((day + 2) * DAY_SEC);
	if (before != after)
		return shown -
		       (offset_at(shown - before) == before ? before : after);
	zone->days[slot].day = day;
	zone->days[slot].offset_sec = before;
	return shown - before;
}

/* Take from min to max digits. */
static bool take(const char **at, int min, int max, int *value)
{
	int digits = 0;

	for (*value = 0; digits < max && **at >= '0' && **at <= '9'; digits++)
		*value = 10 * *value + *(*at)++ - '0';
	return digits >= min;
}

static bool skip(const char **at, char mark)
{
	if (**at != mark)
		return false;
	(*at)++;
	return true;
}

/* Between a day and a year: " Jan " or "-Jan-". */
static bool take_month_name(const char **at, int *month)
{
	static const char names[] = "janfebmaraprmayjunjulaugsepoctnovdec";
	char mark = **at;

	if (!skip(at, ' ') && !skip(at, '-'))
		return false;
	for (size_t m = 0; m < 12; m++) {
		if (!strncasecmp(*at, names + 3 * m, 3)) {
			*month = (int) m + 1;
			*at += 3;
			return skip(at, mark);
		}
	}
	return false;
}

/* Not 01/02/2024, which has two meanings. */
static bool take_date(const char **at, int *year, int *month, int *day)
{
	const char *start = *at;

	if (take(at, 4, 4, year))
		return (skip(at, '-') || skip(at, '/')) &&
		       take(at, 1, 2, month) &&
		       (skip(at, '-') || skip(at, '/')) && take(at, 1, 2, day);
	*at = start;
	return take(at, 1, 2, day) &&
	       (skip(at, '.') ? take(at, 1, 2, month) && skip(at, '.')
			      : take_month_name(at, month)) &&
	       take(at, 4, 4, year);
}

/* Since 1970; or 0 if there is no such day after its first. */
static time_t count_days(int year, int month, int day)
{
	static const int before[] = {0,	  31,  59,  90,	 120, 151, 181,
				     212, 243, 273, 304, 334, 365};
	bool leap = year % 4 == 0 && (year % 100 || year % 400 == 0);

	if (year < 1970 || month < 1 || month > 12 || day < 1 ||
	    day > before[month] - before[month - 1] + (leap && month == 2))
		return 0;
	return 365 * (year - 1970) + (year - 1969) / 4 - (year - 1901) / 100 +
	       (year - 1601) / 400 + before[month - 1] + (leap && month > 2) +
	       day - 1;
}

static bool take_clock(const char **at, int *sec)
{
	int hour, minute, second = 0;

	if (!take(at, 1, 2, &hour) || !skip(at, ':') ||
	    !take(at, 2, 2, &minute) ||
	    (skip(at, ':') && !take(at, 2, 2, &second)))
		return false;
	if (skip(at, '.'))
		*at += strspn(*at, LB_DIGITS);
	*sec = 3600 * hour + 60 * minute + second;
	return hour < 24 && minute < 60 && second <= 60;
}

static double read_offset(const char *at)
{
	int sign = *at == '-' ? -1 : 1, hours, minutes = 0;

	if (!strcasecmp(at, "Z") || !strcasecmp(at, "UTC"))
		return 0;
	if (!(skip(&at, '+') || skip(&at, '-')) || !take(&at, 2, 2, &hours))
		return NAN;
	if ((skip(&at, ':') || *at) && !take(&at, 2, 2, &minutes))
		return NAN;
	if (*at || hours > 14 || minutes > 59)
		return NAN;
	return sign * (3600 * hours + 60 * minutes);
}

double lb_trace_time(const char *text, lb_zone_t *zone)
{
	const char *at = text;
	int year, month, day, sec;
	time_t days;

	if (!take_date(&at, &year, &month, &day)) {
		/* A spreadsheet's 1.73E+09 has lost the time. */
		double epoch = strpbrk(text, "eE")
				       ? NAN
				       : lb_trace_number(text, strlen(text));

		return epoch >= MIN_EPOCH_SEC && epoch < MAX_EPOCH_SEC ? epoch
								       : NAN;
	}
	if (!(days = count_days(year, month, day)) ||
	    !(skip(&at, 'T') || skip(&at, 't') || skip(&at, ' ')) ||
	    !take_clock(&at, &sec))
		return NAN;
	skip(&at, ' ');
	if (*at)
		return (double) (days * DAY_SEC + sec) - read_offset(at);
	return (double) from_local(days * DAY_SEC + sec, zone);
}

double lb_trace_time_again(double time_sec)
{
	time_t time = (time_t) time_sec;
	long later = offset_at(time + DAY_SEC), back = offset_at(time) - later;

	if (back > 0 && offset_at(time + back) == later)
		return time_sec + (double) back;
	return time_sec;
}
