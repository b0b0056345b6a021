/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Known methods, to compare with. Each gives its own plan, unpolished, and
 * keeps to the nodes that a task may use.
 */

#ifndef LBHOA_CORE_SOLVER_BASELINES_BASELINES_H
#define LBHOA_CORE_SOLVER_BASELINES_BASELINES_H

#include "core/solver/search.h"

/* Tasks times lanes that the paper's search is tried on. */
#define LB_PAPER_MAX_CHOICES 2000000

/* Each returns -1 when memory runs out. */
int lb_paper(lb_search_t *search);
int lb_lpt(lb_search_t *search);
int lb_min_min(lb_search_t *search);
int lb_wlca(lb_search_t *search);
int lb_ltga(lb_search_t *search);

/* Places by LPT the schedule's tasks that have no lane, and offers the plan. */
void lb_finish_by_lpt(lb_search_t *search);

/* The tasks in the caller's order, to free; NULL without memory. */
uint32_t *lb_given_order(const lb_model_t *model);

#endif
