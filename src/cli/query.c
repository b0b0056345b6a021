/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/query.h"

#include <string.h>

#include "cli/cli.h"

int lb_cli_read_query(const char *command, const char *operand_name, int argc,
		      char **argv, lb_cli_query_t *query)
{
	bool options_ended = false;

	*query = (lb_cli_query_t){0};
	for (int a = 1; a < argc; a++) {
		const char *word = argv[a];

		if (options_ended || word[0] != '-') {
			if (query->operand)
				return lb_cli_usage(
					command,
					"expected one %s, found '%s' and '%s'",
					operand_name, query->operand, word);
			query->operand = word;
		} else if (!strcmp(word, "--")) {
			options_ended = true;
		} else if (!strcmp(word, "--json")) {
			query->json = true;
		} else if (!strcmp(word, "--help") || !strcmp(word, "-h")) {
			query->help = true;
		} else {
			return lb_cli_usage(command, "unknown option '%s'",
					    word);
		}
	}
	return LB_EXIT_OK;
}
