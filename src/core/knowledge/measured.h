/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An agent's measurements as a load source. */

#ifndef LBHOA_CORE_KNOWLEDGE_MEASURED_H
#define LBHOA_CORE_KNOWLEDGE_MEASURED_H

#include <stdint.h>

#include "core/knowledge/load.h"
#include "core/knowledge/measures.h"

/* What the controller knows of the node. */
typedef struct {
	uint32_t cpus, held_cpus;
	double job_ended_sec; /* when a job last did, or 0 */
	double bandwidth_bps; /* as configured, or 0 */
} lb_allocation_t;

/*
 * The load is what others use, and what the jobs use beyond their CPUs. The
 * latter is left out while it may be from a job that has ended.
 */
lb_reading_t lb_measured_reading(const lb_sample_t measured[LB_MEASURE_COUNT],
				 const lb_allocation_t *allocation);

#endif
