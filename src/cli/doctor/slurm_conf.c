/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What slurm.conf says, and whether the plugins can work with it. */

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/doctor/checks.h"

#define STOCK_BATCH_DELAY_SEC 3
#define LONG_PASS_INTERVAL_USEC 500000
/* Slurm's manual warns of 10 and less. */
#define FEW_RPCS 10

static bool _names_this_host(const lb_slurm_conf_t *conf)
{
	char host[HOST_NAME_MAX + 1] = "";

	gethostname(host, sizeof(host) - 1);
	for (unsigned c = 0; c < conf->controller_count; c++) {
		const char *name = conf->controllers[c];
		size_t len = strlen(name);

		if (!strcmp(name, "localhost") ||
		    (!strncmp(name, host, len) && strchr(".", host[len])))
			return true;
	}
	return false;
}

static void _explain_refusal(lb_findings_t *findings, const char *cause)
{
	if (strstr(cause, "with cons_tres") ||
	    strstr(cause, "with cons/tres")) {
		lb_find(findings, "select-name", LB_ERROR,
			"Slurm refuses the name of the select plugin: %s",
			cause);
		lb_remedy(findings, "set SelectType=" LB_OUR_LONG_SELECT
				    ": the same plugin, under a name that "
				    "Slurm accepts");
		return;
	}
	lb_find(findings, "slurm.conf", LB_ERROR, "Slurm cannot use it: %s",
		cause);
	if (strstr(cause, "for PluginDir"))
		lb_remedy(findings, "every folder in PluginDir must exist on "
				    "every host: install the plugins here");
	else
		lb_remedy(findings, "mend it, or name the right file with "
				    "--conf or SLURM_CONF");
}

static const char *_stage(const lb_slurm_conf_t *conf)
{
	bool plans = !strcmp(conf->scheduler, LB_OUR_SCHEDULER);

	if (lb_is_our_select(conf->select))
		return plans ? "both plugins are on"
			     : "jobs are ranked, but arrays are not planned";
	return plans ? "plans are reported, but not enforced"
		     : "both plugins are off";
}

bool lb_check_slurm_conf(lb_exam_t *exam, const char *path)
{
	const char *named = path ? path : getenv("SLURM_CONF");
	lb_slurm_conf_t *conf = &exam->conf;
	struct stat status;
	lb_error_t err;
	int rc;

	if (named && (access(named, R_OK) || stat(named, &status)))
		rc = lb_fail(&err, "cannot read %s: %m", named);
	else if (named && !S_ISREG(status.st_mode))
		rc = lb_fail(&err, "%s is not a file", named);
	else
		rc = lb_survey_file(path, conf, &err);
	if (rc) {
		_explain_refusal(&exam->findings, err.text);
		return false;
	}
	exam->on_controller = _names_this_host(conf);
	lb_find(&exam->findings, "slurm.conf", LB_OK, "%s has %s and %s: %s",
		conf->path, conf->scheduler, conf->select, _stage(conf));
	return true;
}

static const char *_parameter(const lb_slurm_conf_t *conf, const char *key)
{
	const char *found = strcasestr(conf->scheduler_parameters, key);

	return found ? found + strlen(key) : NULL;
}

static long _number(const lb_slurm_conf_t *conf, const char *key, long usual)
{
	const char *value = _parameter(conf, key);

	return value ? strtol(value, NULL, 10) : usual;
}

static void _check_unit(lb_findings_t *findings, const lb_slurm_conf_t *conf)
{
	const char *check = "select-unit";

	if (conf->has_select_unit)
		return;
	if (conf->has_select_parameters || !lb_select_has_default_unit)
		lb_find(findings, check,
			lb_is_our_select(conf->select) ? LB_ERROR : LB_WARNING,
			"SelectTypeParameters names no CR_Core, CR_CPU or "
			"CR_Socket: slurmctld will not start "
			"with " LB_OUR_SELECT);
	else
		lb_find(findings, check, LB_WARNING,
			"SelectTypeParameters is not set, which later versions "
			"of Slurm refuse with " LB_OUR_SELECT);
	lb_remedy(findings, "set SelectTypeParameters=CR_Core_Memory, the "
			    "default of cons_tres");
}

/* Slurm allows these only if SelectType has "cons_tres" in it. */
static const char *_needs_long_name(const lb_slurm_conf_t *conf)
{
	if (conf->dynamic_nodes)
		return "MaxNodeCount";
	if (conf->spec_override)
		return "SlurmdSpecOverride";
	if (conf->has_gres && _parameter(conf, "permit_job_expansion"))
		return "permit_job_expansion with GRES";
	return NULL;
}

void lb_check_select_settings(lb_exam_t *exam)
{
	const lb_slurm_conf_t *conf = &exam->conf;
	lb_findings_t *findings = &exam->findings;
	const char *feature = _needs_long_name(conf);
	bool ours = lb_is_our_select(conf->select);

	if (!ours && strcmp(conf->select, "select/cons_tres") != 0) {
		lb_find(findings, "select-type", LB_WARNING,
			LB_OUR_SELECT " allocates as select/cons_tres does, "
				      "not as %s",
			conf->select);
		lb_remedy(findings, "move to select/cons_tres first, as a "
				    "change of its own");
	} else {
		_check_unit(findings, conf);
	}
	if (feature && strcmp(conf->select, LB_OUR_LONG_SELECT) != 0) {
		lb_find(findings, "select-name", ours ? LB_WARNING : LB_NOTE,
			"%s does not work under the name " LB_OUR_SELECT,
			feature);
		lb_remedy(findings, "%s SelectType=" LB_OUR_LONG_SELECT,
			  ours ? "set" : "when you switch, set");
	}
	if (!strcmp(conf->scheduler, "sched/builtin"))
		lb_find(findings, "scheduler", LB_NOTE,
			LB_OUR_SCHEDULER " backfills, which sched/builtin "
					 "does not");
}

static void _check_passes(lb_findings_t *findings, const lb_slurm_conf_t *conf)
{
	long interval_usec = _number(conf, "sched_min_interval=", 0);
	long rpcs = _number(conf,
			    "max_rpc_cnt=", _number(conf, "max_rpc_count=", 0));

	if (_number(conf, "sched_interval=", 0) == -1) {
		lb_find(findings, "gaps", LB_WARNING,
			"sched_interval=-1 leaves every start to backfill, so "
			"a free node waits up to bf_interval");
		lb_remedy(findings, "remove it from SchedulerParameters");
	}
	if (interval_usec >= LONG_PASS_INTERVAL_USEC) {
		lb_find(findings, "gaps", LB_WARNING,
			"sched_min_interval=%ld lets a free node wait %g s for "
			"its next task",
			interval_usec, (double) interval_usec / 1e6);
		lb_remedy(findings, "lower it in SchedulerParameters, such as "
				    "to 100000");
	}
	if (rpcs > 0 && rpcs <= FEW_RPCS) {
		lb_find(findings, "gaps", LB_WARNING,
			"max_rpc_cnt=%ld skips scheduling passes whenever a "
			"few "
			"tasks end together",
			rpcs);
		lb_remedy(findings,
			  "raise it in SchedulerParameters, such as to 150");
	}
}

void lb_check_gaps(lb_exam_t *exam)
{
	const lb_slurm_conf_t *conf = &exam->conf;
	lb_findings_t *findings = &exam->findings;
	const json_object *before = findings->last;
	long delay_sec =
		_number(conf, "batch_sched_delay=", STOCK_BATCH_DELAY_SEC);

	_check_passes(findings, conf);
	if (conf->complete_wait_sec &&
	    !_parameter(conf, "reduce_completing_frag")) {
		lb_find(findings, "gaps", LB_WARNING,
			"CompleteWait=%u stops the main scheduler for up to "
			"that many seconds while any job is completing",
			conf->complete_wait_sec);
		lb_remedy(findings,
			  "set it to 0, or add reduce_completing_frag "
			  "to SchedulerParameters");
	}
	if (delay_sec > STOCK_BATCH_DELAY_SEC) {
		lb_find(findings, "gaps", LB_WARNING,
			"batch_sched_delay=%ld lets a free node wait that many "
			"seconds for a job that has no plan",
			delay_sec);
		lb_remedy(findings,
			  "lower it in SchedulerParameters: the default is %d",
			  STOCK_BATCH_DELAY_SEC);
	}
	if (_number(conf, "bf_interval=", 0) == -1) {
		lb_find(findings, "gaps", LB_WARNING,
			"bf_interval=-1 turns backfill off, so no job passes "
			"one that load holds back");
		lb_remedy(findings, "remove it from SchedulerParameters");
	}
	if (findings->last == before)
		lb_find(findings, "gaps", LB_OK,
			"no setting leaves nodes idle between tasks");
}
