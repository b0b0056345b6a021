/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is known of one node from its agent, and how sure that is. */

#ifndef LBHOA_CORE_KNOWLEDGE_FACTS_H
#define LBHOA_CORE_KNOWLEDGE_FACTS_H

#include "core/knowledge/load.h"
#include "core/knowledge/measures.h"

/* Of what changes only with the hardware. */
#define LB_LASTING_LIFE_SEC (7 * 86400.0)

/* All zero stands for none. */
typedef struct {
	lb_sample_t sample;
	double confidence; /* 0 to 1, when it was taken */
} lb_fact_t;

typedef struct {
	lb_fact_t of[LB_MEASURE_COUNT];
} lb_facts_t;

/* It falls evenly, to 0 at the end of the fact's life. */
double lb_fact_confidence(const lb_fact_t *fact, double now_sec);

/*
 * For a quantity that should not have changed. A fact clearly less sure than
 * the known one is dropped. Otherwise it is averaged in by confidence if the
 * two agree, and takes over if they do not.
 */
void lb_fact_fuse(lb_fact_t *known, const lb_fact_t *fresh);

/* One report: values are NAN if not known, and the next is due in next_sec. */
void lb_facts_learn(lb_facts_t *facts, const double values[LB_MEASURE_COUNT],
		    double speed_confidence, double next_sec, double now_sec);

#endif
