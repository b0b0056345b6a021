/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/spare.h"

#include "plugins/select/adaptive/limited.h"
#include "system/clock.h"

/* All of a job's tries come in one pass. */
#define PASS_SEC 2.0

/* By the job's id. */
static struct {
	uint32_t job_id;
	double until_sec;
} holds[256];

void lb_spare_others(const lb_test_t *test)
{
	size_t slot = test->job->job_id % ARRAY_SIZE(holds);
	/* A forecast has no allocation to check. */
	bool would_start = test->mode != SELECT_MODE_RUN_NOW ||
			   lb_choice_within_limits(test);

	holds[slot].job_id = test->job->job_id;
	holds[slot].until_sec = would_start ? lb_now_sec() + PASS_SEC : 0;
}

bool lb_spares_others(const job_record_t *job)
{
	size_t slot = job->job_id % ARRAY_SIZE(holds);

	return holds[slot].job_id == job->job_id &&
	       lb_now_sec() < holds[slot].until_sec;
}
