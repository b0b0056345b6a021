/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef LBHOA_CORE_SOLVER_VALIDATE_H
#define LBHOA_CORE_SOLVER_VALIDATE_H

#include "core/solver/solver.h"

/* Returns -1 with err set unless every plan has a finite cost. */
int lb_validate(const lb_problem_t *problem, const lb_solve_options_t *options,
		lb_error_t *err);

#endif
