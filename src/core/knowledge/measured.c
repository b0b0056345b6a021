/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/measured.h"

#include <math.h>

static double _excess_share(const lb_sample_t *measured,
			    const lb_allocation_t *allocation)
{
	const lb_sample_t *jobs = &measured[LB_JOBS_SHARE];
	const lb_sample_t *threads = &measured[LB_JOBS_THREADS];
	double used_cpus = jobs->value * allocation->cpus;

	if (!(jobs->life_sec > 0) || !allocation->cpus ||
	    allocation->job_ended_sec > jobs->at_sec - LB_MEASURE_WINDOW_SEC)
		return 0;
	if (jobs->at_sec < threads->at_sec + threads->life_sec)
		used_cpus = fmin(used_cpus, threads->value);
	return fmax(used_cpus - allocation->held_cpus, 0) / allocation->cpus;
}

lb_reading_t lb_measured_reading(const lb_sample_t measured[LB_MEASURE_COUNT],
				 const lb_allocation_t *allocation)
{
	lb_reading_t reading = {{[LB_BUSY] = measured[LB_OTHER_SHARE],
				 [LB_AVAIL_MB] = measured[LB_MEM_AVAILABLE_MB],
				 [LB_SPEED] = measured[LB_CORE_SPEED]}};
	double *busy = &reading.of[LB_BUSY].value;
	double link_bps = allocation->bandwidth_bps;

	*busy = fmin(*busy + _excess_share(measured, allocation), 1);
	if (measured[LB_LINK_BPS].value > 0)
		reading.of[LB_BANDWIDTH_BPS] = measured[LB_LINK_BPS];
	if (!(link_bps > 0))
		link_bps = measured[LB_LINK_BPS].value;
	if (link_bps > 0) {
		reading.of[LB_NET_USED] = measured[LB_NET_BPS];
		reading.of[LB_NET_USED].value =
			fmin(measured[LB_NET_BPS].value / link_bps, 1);
	}
	return reading;
}
