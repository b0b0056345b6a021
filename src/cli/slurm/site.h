/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cluster that the command talks to. Only this folder calls libslurm. */

#ifndef LBHOA_CLI_SLURM_SITE_H
#define LBHOA_CLI_SLURM_SITE_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "core/error.h"
#include "formats/daemon_query.h"

/* As the running slurmctld has it, which slurm.conf may no longer say. */
typedef struct {
	char cluster[256], select_type[64], state_dir[PATH_MAX],
		controller[256];
	bool adaptive, accounting;
	/* For asking lbhoad. */
	char addresses[LB_MAX_CONTROLLERS][256];
	unsigned address_count;
	char munge_socket[LB_SOCKET_PATH_BYTES];
	uid_t slurm_uid;
} lb_site_t;

/* Call it first. libslurm exits with 1 if slurm.conf is wrong or missing. */
int lb_site_open(lb_site_t *site, lb_error_t *err);

/* For a caller that has called slurm_init() itself. */
int lb_site_read(lb_site_t *site, lb_error_t *err);

#endif
