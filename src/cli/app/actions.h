/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of `lbhoa app`. */

#ifndef LBHOA_CLI_APP_ACTIONS_H
#define LBHOA_CLI_APP_ACTIONS_H

#include "catalogue/fields.h"
#include "cli/app/options.h"
#include "cli/slurm/site.h"

/* These return NULL with err set. The last two give what --json prints. */
json_object *lb_app_read_description(const char *text, lb_error_t *err);
json_object *lb_app_backup(const lb_site_t *site, const char *file,
			   lb_error_t *err);
json_object *lb_app_restore(const lb_site_t *site, const char *file,
			    lb_error_t *err);

/* app is an APP of daemon/catalogue.h. Returns the exit status. */
int lb_app_run(const lb_app_options_t *options, json_object *app);

void lb_app_print(const lb_app_options_t *options, json_object *answer);

#endif
