/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/slurm/site.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "controller/compat_api.h"

#define COPY(to, from) snprintf(to, sizeof(to), "%s", (from) ? (from) : "")

int lb_site_open(lb_site_t *site, lb_error_t *err)
{
	const char *path = getenv("SLURM_CONF");

	/* libslurm would wait a minute for the file to appear. */
	if (path && access(path, R_OK))
		return lb_fail(err,
			       "cannot read %s, which SLURM_CONF names: %s",
			       path, strerror(errno));
	slurm_init(NULL);
	return lb_site_read(site, err);
}

int lb_site_read(lb_site_t *site, lb_error_t *err)
{
	slurm_conf_t *conf;

	if (slurm_load_ctl_conf(0, &conf))
		return lb_fail(err, "no answer from slurmctld: %s",
			       slurm_strerror(errno));
	COPY(site->cluster, conf->cluster_name);
	COPY(site->select_type, conf->select_type);
	COPY(site->state_dir, conf->state_save_location);
	COPY(site->controller,
	     conf->control_cnt ? conf->control_machine[0] : NULL);
	site->adaptive = strstr(site->select_type, "select/adaptive");
	site->accounting = conf->accounting_storage_type &&
			   strstr(conf->accounting_storage_type, "slurmdbd");
	site->address_count = MIN(conf->control_cnt, LB_MAX_CONTROLLERS);
	for (unsigned c = 0; c < site->address_count; c++)
		COPY(site->addresses[c], conf->control_addr[c]);
	lb_munge_socket(conf->authinfo, site->munge_socket);
	site->slurm_uid = conf->slurm_user_id;
	slurm_free_ctl_conf(conf);
	return 0;
}
