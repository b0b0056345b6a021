/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line of `lbhoa history`. */

#ifndef LBHOA_CLI_HISTORY_OPTIONS_H
#define LBHOA_CLI_HISTORY_OPTIONS_H

#include "history/inquiry.h"

typedef struct {
	lb_inquiry_t inquiry; /* for an import, its user owns jobs with none */
	const char *db, *fields; /* NULL if not given */
	char **files;		 /* NULL unless it is an import; ends in NULL */
	bool json, help;
} lb_history_options_t;

extern const char lb_history_help[];

/* Returns the exit status, having reported any usage error. */
int lb_history_read_options(int argc, char **argv,
			    lb_history_options_t *options);

#endif
