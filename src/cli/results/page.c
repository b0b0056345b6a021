/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/results/page.h"

#include <errno.h>
#include <string.h>

#include "cli/cli.h"

int lb_cli_write_page(const char *path, const lb_report_t *report)
{
	FILE *out = strcmp(path, "-") ? fopen(path, "we") : stdout;
	lb_error_t err;
	int rc;

	if (!out)
		return lb_cli_fail("%s: %s", path, strerror(errno));
	rc = lb_report_write(out, report, &err);
	/* main() checks standard output. */
	if (out != stdout && (ferror(out) | fclose(out)))
		rc = lb_fail(&err, "%s", strerror(errno));
	return rc ? lb_cli_fail("%s: %s", path, err.text) : LB_EXIT_OK;
}
