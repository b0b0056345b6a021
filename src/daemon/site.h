/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cluster as the running slurmctld has it. */

#ifndef LBHOA_DAEMON_SITE_H
#define LBHOA_DAEMON_SITE_H

#include <limits.h>
#include <sys/types.h>

#include "daemon/roster.h"
#include "formats/daemon_query.h"

typedef struct {
	char cluster[256];
	char state_dir[PATH_MAX];
	char munge_socket[LB_SOCKET_PATH_BYTES];
	char controllers[LB_MAX_CONTROLLERS][256]; /* their addresses */
	unsigned controller_count;
	uid_t slurm_uid;
	bool private_nodes;
	bool adaptive;
	bool accounting;	    /* with slurmdbd */
	bool gathers, linux_gather; /* JobAcctGatherType: any, and that one */
} lb_site_t;

/*
 * Before any thread starts. Returns the path of slurm.conf, or NULL with err
 * set. libslurm exits with 1 if the file is wrong.
 */
const char *lb_site_init(lb_error_t *err);

/* Both may wait long for slurmctld. They return 0, or -1 with err set. */
int lb_site_read(lb_site_t *site, lb_error_t *err);
int lb_site_read_nodes(lb_roster_t *empty, lb_error_t *err);

/* Whether slurmctld answers. This may wait long too. */
bool lb_site_answers(void);

#endif
