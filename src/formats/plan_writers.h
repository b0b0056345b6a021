/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A plan as JSON, as text and as a picture. Write errors are left in the
 * stream, for the caller to check once.
 */

#ifndef LBHOA_FORMATS_PLAN_WRITERS_H
#define LBHOA_FORMATS_PLAN_WRITERS_H

#include <stdio.h>

#include "core/solver/solver.h"
#include "formats/instance/instance.h"

/* algorithm is a name that needs no escapes. */
void lb_plan_write_json(FILE *out, const lb_instance_t *instance,
			const lb_plan_t *plan, const char *algorithm,
			double solve_sec);

void lb_plan_write_table(FILE *out, const lb_instance_t *instance,
			 const lb_plan_t *plan);

/* columns is the terminal's width. */
void lb_plan_write_gantt(FILE *out, const lb_instance_t *instance,
			 const lb_plan_t *plan, int columns);

int lb_plan_write_svg(FILE *out, const lb_instance_t *instance,
		      const lb_plan_t *plan, lb_error_t *err);

#endif
