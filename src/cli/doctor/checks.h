/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The checks of `lbhoa doctor`: doc/doctor.md. None changes anything. */

#ifndef LBHOA_CLI_DOCTOR_CHECKS_H
#define LBHOA_CLI_DOCTOR_CHECKS_H

#include <string.h>

#include "cli/doctor/findings.h"
#include "cli/slurm/survey.h"
#include "formats/config/config.h"

#define LB_OUR_SCHEDULER "sched/lbhoa"
#define LB_OUR_SELECT "select/adaptive"
#define LB_OUR_LONG_SELECT "select/adaptive_cons_tres"

/* Each check reads what the ones before it have filled in. */
typedef struct {
	lb_findings_t findings;
	bool draft; /* conf is not the file in use */
	lb_slurm_conf_t conf;
	bool on_controller;
	uint32_t installed_slurm; /* 0 if it is not known */
	bool has_select_plugin;	  /* in conf's PluginDir, and fit to load */
	lb_config_t *config;	  /* NULL for a bad lbhoa.conf */
	lb_controller_t controller;
	lb_vector_t nodes; /* of lb_surveyed_node_t */
} lb_exam_t;

static inline bool lb_is_our_select(const char *type)
{
	return !strcmp(type, LB_OUR_SELECT) ||
	       !strcmp(type, LB_OUR_LONG_SELECT);
}

typedef struct {
	char text[80];
} lb_name_t;

/* Such as "22.05.8". */
lb_name_t lb_version_text(uint32_t version);

/* Whether a daemon's text, which may have a suffix, is that version. */
bool lb_is_version(const char *text, uint32_t version);

/* Such as "select_adaptive.so". */
lb_name_t lb_plugin_file_name(const char *type);

/* Of this host alone. The first returns whether the others can follow. */
bool lb_check_slurm_conf(lb_exam_t *exam, const char *path);
void lb_check_select_settings(lb_exam_t *exam);
void lb_check_plugins(lb_exam_t *exam);
void lb_check_gaps(lb_exam_t *exam);
void lb_check_lbhoa_conf(lb_exam_t *exam);
void lb_check_munge(lb_exam_t *exam);

/* Of the running cluster, likewise. */
bool lb_check_controller(lb_exam_t *exam);
void lb_check_state(lb_exam_t *exam);
bool lb_check_nodes(lb_exam_t *exam);
void lb_check_agents(lb_exam_t *exam);
/* A NULL hostlist stands for all that are up. */
void lb_check_nodes_files(lb_exam_t *exam, const char *hostlist);

/* NULL if the cluster has no such node. */
const lb_surveyed_node_t *lb_exam_node(const lb_exam_t *exam, const char *name);

#endif
