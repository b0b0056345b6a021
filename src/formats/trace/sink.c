/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/sink.h"

#include <inttypes.h>

#define ROWS_TO_JUDGE 1000

int lb_sink_run(lb_sink_t *sink, const lb_run_t *run)
{
	if (sink->visit(run, sink->arg))
		return -1;
	sink->summary->runs++;
	return 0;
}

void lb_sink_damage(lb_sink_t *sink, uint64_t line, bool is_job,
		    const lb_error_t *cause)
{
	if (!sink->damaged_rows++)
		lb_fail(&sink->summary->first_damage, "line %" PRIu64 ": %s",
			line, cause->text);
	sink->summary->skipped[LB_SKIP_DAMAGED] += is_job;
}

bool lb_sink_is_hopeless(const lb_sink_t *sink, bool at_end)
{
	return (at_end || sink->rows >= ROWS_TO_JUDGE) &&
	       sink->damaged_rows > sink->rows / 2;
}
