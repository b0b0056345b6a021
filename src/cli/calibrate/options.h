/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The arguments of `lbhoa calibrate`. */

#ifndef LBHOA_CLI_CALIBRATE_OPTIONS_H
#define LBHOA_CLI_CALIBRATE_OPTIONS_H

#include "core/calibrate/advice.h"

#define LB_MAX_MEASURED_NODES 64
#define LB_MAX_LOADS 20
#define LB_MAX_INPUTS 32
#define LB_NODE_NAME_BYTES 64

typedef enum {
	LB_INPUT_LIGHT_TABLE = LB_SERIES_ALL_CPUS,
	LB_INPUT_HEAVY_TABLE = LB_SERIES_HALF_CPUS,
	LB_INPUT_MPI,
	LB_INPUT_SAVED
} lb_input_kind_t;

typedef struct {
	const char *text; /* as given, to hand on to the jobs */
	double percent[LB_MAX_LOADS];
	size_t count;
} lb_loads_t;

typedef struct {
	const char *host_list; /* empty if there is none */
	char nodes[LB_MAX_MEASURED_NODES][LB_NODE_NAME_BYTES];
	size_t node_count;
	struct {
		lb_input_kind_t kind;
		const char *path;
	} inputs[LB_MAX_INPUTS];
	size_t input_count;
	lb_loads_t loads[2]; /* by lb_series_kind_t */
	double trial_sec, wait_sec;
	unsigned repeats;
	lb_premises_t premises;
	const char *save, *program, *worker; /* NULL if not given */
	char **srun_options;
	size_t srun_option_count;
	bool skip_cpu, skip_network, json, help;
} lb_calibration_t;

extern const char lb_calibrate_help[];

/* Returns the exit status, having reported any usage error. */
int lb_calibration_read(int argc, char **argv, lb_calibration_t *options);

#endif
