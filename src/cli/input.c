/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/input.h"

#include "cli/cli.h"
#include "core/number.h"
#include "formats/work_file.h"

int lb_input_close(lb_input_t *input, int rc, const lb_error_t *cause,
		   lb_error_t *err)
{
	free(input->text.data);
	input->text = (lb_text_t){0};
	if (rc)
		lb_fail(err, "%s: %s", lb_cli_input_name(input->path),
			cause->text);
	return rc;
}

int lb_input_load(lb_input_t *input, lb_error_t *err)
{
	lb_error_t cause;

	if (!input->text.data &&
	    lb_text_read(input->path, &input->text, &cause))
		return lb_input_close(input, -1, &cause, err);
	return 0;
}

int lb_input_work(lb_input_t *input, lb_tasks_t *tasks, lb_error_t *err)
{
	lb_error_t cause;
	int rc;

	if (lb_input_load(input, err))
		return -1;
	rc = lb_work_parse(input->text.data, tasks, &cause);
	return lb_input_close(input, rc, &cause, err);
}

int lb_input_comm(lb_input_t *input, lb_tasks_t *tasks, lb_comm_t *comm,
		  lb_error_t *err)
{
	lb_error_t cause;
	int rc;

	if (lb_input_load(input, err))
		return -1;
	rc = lb_comm_parse(input->text.data,
			   lb_comm_form(input->path, input->text.data), tasks,
			   comm, &cause);
	return lb_input_close(input, rc, &cause, err);
}

int lb_input_scale(const char *text, double *factor, lb_error_t *err)
{
	if (lb_read_decimal(text, strlen(text), LB_MAX_VALUE, factor))
		return 0;
	return lb_fail(err,
		       "--comm-scale: expected a factor from 0 to %g, such as "
		       "8e-10, found '%s'",
		       LB_MAX_VALUE, text);
}
