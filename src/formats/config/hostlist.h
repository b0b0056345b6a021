/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm's host lists. Slurm's own reader aborts when it cannot allocate, and
 * what it accepts differs between versions.
 */

#ifndef LBHOA_FORMATS_CONFIG_HOSTLIST_H
#define LBHOA_FORMATS_CONFIG_HOSTLIST_H

#include "core/error.h"

typedef int (*lb_host_visitor_t)(const char *name, void *arg, lb_error_t *err);

/*
 * Visit each name of a list such as "n[01-04,9],r[1-2]c[1-8]". Stops with -1
 * at a malformed part or when visit fails, which is how a caller sets a limit.
 */
int lb_hostlist_each(const char *list, lb_host_visitor_t visit, void *arg,
		     lb_error_t *err);

#endif
