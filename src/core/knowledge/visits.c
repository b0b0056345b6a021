/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/visits.h"

#include <math.h>

#define LEAST_ROUND_SEC 5.0
#define MOST_ASKS_PER_ROUND (60 * LB_ASKS_PER_SEC)
#define MOST_STEPS_PER_VISIT 128
/* slurmctld holds its job lock while it lists the steps. */
#define LISTED_STEPS_PER_SEC 2000.0
#define ROUND_PER_LISTING 50
/* A step reads /proc for each answer. */
#define REST_PER_VISIT 20
#define MOST_REST_SEC 300.0
/* One visit may fail, and the next come late. */
#define LIFE_VISITS 3
#define MOST_LIFE_SEC 600.0

size_t lb_steps_per_visit(size_t node_count)
{
	double share = MOST_ASKS_PER_ROUND / fmax((double) node_count, 1);

	return (size_t) fmin(fmax(share, 1), MOST_STEPS_PER_VISIT);
}

double lb_round_sec(size_t listed_steps, double listing_sec, size_t asks)
{
	double for_controller =
		fmax((double) listed_steps / LISTED_STEPS_PER_SEC,
		     fmin(ROUND_PER_LISTING * listing_sec, MOST_REST_SEC));

	return fmax(fmax(for_controller, (double) asks / LB_ASKS_PER_SEC),
		    LEAST_ROUND_SEC);
}

double lb_rest_sec(double visit_sec)
{
	return fmin(REST_PER_VISIT * visit_sec, MOST_REST_SEC);
}

double lb_visit_life_sec(double round_sec, double visit_sec)
{
	return fmin(LIFE_VISITS * (round_sec + lb_rest_sec(visit_sec)),
		    MOST_LIFE_SEC);
}
