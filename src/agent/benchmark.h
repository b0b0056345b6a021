/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How fast one core is while it runs. */

#ifndef LBHOA_AGENT_BENCHMARK_H
#define LBHOA_AGENT_BENCHMARK_H

/*
 * Takes some 30 ms of CPU time. Only ratios of results mean anything, and only
 * while the work stays as it is: changing it changes the report's unit.
 */
double lb_benchmark_run(void);

#endif
