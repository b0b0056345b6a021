/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of work and pair costs that `plan` and `sbatch` both take. */

#ifndef LBHOA_CLI_INPUT_H
#define LBHOA_CLI_INPUT_H

#include "formats/comm/comm.h"
#include "formats/text.h"

/* Start from the path alone. Errors name the file. */
typedef struct {
	const char *path;
	lb_text_t text; /* kept once loaded, as a pipe can be read only once */
} lb_input_t;

int lb_input_load(lb_input_t *input, lb_error_t *err);

/* Frees the text, and passes on rc, with cause as the error if it is not 0. */
int lb_input_close(lb_input_t *input, int rc, const lb_error_t *cause,
		   lb_error_t *err);

/* These load, parse and close. */
int lb_input_work(lb_input_t *input, lb_tasks_t *tasks, lb_error_t *err);
int lb_input_comm(lb_input_t *input, lb_tasks_t *tasks, lb_comm_t *comm,
		  lb_error_t *err);

/* The value of --comm-scale. */
int lb_input_scale(const char *text, double *factor, lb_error_t *err);

#endif
