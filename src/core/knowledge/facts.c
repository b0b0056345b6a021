/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/facts.h"

#include <math.h>

/* Three missed reports, and some slack for the next. */
#define LOAD_LIFE_REPORTS 3.5
#define MOST_LOAD_LIFE_SEC 600.0
#define CLEARLY_LESS_SURE 0.8
#define AGREEMENT 0.10

double lb_fact_confidence(const lb_fact_t *fact, double now_sec)
{
	/* A clock that steps back must not make a fact immortal. */
	double age_sec = fabs(now_sec - fact->sample.at_sec);

	if (age_sec >= fact->sample.life_sec)
		return 0;
	return fact->confidence * (1 - age_sec / fact->sample.life_sec);
}

void lb_fact_fuse(lb_fact_t *known, const lb_fact_t *fresh)
{
	double weight = lb_fact_confidence(known, fresh->sample.at_sec);
	double old = known->sample.value, change = fresh->sample.value - old;

	if (fresh->confidence <= CLEARLY_LESS_SURE * weight)
		return;
	*known = *fresh;
	if (fabs(change) > AGREEMENT * old)
		return;
	known->sample.value -= change * weight / (weight + fresh->confidence);
	known->confidence = fmax(weight, fresh->confidence);
}

void lb_facts_learn(lb_facts_t *facts, const double values[LB_MEASURE_COUNT],
		    double speed_confidence, double next_sec, double now_sec)
{
	double life_sec =
		fmin(LOAD_LIFE_REPORTS * next_sec, MOST_LOAD_LIFE_SEC);

	for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++) {
		bool lasting = m == LB_CORE_SPEED || m == LB_LINK_BPS;
		lb_fact_t fresh = {{values[m], now_sec,
				    lasting ? LB_LASTING_LIFE_SEC : life_sec},
				   m == LB_CORE_SPEED ? speed_confidence : 1};

		if (isnan(values[m])) {
			/* Figures of load only make sense as of one moment. */
			if (!lasting)
				facts->of[m] = (lb_fact_t){0};
		} else if (m == LB_CORE_SPEED) {
			lb_fact_fuse(&facts->of[m], &fresh);
		} else {
			facts->of[m] = fresh;
		}
	}
}
