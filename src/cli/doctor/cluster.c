/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The running controller and its nodes, against this host's files. */

#include <stdlib.h>

#include "cli/doctor/checks.h"

static void _check_plugins_in_use(lb_exam_t *exam)
{
	const lb_slurm_conf_t *now = &exam->controller.conf,
			      *next = &exam->conf;
	lb_findings_t *findings = &exam->findings;
	bool new_select = strcmp(now->select, next->select) != 0;

	if (!new_select && !strcmp(now->scheduler, next->scheduler)) {
		lb_find(findings, "controller", LB_OK,
			"slurmctld %s runs %s and %s", exam->controller.version,
			now->scheduler, now->select);
		return;
	}
	lb_find(findings, "controller", exam->draft ? LB_NOTE : LB_WARNING,
		"slurmctld still runs %s and %s", now->scheduler, now->select);
	lb_remedy(findings, "%srestart slurmctld%s",
		  exam->draft ? "with the file in place, " : "",
		  new_select && lb_select_is_everywhere ? " and every slurmd"
							: "");
}

static void _check_way_back(lb_exam_t *exam)
{
	const char *select = exam->controller.conf.select;

	if (!lb_select_is_everywhere || !exam->on_controller ||
	    !lb_is_our_select(select) || lb_is_our_select(exam->conf.select) ||
	    exam->has_select_plugin)
		return;
	lb_find(&exam->findings, "going-back", LB_ERROR,
		"the saved jobs name %s, so slurmctld will not start without "
		"%s in PluginDir",
		select, lb_plugin_file_name(select).text);
	lb_remedy(&exam->findings, "keep that file and its folder until "
				   "slurmctld has run on cons_tres and stopped "
				   "cleanly");
}

bool lb_check_controller(lb_exam_t *exam)
{
	const lb_controller_t *controller = &exam->controller;
	lb_findings_t *findings = &exam->findings;
	lb_error_t err;

	if (lb_survey_controller(&exam->controller, &err)) {
		lb_find(findings, "controller", LB_ERROR,
			"no answer from slurmctld: %s", err.text);
		lb_remedy(findings,
			  "see whether it runs, and has this host's munge key "
			  "and time; --local does without it");
		return false;
	}
	_check_plugins_in_use(exam);
	_check_way_back(exam);
	for (unsigned c = 0; c < controller->conf.controller_count; c++) {
		if (controller->answers[c])
			continue;
		lb_find(findings, "controller", LB_WARNING,
			"the %s controller, %s, does not answer",
			c ? "backup" : "primary",
			controller->conf.controllers[c]);
		lb_remedy(findings, "run lbhoa doctor --local there, and start "
				    "its slurmctld");
	}
	if (exam->on_controller && exam->installed_slurm &&
	    !lb_is_version(controller->version, exam->installed_slurm)) {
		lb_find(findings, "version", LB_WARNING,
			"slurmctld is Slurm %s, and the plugins in PluginDir "
			"are of %s",
			controller->version,
			lb_version_text(exam->installed_slurm).text);
		lb_remedy(findings,
			  "finish the upgrade: restart slurmctld once "
			  "no error is left");
	}
	return true;
}

static int _compare_name(const void *name, const void *node)
{
	return strcmp(name, ((const lb_surveyed_node_t *) node)->name);
}

const lb_surveyed_node_t *lb_exam_node(const lb_exam_t *exam, const char *name)
{
	if (!exam->nodes.count)
		return NULL;
	return bsearch(name, exam->nodes.items, exam->nodes.count,
		       sizeof(lb_surveyed_node_t), _compare_name);
}

static void _check_slurmd_versions(lb_exam_t *exam)
{
	const lb_surveyed_node_t *nodes = exam->nodes.items;
	lb_node_set_t others = {0};

	if (!lb_select_is_everywhere || !exam->installed_slurm)
		return;
	for (size_t n = 0; n < exam->nodes.count; n++)
		if (*nodes[n].version &&
		    !lb_is_version(nodes[n].version, exam->installed_slurm))
			lb_node_set_add(&others, nodes[n].name);
	if (!others.count)
		return;
	lb_find(&exam->findings, "version", LB_WARNING,
		"a build for Slurm %s does not fit the slurmd of these nodes",
		lb_version_text(exam->installed_slurm).text);
	lb_concerns(&exam->findings, &others);
	lb_remedy(&exam->findings, "upgrade them, or give each version its own "
				   "build of the select plugin");
}

static void _check_described_nodes(lb_exam_t *exam)
{
	const lb_config_t *config = exam->config;
	lb_node_set_t unknown = {0};

	for (size_t n = 0; config && n < config->node_count; n++)
		if (!lb_exam_node(exam, config->nodes[n].name))
			lb_node_set_add(&unknown, config->nodes[n].name);
	if (!unknown.count)
		return;
	lb_find(&exam->findings, "lbhoa.conf",
		exam->conf.dynamic_nodes ? LB_NOTE : LB_WARNING,
		"it describes nodes that slurmctld does not list");
	lb_concerns(&exam->findings, &unknown);
	lb_remedy(&exam->findings, "spell them as slurm.conf's NodeName does, "
				   "in the same letter case");
}

bool lb_check_nodes(lb_exam_t *exam)
{
	lb_error_t err;

	if (lb_survey_nodes(&exam->nodes, &err)) {
		lb_find(&exam->findings, "nodes", LB_ERROR,
			"this host cannot list the nodes: %s", err.text);
		lb_remedy(&exam->findings,
			  "sinfo fails in the same way: give this host the "
			  "controller's slurm.conf and select plugin");
		return false;
	}
	_check_slurmd_versions(exam);
	_check_described_nodes(exam);
	return true;
}
