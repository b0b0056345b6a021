/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How often running steps are asked for their counters: doc/signals.md. */

#ifndef LBHOA_CORE_KNOWLEDGE_VISITS_H
#define LBHOA_CORE_KNOWLEDGE_VISITS_H

#include <stddef.h>

/* To all nodes together. */
#define LB_ASKS_PER_SEC 200.0

/* How many steps of each node to ask, when that many nodes are visited. */
size_t lb_steps_per_visit(size_t node_count);

/* From one listing of the steps, which took listing_sec, to the next. */
double lb_round_sec(size_t listed_steps, double listing_sec, size_t asks);

/* How long a node is left alone after a visit, answered or not. */
double lb_rest_sec(double visit_sec);

/* How long that visit's figures hold. */
double lb_visit_life_sec(double round_sec, double visit_sec);

#endif
