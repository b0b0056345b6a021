/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The plugins' files on this host, as Slurm will find them. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/doctor/checks.h"
#include "formats/config/file.h"
#include "formats/plugin_file.h"

#define MAX_PLUGIN_BYTES ((size_t) 256 << 20)
#define STOCK_SELECT "select/cons_tres"
#define SERIES(version) ((version) >> 8)

typedef struct {
	char path[PATH_MAX];
	lb_plugin_file_t file;
	lb_error_t fault; /* empty if it can be loaded */
	bool outdated;	  /* that fault is its version */
} copy_t;

lb_name_t lb_version_text(uint32_t version)
{
	lb_name_t name;

	snprintf(name.text, sizeof(name.text), "%u.%02u.%u",
		 version >> 16 & 255, version >> 8 & 255, version & 255);
	return name;
}

bool lb_is_version(const char *text, uint32_t version)
{
	lb_name_t name = lb_version_text(version);
	size_t len = strlen(name.text);

	return !strncmp(text, name.text, len) &&
	       (text[len] < '0' || text[len] > '9');
}

lb_name_t lb_plugin_file_name(const char *type)
{
	lb_name_t name;
	char *slash;

	snprintf(name.text, sizeof(name.text), "%s.so", type);
	if ((slash = strchr(name.text, '/')))
		*slash = '_';
	return name;
}

/* The copy in the next of *folders that has one. stock may be NULL. */
static bool _next_copy(const char **folders, const char *type,
		       const lb_plugin_file_t *stock, copy_t *copy)
{
	char *data = NULL;
	size_t len;

	do {
		size_t width = strcspn(*folders, ":");

		if (!**folders)
			return false;
		*copy = (copy_t){0};
		snprintf(copy->path, sizeof(copy->path), "%.*s/%s", (int) width,
			 *folders, lb_plugin_file_name(type).text);
		*folders += width + ((*folders)[width] == ':');
		data = lb_file_read(copy->path, MAX_PLUGIN_BYTES, &len);
	} while (!data && errno == ENOENT);

	if (!data) {
		lb_fail(&copy->fault, "%m");
	} else if (lb_plugin_file_parse(data, len, &copy->file, &copy->fault) ||
		   !stock) {
		/* There is nothing to compare. */
	} else if (copy->file.machine != stock->machine) {
		lb_fail(&copy->fault, "it is for another kind of processor");
	} else if (copy->file.slurm_version != stock->slurm_version) {
		copy->outdated = true;
		lb_fail(&copy->fault,
			"it was built for Slurm %s, and this host has %s",
			lb_version_text(copy->file.slurm_version).text,
			lb_version_text(stock->slurm_version).text);
	}
	free(data);
	return true;
}

/* Slurm takes the first copy that it can load. */
static bool _find(const lb_exam_t *exam, const char *type,
		  const lb_plugin_file_t *stock, copy_t *copy)
{
	const char *folders = exam->conf.plugin_dir;

	while (_next_copy(&folders, type, stock, copy))
		if (!*copy->fault.text)
			return true;
	return false;
}

/* Returns whether there is any. */
static bool _report_bad_copies(lb_exam_t *exam, const char *type,
			       const lb_plugin_file_t *stock, lb_level_t level)
{
	const char *folders = exam->conf.plugin_dir;
	bool any = false;
	copy_t copy;

	while (_next_copy(&folders, type, stock, &copy) && *copy.fault.text) {
		any = true;
		lb_find(&exam->findings, copy.outdated ? "version" : "plugins",
			level, "Slurm cannot load %s: %s", copy.path,
			copy.fault.text);
		lb_remedy(&exam->findings,
			  "replace it with one built for Slurm %s, before any "
			  "daemon is restarted",
			  lb_version_text(stock->slurm_version).text);
	}
	return any;
}

static void _report_absence(lb_exam_t *exam, const char *type, lb_level_t level)
{
	const char *folders = LB_PLUGIN_DIR;
	copy_t copy;

	lb_find(&exam->findings, "plugins", level, "no %s in PluginDir=%s",
		lb_plugin_file_name(type).text, exam->conf.plugin_dir);
	if (_next_copy(&folders, type, NULL, &copy))
		lb_remedy(&exam->findings, "set PluginDir=" LB_PLUGIN_DIR ":%s",
			  exam->conf.plugin_dir);
	else
		lb_remedy(&exam->findings, "install the plugins on this host, "
					   "in a folder of PluginDir");
}

static void _check_access(lb_exam_t *exam, const copy_t *copy)
{
	char path[PATH_MAX], *slash;
	mode_t needed = S_IROTH;
	struct stat status;

	if (!realpath(copy->path, path))
		return;
	do {
		if (!stat(path, &status) && !(status.st_mode & needed)) {
			lb_find(&exam->findings, "plugins", LB_WARNING,
				"users' commands load %s, but %s is closed to "
				"others",
				copy->path, path);
			lb_remedy(&exam->findings, "chmod o+rX %s", path);
			return;
		}
		needed = S_IXOTH;
		if ((slash = strrchr(path, '/')))
			*slash = '\0';
	} while (slash && *path);
}

/* Returns whether there is a copy to load. */
static bool _check_ours(lb_exam_t *exam, const char *type, bool configured,
			const lb_plugin_file_t *stock, copy_t *copy)
{
	bool found = _find(exam, type, stock, copy);
	bool fatal = configured && !found;

	if (!_report_bad_copies(exam, type, stock,
				fatal ? LB_ERROR : LB_WARNING) &&
	    !found)
		_report_absence(exam, type, fatal ? LB_ERROR : LB_NOTE);
	if (found)
		lb_find(&exam->findings, "plugins", LB_OK,
			"%s is built for this host's Slurm %s", copy->path,
			lb_version_text(stock->slurm_version).text);
	return found;
}

static bool _check_stock(lb_exam_t *exam, const char *type, copy_t *copy)
{
	if (_find(exam, type, NULL, copy))
		return true;
	lb_find(&exam->findings, "plugins", LB_ERROR,
		"Slurm's own %s is not in PluginDir=%s",
		lb_plugin_file_name(type).text, exam->conf.plugin_dir);
	lb_remedy(&exam->findings, "PluginDir replaces Slurm's default: list "
				   "Slurm's own folder there too");
	return false;
}

static void _check_command(lb_exam_t *exam)
{
	if (SERIES(exam->installed_slurm) == SERIES(lb_built_for_slurm))
		return;
	lb_find(&exam->findings, "version", LB_ERROR,
		"this lbhoa was built for Slurm %s, and this host has %s",
		lb_version_text(lb_built_for_slurm).text,
		lb_version_text(exam->installed_slurm).text);
	lb_remedy(&exam->findings, "rebuild lbhoa and lbhoad too");
}

/* The plugins that only slurmctld loads. select is NULL if there is none. */
static void _check_controllers(lb_exam_t *exam, const lb_plugin_file_t *stock,
			       const copy_t *select)
{
	const lb_slurm_conf_t *conf = &exam->conf;
	copy_t copy;

	if (strstr(conf->job_submit, "lbhoa"))
		_check_ours(exam, "job_submit/lbhoa", true, stock, &copy);
	_check_stock(exam, "sched/backfill", &copy);
	if (!_check_ours(exam, LB_OUR_SCHEDULER,
			 !strcmp(conf->scheduler, LB_OUR_SCHEDULER), stock,
			 &copy) ||
	    !select || copy.file.board_version == select->file.board_version)
		return;
	lb_find(&exam->findings, "version", LB_WARNING,
		"%s and %s are from different releases: plans are not enforced",
		copy.path, select->path);
	lb_remedy(&exam->findings, "install both from one build");
}

void lb_check_plugins(lb_exam_t *exam)
{
	bool ours = lb_is_our_select(exam->conf.select);
	const char *type = ours ? exam->conf.select : LB_OUR_SELECT;
	copy_t stock, select;

	if (!_check_stock(exam, STOCK_SELECT, &stock))
		return;
	exam->installed_slurm = stock.file.slurm_version;
	_check_command(exam);
	if (exam->on_controller || lb_select_is_everywhere)
		exam->has_select_plugin =
			_check_ours(exam, type, ours, &stock.file, &select);
	if (exam->has_select_plugin && lb_select_is_everywhere)
		_check_access(exam, &select);
	if (exam->on_controller)
		_check_controllers(exam, &stock.file,
				   exam->has_select_plugin ? &select : NULL);
}
