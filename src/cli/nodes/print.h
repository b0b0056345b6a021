/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of nodes, for people and as JSON. */

#ifndef LBHOA_CLI_NODES_PRINT_H
#define LBHOA_CLI_NODES_PRINT_H

#include <json.h>

#include "formats/status.h"

void lb_nodes_print_table(const lb_status_t *status, double now_sec);
json_object *lb_nodes_json(const lb_status_t *status, double now_sec);

#endif
