/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names as one of Slurm's host lists. libslurm's call differs by version. */

#ifndef LBHOA_CATALOGUE_RANGES_H
#define LBHOA_CATALOGUE_RANGES_H

#include "history/entry.h"

/* Such as "a,n[1-3,7]", to free(); NULL without memory. It sorts the names. */
char *lb_ranges(lb_word_t *names, size_t count);

#endif
