/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa plan`: the controller's solver, on a problem from a file. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/plan/load.h"
#include "formats/plan_view.h"
#include "formats/plan_writers.h"
#include "system/clock.h"

static int terminal_columns(void)
{
	const char *setting = getenv("COLUMNS");
	long columns = setting ? strtol(setting, NULL, 10) : 0;
	struct winsize size;

	if (columns > 0 && columns <= UINT16_MAX)
		return (int) columns;
	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_col)
		return size.ws_col;
	return 80;
}

static int save_svg(const char *path, const lb_instance_t *instance,
		    const lb_plan_t *plan)
{
	FILE *out = fopen(path, "we");
	lb_error_t err;
	int rc;

	if (!out)
		return lb_cli_fail("%s: %s", path, strerror(errno));
	rc = lb_plan_write_svg(out, instance, plan, &err);
	if (ferror(out))
		rc = lb_fail(&err, "%s", strerror(errno));
	if (fclose(out))
		rc = lb_fail(&err, "%s", strerror(errno));
	return rc ? lb_cli_fail("%s: %s", path, err.text) : LB_EXIT_OK;
}

static int report(const lb_plan_request_t *request,
		  const lb_instance_t *instance, const lb_plan_t *plan,
		  double solve_sec)
{
	lb_error_t err;

	if (lb_plan_prints_svg(request)) {
		if (lb_plan_write_svg(stdout, instance, plan, &err))
			return lb_cli_fail("%s", err.text);
		return LB_EXIT_OK;
	}
	if (request->svg_path && save_svg(request->svg_path, instance, plan))
		return LB_EXIT_FAILURE;
	if (request->json) {
		lb_plan_write_json(stdout, instance, plan,
				   lb_plan_algorithms[request->solve.algorithm],
				   solve_sec);
		return LB_EXIT_OK;
	}
	lb_plan_write_table(stdout, instance, plan);
	putchar('\n');
	lb_plan_write_gantt(stdout, instance, plan, terminal_columns());
	printf("\n%s\n", lb_view_summary(instance, plan).text);
	return LB_EXIT_OK;
}

static int solve(const lb_plan_request_t *request,
		 const lb_instance_t *instance)
{
	lb_solve_options_t options = request->solve;
	double start_sec = lb_now_sec();
	lb_plan_t *plan;
	lb_error_t err;
	int status;

	options.warm_node = instance->planned.items;
	plan = lb_solve(&instance->problem, &options, &err);
	if (!plan)
		return lb_cli_fail("%s: %s", lb_plan_input_name(request),
				   err.text);
	status = report(request, instance, plan, lb_now_sec() - start_sec);
	lb_plan_free(plan);
	return status;
}

int lb_plan_main(int argc, char **argv)
{
	lb_instance_t instance = {0};
	lb_plan_request_t request;
	int status = lb_plan_parse_request(argc, argv, &request);

	if (status)
		return status;
	if (request.help) {
		fputs(lb_plan_help, stdout);
		return LB_EXIT_OK;
	}
	status = lb_plan_load(&request, &instance);
	if (!status)
		status = solve(&request, &instance);
	lb_instance_clear(&instance);
	return status;
}
