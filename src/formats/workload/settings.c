/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/workload/settings.h"

#include <math.h>

#include "core/number.h"
#include "formats/config/values.h"

#define OR_NEVER "seconds, or never"

static const struct {
	const char *key, *wanted;
	double usual, most;
	bool whole, may_be_never;
} known[LB_SETTING_COUNT] = {
	[LB_SET_SEED] = {"seed", "a whole number", 1, UINT32_MAX, true, false},
	[LB_SET_ERROR] = {"error", "a number from 0 to 5, such as 0.3", 0, 5,
			  false, false},
	[LB_SET_START_DELAY_SEC] = {"startdelay", "seconds", 0, 1e6, false,
				    false},
	[LB_SET_SCHED_INTERVAL_SEC] = {"schedinterval", "seconds", 0, 1e6,
				       false, false},
	[LB_SET_BACKFILL_INTERVAL_SEC] = {"backfillinterval", OR_NEVER, 30, 1e6,
					  false, true},
	[LB_SET_SAMPLE_INTERVAL_SEC] = {"sampleinterval", OR_NEVER, 2, 1e6,
					false, true},
	[LB_SET_SKIP_ABOVE_JOBS] = {"skipabovejobs", "a whole number",
				    UINT32_MAX, UINT32_MAX, true, false},
};

int lb_setting_named(const char *key)
{
	for (int s = 0; s < LB_SETTING_COUNT; s++)
		if (span_is(span_of(key), known[s].key))
			return s;
	return -1;
}

int lb_setting_read(lb_run_settings_t *settings, lb_setting_t setting,
		    const char *text, lb_error_t *err)
{
	double value = INFINITY;

	if (!(known[setting].may_be_never && span_is(span_of(text), "never")) &&
	    (!lb_read_decimal(text, strlen(text), known[setting].most,
			      &value) ||
	     (known[setting].whole && value != floor(value))))
		return lb_fail(err, "expected %s", known[setting].wanted);
	if (!settings->given[setting])
		settings->value[setting] = value;
	settings->given[setting] = true;
	return 0;
}

double lb_setting(const lb_run_settings_t *settings, lb_setting_t setting)
{
	return settings->given[setting] ? settings->value[setting]
					: known[setting].usual;
}
