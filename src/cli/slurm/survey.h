/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * slurm.conf and the running cluster, for a caller that must outlive their
 * faults: libslurm ends its process at a bad file or a missing plugin.
 */

#ifndef LBHOA_CLI_SLURM_SURVEY_H
#define LBHOA_CLI_SLURM_SURVEY_H

#include <stdint.h>

#include "cli/slurm/site.h"
#include "formats/vector.h"

typedef struct {
	char path[PATH_MAX], plugin_dir[PATH_MAX];
	char scheduler[64], select[64], job_submit[256], auth[64];
	char scheduler_parameters[4096];
	char munge_socket[LB_SOCKET_PATH_BYTES];
	char controllers[LB_MAX_CONTROLLERS][256];
	unsigned controller_count, complete_wait_sec;
	bool has_select_parameters, has_select_unit;
	bool dynamic_nodes, spec_override, has_gres;
} lb_slurm_conf_t;

typedef struct {
	char name[256];
	char version[32]; /* of its slurmd; empty if it has not registered */
	bool up;
} lb_surveyed_node_t;

typedef struct {
	lb_slurm_conf_t conf; /* as slurmctld has it */
	lb_site_t site;
	char version[32];
	bool answers[LB_MAX_CONTROLLERS];
} lb_controller_t;

/* Of the Slurm that this command was built for. */
extern const uint32_t lb_built_for_slurm;
extern const bool lb_select_is_everywhere, lb_select_has_default_unit;

/*
 * Each returns 0, or -1 with err set to Slurm's own words. A NULL path is the
 * slurm.conf that Slurm's commands use, as the other two do.
 */
int lb_survey_file(const char *path, lb_slurm_conf_t *conf, lb_error_t *err);
int lb_survey_controller(lb_controller_t *controller, lb_error_t *err);
/* Appends lb_surveyed_node_t, in strcmp() order. */
int lb_survey_nodes(lb_vector_t *nodes, lb_error_t *err);

#endif
