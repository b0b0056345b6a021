/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The answers of `lbhoa history`, as text or JSON. */

#ifndef LBHOA_CLI_HISTORY_PRINT_H
#define LBHOA_CLI_HISTORY_PRINT_H

#include "cli/history/options.h"

/* Frees the answer. */
void lb_history_print(const lb_history_options_t *options, json_object *answer);

#endif
