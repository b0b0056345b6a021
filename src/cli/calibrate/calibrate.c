/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa calibrate`: thresholds for lbhoa.conf, from experiments. */

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/calibrate/measure.h"
#include "cli/calibrate/print.h"
#include "cli/calibrate/worker.h"
#include "cli/cli.h"
#include "cli/input.h"
#include "formats/calibrate/readers.h"
#include "formats/config/config.h"

static int read_input(const lb_calibration_t *o, size_t i, lb_survey_t *survey,
		      lb_error_t *err)
{
	lb_input_t input = {.path = o->inputs[i].path};
	lb_input_kind_t kind = o->inputs[i].kind;
	lb_error_t cause;
	int rc;

	if (lb_input_load(&input, err))
		return -1;
	if (kind == LB_INPUT_SAVED)
		rc = lb_survey_parse(input.text.data, survey, &cause);
	else if (kind == LB_INPUT_MPI)
		rc = lb_mpi_output_parse(input.text.data, o->host_list, survey,
					 &cause);
	else
		rc = lb_slowdown_table_parse(input.text.data,
					     (lb_series_kind_t) kind, survey,
					     &cause);
	return lb_input_close(&input, rc, &cause, err);
}

/* Asked before minutes of measuring, and without touching the file. */
static bool can_write(const char *path)
{
	char folder[PATH_MAX];
	struct stat info;

	if (!stat(path, &info)) {
		errno = EISDIR;
		return !S_ISDIR(info.st_mode) && !access(path, W_OK);
	}
	snprintf(folder, sizeof(folder), "%s", path);
	return errno == ENOENT && !access(dirname(folder), W_OK | X_OK);
}

static int fail_to_save(const char *path)
{
	return lb_cli_fail("cannot write %s: %s", path, strerror(errno));
}

static int save(const lb_survey_t *survey, const char *path)
{
	FILE *out = fopen(path, "we");
	json_object *saved;
	int written;

	if (!out)
		return fail_to_save(path);
	saved = lb_survey_json(survey);
	written = fprintf(out, "%s\n", json_object_to_json_string(saved));
	json_object_put(saved);
	return fclose(out) || written < 0 ? fail_to_save(path) : LB_EXIT_OK;
}

/* Saved runs may disagree on a node, and a file may name nodes wrongly. */
static int check_settings(const char *settings)
{
	int fd = memfd_create("lbhoa.conf", MFD_CLOEXEC);
	lb_config_t *config;
	char path[64];
	lb_error_t err;

	if (fd < 0 || dprintf(fd, "%s", settings) < 0)
		return lb_cli_fail("cannot check the settings: %s",
				   strerror(errno));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	config = lb_config_load(path, &err);
	close(fd);
	if (!config)
		return lb_cli_fail("lbhoa.conf would refuse the result: %s",
				   err.text);
	lb_config_free(config);
	return LB_EXIT_OK;
}

static int show(const lb_calibration_t *o, const lb_survey_t *survey)
{
	static lb_advice_t advice;
	char *settings = NULL;
	size_t len, count;
	FILE *out = open_memstream(&settings, &len);
	int status;

	if (!out)
		return lb_cli_fail("out of memory");
	lb_advise(survey, &o->premises, &advice);
	count = lb_write_settings(out, &advice);
	status = fclose(out) ? lb_cli_fail("out of memory")
			     : check_settings(settings);
	if (!status && o->json) {
		lb_print_calibration_json(survey, &advice, settings);
	} else if (!status) {
		lb_print_curves(survey, &advice);
		fputs(settings, stdout);
	}
	free(settings);
	fflush(stdout);
	if (!status && !count)
		return lb_cli_fail("no setting follows from these curves");
	return status;
}

static int calibrate(const lb_calibration_t *o, lb_survey_t *survey)
{
	lb_error_t err;
	bool ok;

	for (size_t i = 0; i < o->input_count; i++)
		if (read_input(o, i, survey, &err))
			return lb_cli_fail("%s", err.text);
	if (o->save && !can_write(o->save))
		return fail_to_save(o->save);
	ok = lb_measure(o, survey);
	if (!survey->count)
		return ok ? lb_cli_fail("nothing was measured")
			  : LB_EXIT_FAILURE;
	if (o->save && save(survey, o->save))
		ok = false;
	return show(o, survey) || !ok ? LB_EXIT_FAILURE : LB_EXIT_OK;
}

int lb_calibrate_main(int argc, char **argv)
{
	lb_calibration_t options;
	lb_survey_t survey = {0};
	int status = lb_calibration_read(argc, argv, &options);

	if (status)
		return status;
	if (options.help) {
		fputs(lb_calibrate_help, stdout);
		return LB_EXIT_OK;
	}
	if (options.worker)
		return lb_worker_main(&options);
	status = calibrate(&options, &survey);
	lb_survey_cut(&survey, 0);
	return status;
}
