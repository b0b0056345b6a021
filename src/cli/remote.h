/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Asks lbhoad, for hosts and users that cannot read StateSaveLocation. */

#ifndef LBHOA_CLI_REMOTE_H
#define LBHOA_CLI_REMOTE_H

#include "catalogue/fields.h"
#include "cli/slurm/site.h"
#include "formats/text.h"

/* Tries each controller in turn. Returns 0, or -1 with err set. */
int lb_remote_ask(const lb_site_t *site, const char *query, time_t silence_sec,
		  lb_text_t *text, lb_error_t *err);

/* Likewise. NULL with err set, for a refusal too. */
json_object *lb_remote_catalogue(const lb_site_t *site, json_object *request,
				 lb_error_t *err);

#endif
