/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/simulate/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "system/clock.h"

#define SHOW_EVERY_SEC 0.2
#define BAR "##############################"
#define BAR_COLUMNS ((int) sizeof(BAR) - 1)

lb_progress_t lb_progress_begin(uint32_t stage_count)
{
	return (lb_progress_t){.stage_count = stage_count,
			       .next_sec =
				       isatty(STDERR_FILENO)
					       ? lb_now_sec() + SHOW_EVERY_SEC
					       : INFINITY};
}

void lb_progress_show(void *arg, uint64_t done, uint64_t total)
{
	lb_progress_t *progress = arg;
	double share = (progress->stage + (double) done / (double) total) /
		       progress->stage_count;

	if (lb_now_sec() < progress->next_sec)
		return;
	fprintf(stderr, "\r[%-*.*s] %3.0f%% %s\033[K", BAR_COLUMNS,
		(int) (share * BAR_COLUMNS), BAR, floor(100 * share),
		progress->stage_name);
	progress->shown = true;
	progress->next_sec = lb_now_sec() + SHOW_EVERY_SEC;
}

void lb_progress_end(const lb_progress_t *progress)
{
	if (progress->shown)
		fputs("\r\033[K", stderr);
}
