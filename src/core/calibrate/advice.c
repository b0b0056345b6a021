/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/calibrate/advice.h"

#include <math.h>
#include <string.h>

static void derive_links(const lb_survey_t *survey, lb_advice_t *advice)
{
	for (size_t s = 0; s < survey->count; s++) {
		const lb_series_t *series = survey->series[s];
		bool skip = lb_series_is_cpu(series->kind);

		for (size_t l = 0; l < advice->link_count; l++)
			skip |= !strcmp(advice->links[l].nodes, series->nodes);
		if (!skip)
			lb_bandwidth_derive(
				survey, series->nodes,
				advice->premises.link_bps,
				&advice->links[advice->link_count++]);
	}
}

/* lbhoa.conf has one value for all links. */
static void average_links(lb_advice_t *advice, lb_setting_id_t id)
{
	lb_setting_t *setting = &advice->settings[id];
	double sum = 0, count = 0;

	lb_fail(&setting->doubt, "no measurements");
	for (size_t l = 0; l < advice->link_count; l++) {
		const lb_bandwidth_t *link = &advice->links[l];
		double percent = id == LB_NET_LIGHT ? link->light : link->heavy;

		if (isnan(percent)) {
			setting->doubt = link->doubt;
			continue;
		}
		sum += percent;
		count++;
	}
	setting->percent = count > 0 ? round(sum / count) : NAN;
}

static void withdraw(lb_setting_t *setting, const lb_error_t *why)
{
	if (!isnan(setting->percent))
		setting->doubt = *why;
	setting->percent = NAN;
}

/* Light must be below heavy, and that below 100. */
static void reconcile(lb_setting_t *light, lb_setting_t *heavy,
		      const lb_thresholds_t *otherwise)
{
	double low, high;
	lb_error_t why;

	lb_fail(&why, "it comes to 100%%, which no load can exceed");
	if (heavy->percent >= 100)
		withdraw(heavy, &why);
	low = isnan(light->percent) ? round(100 * otherwise->light)
				    : light->percent;
	high = isnan(heavy->percent) ? round(100 * otherwise->heavy)
				     : heavy->percent;
	if (low < high)
		return;
	lb_fail(&why, "%s would be %g, which is not below the %g of %s",
		light->key, low, high, heavy->key);
	withdraw(light, &why);
	withdraw(heavy, &why);
}

void lb_advise(const lb_survey_t *survey, const lb_premises_t *premises,
	       lb_advice_t *advice)
{
	static const char *const keys[LB_SETTING_COUNT] = {
		"CpuLight", "CpuHeavy", "NetLight", "NetHeavy"};
	lb_setting_t *settings = advice->settings;

	advice->premises = *premises;
	advice->link_count = 0;
	for (size_t id = 0; id < LB_SETTING_COUNT; id++)
		settings[id].key = keys[id];
	for (lb_series_kind_t kind = 0; lb_series_is_cpu(kind); kind++) {
		lb_slowdown_t *curve = &advice->slowdowns[kind];

		lb_slowdown_derive(survey, kind, premises->tolerance_percent,
				   curve);
		settings[LB_CPU_LIGHT + kind].percent = curve->threshold;
		settings[LB_CPU_LIGHT + kind].doubt = curve->doubt;
	}
	derive_links(survey, advice);
	average_links(advice, LB_NET_LIGHT);
	average_links(advice, LB_NET_HEAVY);
	reconcile(&settings[LB_CPU_LIGHT], &settings[LB_CPU_HEAVY],
		  &premises->cpu);
	reconcile(&settings[LB_NET_LIGHT], &settings[LB_NET_HEAVY],
		  &premises->net);
}
