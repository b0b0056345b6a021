/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa history import`. */

#ifndef LBHOA_CLI_HISTORY_IMPORT_H
#define LBHOA_CLI_HISTORY_IMPORT_H

#include "cli/history/options.h"

typedef struct {
	lb_path_t path;
	uid_t owner;	    /* of a new database */
	uint32_t most_runs; /* 0 to leave its limit */
} lb_home_t;

/* Returns 0 and the counts, or -1 with err set. */
int lb_history_import(const lb_home_t *home,
		      const lb_history_options_t *options, json_object **answer,
		      lb_error_t *err);

#endif
