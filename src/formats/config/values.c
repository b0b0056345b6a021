/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/values.h"

#include "core/number.h"

#define MIN_BANDWIDTH_BPS 1e3
#define MIN_BARE_BANDWIDTH_BPS 1e6
#define MAX_BANDWIDTH_BPS 1e15

int lb_find_word(const char *const *words, span_t text)
{
	for (int i = 0; words[i]; i++)
		if (span_is(text, words[i]))
			return i;
	return -1;
}

span_t lb_trim(span_t text)
{
	while (text.len && is_space(*text.at))
		text = span_after(text, 1);
	while (text.len && is_space(text.at[text.len - 1]))
		text.len--;
	return text;
}

bool lb_read_percent(span_t text, double *share)
{
	span_t number;
	bool marked = span_cut(&text, '%', &number);
	double percent;

	number = lb_trim(number);
	if (text.len || !lb_read_decimal(number.at, number.len, 100, &percent))
		return false;
	*share = percent / 100;
	return marked || percent == 0 || percent >= 1;
}

static bool means_bits(span_t unit)
{
	static const char *const spelt[] = {"bit",    "bits",  "bit/s",
					    "bits/s", "bitps", NULL};
	static const char *const shortened[] = {"b", "bps", "b/s", "be", NULL};

	return !unit.len || lb_find_word(spelt, unit) >= 0 ||
	       (*unit.at == 'b' && lb_find_word(shortened, unit) >= 0);
}

bool lb_read_bandwidth_bps(span_t text, double *bps)
{
	static const char prefixes[] = "kmgt";
	static const double factors[] = {1e3, 1e6, 1e9, 1e12};
	size_t digits = span_run(text, "0123456789.eE+");
	span_t unit = lb_trim(span_after(text, digits));
	double least_bps =
		unit.len ? MIN_BANDWIDTH_BPS : MIN_BARE_BANDWIDTH_BPS;
	const char *prefix =
		unit.len ? strchr(prefixes, lower(*unit.at)) : NULL;

	if (!lb_read_decimal(text.at, digits, MAX_BANDWIDTH_BPS, bps))
		return false;
	if (prefix) {
		*bps *= factors[prefix - prefixes];
		unit = span_after(unit, 1);
	}
	return means_bits(unit) && *bps >= least_bps &&
	       *bps <= MAX_BANDWIDTH_BPS;
}
