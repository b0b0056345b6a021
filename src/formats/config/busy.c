/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/busy.h"

#include <time.h>

#include "core/number.h"
#include "formats/config/values.h"

#define DIGITS "0123456789"
#define SHOWN_BYTES 80
#define SHAPE                                                                  \
	"write DAYS/FROM-TO/PERCENT, such as Mon-Fri/09:00-18:00/70 or "       \
	"2026-12-25/00:00-24:00/0"
#define DATE_SHAPE                                                             \
	"write a date as YYYY-MM-DD, and a range as 2026-12-24..2027-01-06"

typedef struct {
	span_t text;
	lb_window_t hours; /* on a day that starts at minute 0 */
	lb_window_visitor_t visit;
	void *arg;
	lb_error_t *err;
} entry_t;

static int refuse(const entry_t *entry, const char *advice)
{
	size_t len = entry->text.len;

	return lb_fail(entry->err, "bad Busy \"%.*s\": %s",
		       (int) (len < SHOWN_BYTES ? len : SHOWN_BYTES),
		       entry->text.at, advice);
}

static bool skip(span_t *text, const char *mark)
{
	if (!span_starts(*text, mark))
		return false;
	*text = span_after(*text, strlen(mark));
	return true;
}

static bool cut_number(span_t *text, size_t least_digits, size_t most_digits,
		       uint32_t *number)
{
	size_t len = span_run(*text, DIGITS);
	bool read = len >= least_digits && len <= most_digits &&
		    lb_read_uint32(text->at, len, number);

	*text = span_after(*text, len);
	return read;
}

static bool read_time_min(span_t text, int64_t *time_min)
{
	uint32_t hour, minute;

	text = lb_trim(text);
	if (!cut_number(&text, 1, 2, &hour) || !skip(&text, ":") ||
	    !cut_number(&text, 2, 2, &minute))
		return false;
	skip(&text, ":00");
	*time_min = hour * 60 + minute;
	return !text.len && minute < 60 && *time_min <= LB_DAY_MIN;
}

static int read_hours(entry_t *entry, span_t text)
{
	lb_window_t *hours = &entry->hours;
	span_t from;

	span_cut(&text, '-', &from);
	if (!read_time_min(from, &hours->from_min) ||
	    !read_time_min(text, &hours->to_min) ||
	    hours->from_min == LB_DAY_MIN)
		return refuse(entry, "write the hours as 09:00-18:00, on a "
				     "24-hour clock; only an end may be 24:00");
	if (hours->from_min == hours->to_min)
		return refuse(entry, "it ends when it starts: write a whole "
				     "day as 00:00-24:00");
	if (hours->to_min < hours->from_min)
		hours->to_min += LB_DAY_MIN;
	return 0;
}

/* 0 for Monday, or -1. Two letters are enough to tell the days apart. */
static int read_weekday(span_t text)
{
	static const char *const names[] = {"monday",	"tuesday", "wednesday",
					    "thursday", "friday",  "saturday",
					    "sunday"};

	text = lb_trim(text);
	for (int day = 0; text.len >= 2 && day < 7; day++) {
		size_t same = 0;

		while (same < text.len &&
		       lower(text.at[same]) == names[day][same])
			same++;
		if (same == text.len)
			return day;
	}
	return -1;
}

static int add_weekday(const entry_t *entry, int day)
{
	lb_window_t window = entry->hours;

	window.from_min += day * LB_DAY_MIN;
	window.to_min += day * LB_DAY_MIN;
	if (window.to_min > LB_WEEK_MIN) {
		lb_window_t monday = {.to_min = window.to_min - LB_WEEK_MIN,
				      .busy = window.busy};

		if (entry->visit(&monday, entry->text, entry->arg, entry->err))
			return -1;
		window.to_min = LB_WEEK_MIN;
	}
	return entry->visit(&window, entry->text, entry->arg, entry->err);
}

static int add_weekdays(const entry_t *entry, span_t text)
{
	span_t head;
	bool range = span_cut(&text, '-', &head);
	int day = read_weekday(head), last = range ? read_weekday(text) : day;

	if (day < 0 || last < 0)
		return refuse(entry, "the days are Mon, Tue, Wed, Thu, Fri, "
				     "Sat and Sun, or a range such as Mon-Fri");
	if (range && day == last)
		return refuse(entry, "write one day alone, or the whole week "
				     "as Mon-Sun");
	for (; day != last; day = (day + 1) % 7)
		if (add_weekday(entry, day))
			return -1;
	return add_weekday(entry, last);
}

/* Gives the minute at which the date starts. */
static int cut_date(const entry_t *entry, span_t *text, int64_t *start_min)
{
	uint32_t year, month, day;
	struct tm date;

	*text = lb_trim(*text);
	if (!cut_number(text, 4, 4, &year) || !skip(text, "-") ||
	    !cut_number(text, 1, 2, &month) || !skip(text, "-") ||
	    !cut_number(text, 1, 2, &day))
		return refuse(entry, DATE_SHAPE);
	*text = lb_trim(*text);
	date = (struct tm){.tm_year = (int) year - 1900,
			   .tm_mon = (int) month - 1,
			   .tm_mday = (int) day};
	/* timegm() moves a day such as 30 February into the next month. */
	*start_min = timegm(&date) / 60;
	if (year < 1970 || date.tm_mon != (int) month - 1)
		return refuse(entry, "there is no such date: " DATE_SHAPE);
	return 0;
}

static int add_dates(const entry_t *entry, span_t text)
{
	const lb_window_t *hours = &entry->hours;
	int64_t first_min = 0, last_min;
	bool whole_days = hours->to_min - hours->from_min == LB_DAY_MIN;

	if (cut_date(entry, &text, &first_min))
		return -1;
	last_min = first_min;
	if ((skip(&text, "..") || skip(&text, "-")) &&
	    cut_date(entry, &text, &last_min))
		return -1;
	if (text.len)
		return refuse(entry, DATE_SHAPE);
	if (last_min < first_min)
		return refuse(entry, "write the earlier date first");
	for (int64_t day_min = first_min; day_min <= last_min;
	     day_min += LB_DAY_MIN) {
		lb_window_t window = {.from_min = day_min + hours->from_min,
				      .busy = hours->busy,
				      .dated = true};

		if (whole_days)
			day_min = last_min;
		window.to_min = day_min + hours->to_min;
		if (entry->visit(&window, entry->text, entry->arg, entry->err))
			return -1;
	}
	return 0;
}

static int read_entry(entry_t *entry)
{
	span_t percent = entry->text, days, hours, some;
	bool more;

	span_cut(&percent, '/', &days);
	if (!span_cut(&percent, '/', &hours))
		return refuse(entry, SHAPE);
	if (memchr(percent.at, '/', percent.len))
		return refuse(entry, span_run(days, DIGITS) == days.len
					     ? DATE_SHAPE
					     : SHAPE
					     ", with commas between them");
	if (read_hours(entry, hours))
		return -1;
	if (!lb_read_percent(percent, &entry->hours.busy))
		return refuse(entry, "end with a percentage from 0 to 100, "
				     "such as 70 or 12.5; below 1, add %");
	do {
		more = span_cut(&days, ',', &some);
		some = lb_trim(some);
		if (some.len && is_digit(*some.at) ? add_dates(entry, some)
						   : add_weekdays(entry, some))
			return -1;
	} while (more);
	return 0;
}

int lb_busy_each(const char *list, lb_window_visitor_t visit, void *arg,
		 lb_error_t *err)
{
	entry_t entry = {.visit = visit, .arg = arg, .err = err};

	if (span_is(span_of(list), "none"))
		return 0;
	for (;;) {
		/* Commas before the first slash are between days. */
		size_t len = strcspn(list, "/");

		len += strcspn(list + len, ",;");
		entry.text = lb_trim((span_t){list, len});
		if (read_entry(&entry))
			return -1;
		if (!list[len])
			return 0;
		list += len + 1;
		if (!*list)
			return refuse(&entry,
				      "nothing follows its comma: write the "
				      "list with no spaces, or in quotes");
	}
}
