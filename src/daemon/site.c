/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/site.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "controller/compat_api.h"
#include "daemon/steps.h"

#define COPY(to, from) snprintf(to, sizeof(to), "%s", (from) ? (from) : "")
#define ASLEEP                                                                 \
	(NODE_STATE_POWERING_DOWN | NODE_STATE_POWERED_DOWN |                  \
	 NODE_STATE_POWERING_UP)

const char *lb_site_init(lb_error_t *err)
{
	const char *path = getenv("SLURM_CONF");

	/* libslurm would wait a minute for the file to appear. */
	if (path && access(path, R_OK)) {
		lb_fail(err, "cannot read %s, which SLURM_CONF names: %m",
			path);
		return NULL;
	}
	/* It sets the variable to the file that it has found. */
	slurm_init(NULL);
	lb_steps_init();
	if (!(path = getenv("SLURM_CONF")))
		lb_fail(err, "cannot find slurm.conf: set SLURM_CONF");
	return path;
}

int lb_site_read(lb_site_t *site, lb_error_t *err)
{
	slurm_conf_t *conf;

	if (slurm_load_ctl_conf(0, &conf))
		return lb_fail(err, "%s", slurm_strerror(errno));
	*site = (lb_site_t){.slurm_uid = conf->slurm_user_id,
			    .private_nodes =
				    conf->private_data & PRIVATE_DATA_NODES};
	if (conf->job_acct_gather_type) {
		site->gathers = !strstr(conf->job_acct_gather_type, "none");
		site->linux_gather =
			strstr(conf->job_acct_gather_type, "linux");
	}
	site->adaptive =
		conf->select_type && strstr(conf->select_type, "adaptive");
	site->accounting = conf->accounting_storage_type &&
			   strstr(conf->accounting_storage_type, "slurmdbd");
	COPY(site->cluster, conf->cluster_name);
	COPY(site->state_dir, conf->state_save_location);
	lb_munge_socket(conf->authinfo, site->munge_socket);
	site->controller_count = MIN(conf->control_cnt, LB_MAX_CONTROLLERS);
	for (unsigned c = 0; c < site->controller_count; c++)
		COPY(site->controllers[c], conf->control_addr[c]);
	slurm_free_ctl_conf(conf);
	return 0;
}

/* A backup that is not in charge would answer a ping. */
bool lb_site_answers(void)
{
	license_info_msg_t *licenses = NULL;
	bool answers = !slurm_load_licenses(0, &licenses, 0);

	slurm_free_license_info_msg(licenses);
	return answers;
}

static bool _is_absent(uint32_t state)
{
	return (state & NODE_STATE_BASE) == NODE_STATE_DOWN ||
	       (state & NODE_STATE_BASE) == NODE_STATE_FUTURE ||
	       state & (NODE_STATE_NO_RESPOND | NODE_STATE_POWERED_DOWN);
}

int lb_site_read_nodes(lb_roster_t *empty, lb_error_t *err)
{
	node_info_msg_t *nodes;
	int rc = 0;

	if (slurm_load_node(0, &nodes, SHOW_ALL | SHOW_LOCAL))
		return lb_fail(err, "%s", slurm_strerror(errno));
	for (uint32_t n = 0; n < nodes->record_count && !rc; n++) {
		const node_info_t *node = &nodes->node_array[n];

		if (!node->name || !*node->name)
			continue;
		rc = lb_roster_add(
			empty, node->name,
			node->node_addr ? node->node_addr : node->name,
			node->node_hostname ? node->node_hostname : node->name);
		if (!rc) {
			lb_member_t *member = empty->members[empty->count - 1];

			member->absent = _is_absent(node->node_state);
			member->asleep = node->node_state & ASLEEP;
			member->cpus = node->cpus;
			member->memory_mb = (double) node->real_memory;
		}
	}
	slurm_free_node_info_msg(nodes);
	if (rc) {
		lb_roster_clear(empty);
		return lb_fail(err, "out of memory");
	}
	lb_roster_sort(empty);
	return 0;
}
