/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A results file, as far as its page. */

#include "fuzz.h"
#include "report/page.h"

void fuzz_results(fuzz_input_t *input)
{
	lb_error_t err = {""};
	lb_results_t *results = lb_results_parse(input->text, &err);
	lb_report_t report = {0};
	char *page = NULL;
	size_t len;

	if (!results || lb_report_open(&report, results, &err)) {
		fuzz_refused(&err);
	} else {
		FILE *out = open_memstream(&page, &len);

		assert(!lb_report_write(out, &report, &err));
		fclose(out);
		/* The seed has this in each text, which must stay text. */
		assert(!strstr(page, "<script"));
	}
	free(page);
	lb_report_close(&report);
	lb_results_free(results);
}
