/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the plugin and lbhoad have left in StateSaveLocation. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "cli/doctor/checks.h"
#include "cli/remote.h"
#include "cli/report.h"
#include "formats/config/file.h"
#include "formats/daemon_query.h"
#include "formats/load_file.h"
#include "formats/status.h"
#include "system/clock.h"

#define LITTLE_ROOM_MB 10
#define SILENCE_SEC 5
#define STALE_SEC (4 * LB_STATUS_HEARTBEAT_SEC)
/* munge refuses a credential from 300 s on. */
#define CLOCKS_APART_SEC 60

static char *_read(const lb_exam_t *exam, const char *name, size_t *len)
{
	char path[2 * PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", exam->controller.site.state_dir,
		 name);
	return lb_file_read(path, LB_MAX_LOAD_FILE_BYTES, len);
}

/* Elsewhere a folder of that name may be some other cluster's, or empty. */
static bool _sees_state(const lb_exam_t *exam)
{
	char path[2 * PATH_MAX];

	snprintf(path, sizeof(path), "%s/clustername",
		 exam->controller.site.state_dir);
	return !access(path, F_OK);
}

static void _check_room(lb_findings_t *findings, const char *folder)
{
	struct statvfs disk;
	double free_mb;

	if (statvfs(folder, &disk) || !disk.f_blocks)
		return;
	free_mb = (double) disk.f_bavail * (double) disk.f_frsize / (1 << 20);
	if (free_mb >= LITTLE_ROOM_MB)
		return;
	lb_find(findings, "state", disk.f_bavail ? LB_WARNING : LB_ERROR,
		"%s has %.1f MB free", folder, free_mb);
	lb_remedy(findings,
		  "make room: without it Slurm takes no jobs, and the "
		  "agents' reports do not reach the plugin");
}

static void _judge_table(lb_exam_t *exam, const lb_status_t *status)
{
	double age_sec = lb_wall_sec() - status->written_sec;
	const char *mode = status->enforce ? "enforce" : "advise";
	lb_findings_t *findings = &exam->findings;

	if (age_sec > STALE_SEC) {
		lb_find(findings, "state", LB_WARNING,
			LB_STATUS_FILE " was last written %s ago",
			lb_span_text(age_sec).text);
		lb_remedy(findings, "look for \"lbhoa\" in slurmctld's log");
	} else if (exam->config && !exam->draft &&
		   status->enforce != (exam->config->mode == LB_MODE_ENFORCE)) {
		lb_find(findings, "state", LB_WARNING,
			"slurmctld still has Mode=%s", mode);
		lb_remedy(findings, "run scontrol reconfigure");
	} else {
		lb_find(findings, "state", LB_OK,
			"the plugin watches %zu node%s, with Mode=%s",
			status->node_count, status->node_count == 1 ? "" : "s",
			mode);
	}
}

static void _check_table(lb_exam_t *exam)
{
	lb_status_t status = {0};
	lb_error_t err;
	size_t len;
	char *text = _read(exam, LB_STATUS_FILE, &len);
	bool private = !text && errno == EACCES;

	if (text ? lb_status_parse(text, len, &status, &err)
		 : lb_fail(&err, "%m")) {
		lb_find(&exam->findings, "state",
			private ? LB_NOTE : LB_WARNING,
			"cannot read " LB_STATUS_FILE ": %s", err.text);
		lb_remedy(&exam->findings, "%s",
			  private ? "run this as root or SlurmUser"
				  : "look for \"lbhoa\" in slurmctld's log");
	} else {
		_judge_table(exam, &status);
	}
	free(status.nodes);
	free(text);
}

void lb_check_state(lb_exam_t *exam)
{
	const lb_site_t *site = &exam->controller.site;

	if (!_sees_state(exam)) {
		lb_find(&exam->findings, "state", LB_NOTE,
			"%s is out of reach, so the load table and the agents "
			"were not checked",
			site->state_dir);
		lb_remedy(&exam->findings,
			  "run this on %s, as root or SlurmUser",
			  site->controller);
		return;
	}
	_check_room(&exam->findings, site->state_dir);
	if (site->adaptive)
		_check_table(exam);
}

/* Returns false if it is known to be away. */
static bool _check_lbhoad(lb_exam_t *exam)
{
	const lb_site_t *site = &exam->controller.site;
	lb_text_t answer;
	bool named = getenv("SLURM_CONF");
	lb_error_t err;
	int rc;

	/* All that it can be asked for is select/adaptive's table. */
	if (!site->adaptive)
		return true;
	/* Its port is in the lbhoa.conf beside the slurm.conf in use. */
	setenv("SLURM_CONF", exam->controller.conf.path, false);
	rc = lb_remote_ask(site, LB_QUERY_NODES, SILENCE_SEC, &answer, &err);
	if (!named)
		unsetenv("SLURM_CONF");
	if (!rc) {
		lb_find(&exam->findings, "lbhoad", LB_OK, "it answers");
		free(answer.data);
		return true;
	}
	lb_find(&exam->findings, "lbhoad", LB_WARNING, "%s", err.text);
	lb_remedy(&exam->findings, "start lbhoad as SlurmUser, or see its log; "
				   "meanwhile the other LoadSources count");
	return false;
}

static void _report_agents(lb_findings_t *findings, lb_node_set_t *nodes,
			   const char *fault, const char *remedy)
{
	if (!nodes->count)
		return;
	lb_find(findings, "agents", LB_WARNING, "%s", fault);
	lb_concerns(findings, nodes);
	lb_remedy(findings, "%s", remedy);
}

/* Returns whether any agent has ever reported. */
static bool _judge_agents(lb_exam_t *exam, const lb_load_file_t *file)
{
	const lb_surveyed_node_t *nodes = exam->nodes.items;
	lb_node_set_t silent = {0}, unheard = {0}, skewed = {0};
	lb_findings_t *findings = &exam->findings;
	size_t reporting = 0;

	for (size_t n = 0; n < exam->nodes.count; n++) {
		const lb_measured_node_t *node =
			lb_load_file_node(file, nodes[n].name);
		const lb_sample_t *load =
			node ? &node->of[LB_OTHER_SHARE] : NULL;

		if (!nodes[n].up)
			continue;
		if (!node || !(node->sent_sec > 0)) {
			lb_node_set_add(&unheard, nodes[n].name);
		} else if (!lb_is_live(load, lb_wall_sec())) {
			lb_node_set_add(&silent, nodes[n].name);
		} else {
			reporting++;
			if (fabs(node->sent_sec - load->at_sec) >
			    CLOCKS_APART_SEC)
				lb_node_set_add(&skewed, nodes[n].name);
		}
	}
	if (!reporting && !silent.count) {
		json_object_put(unheard.names);
		return false;
	}
	if (reporting)
		lb_find(findings, "agents", LB_OK, "%zu report%s", reporting,
			reporting == 1 ? "s" : "");
	_report_agents(
		findings, &silent,
		"these nodes are up, but their agents have fallen silent",
		"restart lbhoa-agent there; if it runs, lbhoad's log "
		"says why it is refused");
	_report_agents(findings, &unheard,
		       "these nodes are up, but no agent reports from them",
		       "start lbhoa-agent there, and let its UDP through to "
		       "DaemonPort");
	_report_agents(
		findings, &skewed, "these nodes' clocks are over a minute off",
		"set them and restart lbhoa-agent: munge refuses reports "
		"at five minutes");
	return true;
}

void lb_check_agents(lb_exam_t *exam)
{
	lb_findings_t *findings = &exam->findings;
	lb_load_file_t *file = NULL;
	lb_error_t err;
	size_t len;
	char *text;

	if (!_sees_state(exam) || !exam->config ||
	    !lb_trusts(&exam->config->load_sources, LB_LOAD_AGENT))
		return;
	text = _read(exam, LB_LOAD_FILE, &len);
	if (text ? !(file = lb_load_file_parse(text, len, &err))
		 : errno != ENOENT && lb_fail(&err, "%m")) {
		lb_find(findings, "agents", text ? LB_WARNING : LB_NOTE,
			"cannot read " LB_LOAD_FILE ": %s", err.text);
		lb_remedy(findings, "%s",
			  text ? "start lbhoad, which replaces it"
			       : "run this as root or SlurmUser");
	} else if (!file ||
		   (_check_lbhoad(exam) && !_judge_agents(exam, file))) {
		lb_find(findings, "agents", LB_NOTE, "no agent reports");
		lb_remedy(findings, "they are optional; if they run, lbhoad's "
				    "log says why they are refused");
	}
	free(file);
	free(text);
}
