/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What else this host needs: a good lbhoa.conf, and munge. */

#include <munge.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/doctor/checks.h"
#include "core/number.h"

static void _check_agent_user(lb_findings_t *findings, const char *name)
{
	uint32_t uid;

	if (!*name || lb_read_uint32(name, strlen(name), &uid) ||
	    getpwnam(name))
		return;
	lb_find(findings, "lbhoa.conf", LB_WARNING,
		"AgentUser=%s: this host has no such user, so lbhoad refuses "
		"its reports",
		name);
	lb_remedy(findings, "create it with the nodes' uid, or give that uid");
}

void lb_check_lbhoa_conf(lb_exam_t *exam)
{
	const char *slash = strrchr(exam->conf.path, '/');
	lb_findings_t *findings = &exam->findings;
	char path[PATH_MAX + sizeof("lbhoa.conf")];
	lb_error_t err;

	snprintf(path, sizeof(path), "%.*slbhoa.conf",
		 slash ? (int) (slash + 1 - exam->conf.path) : 0,
		 exam->conf.path);
	if (!(exam->config = lb_config_load(path, &err))) {
		lb_find(findings, "lbhoa.conf", LB_ERROR, "%s", err.text);
		lb_remedy(findings,
			  "mend it and run scontrol reconfigure; until "
			  "then the last good one counts, or Slurm "
			  "schedules as stock");
	} else if (access(path, F_OK)) {
		if (exam->on_controller)
			lb_find(findings, "lbhoa.conf", LB_OK,
				"there is no %s: the defaults count", path);
	} else {
		lb_find(findings, "lbhoa.conf", LB_OK,
			"%s has Mode=%s and describes %zu node%s", path,
			exam->config->mode == LB_MODE_ADVISE ? "advise"
							     : "enforce",
			exam->config->node_count,
			exam->config->node_count == 1 ? "" : "s");
		if (exam->on_controller)
			_check_agent_user(findings, exam->config->agent_user);
	}
}

static int _try_munge(const char *socket, lb_error_t *err)
{
	munge_ctx_t context = munge_ctx_create();
	char *credential = NULL;
	int rc = 0;

	if (!context)
		return lb_fail(err, "out of memory");
	if ((*socket && munge_ctx_set(context, MUNGE_OPT_SOCKET, socket)) ||
	    munge_encode(&credential, context, NULL, 0) ||
	    munge_decode(credential, context, NULL, NULL, NULL, NULL))
		rc = lb_fail(err, "%s", munge_ctx_strerror(context));
	free(credential);
	munge_ctx_destroy(context);
	return rc;
}

void lb_check_munge(lb_exam_t *exam)
{
	lb_findings_t *findings = &exam->findings;
	bool for_slurm = strstr(exam->conf.auth, "munge");
	lb_error_t err;

	if (!_try_munge(exam->conf.munge_socket, &err)) {
		lb_find(findings, "munge", LB_OK,
			"munged signs and opens a credential");
		return;
	}
	lb_find(findings, "munge", for_slurm ? LB_ERROR : LB_NOTE, "%s",
		err.text);
	lb_remedy(findings, "%sstart munged, with the cluster's key",
		  for_slurm ? "" : "to use lbhoad and the agents, ");
}
