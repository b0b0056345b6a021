/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The arguments of a subcommand that asks about one thing. */

#ifndef LBHOA_CLI_QUERY_H
#define LBHOA_CLI_QUERY_H

#include <stdbool.h>

typedef struct {
	const char *operand; /* NULL if there is none */
	bool json, help;
} lb_cli_query_t;

/* Returns the exit status, having reported any usage error. */
int lb_cli_read_query(const char *command, const char *operand_name, int argc,
		      char **argv, lb_cli_query_t *query);

#endif
