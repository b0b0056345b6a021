/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa app run`: makes the script, and hands it to sbatch. */

#include <stdlib.h>
#include <string.h>

#include "catalogue/launch.h"
#include "cli/app/actions.h"
#include "cli/cli.h"
#include "cli/sbatch/submit.h"

#define COMMAND "lbhoa app"

static int read_values(const lb_app_options_t *options, json_object *values)
{
	for (int w = 1; w < options->word_count; w++) {
		char *name = options->words[w], *value = strchr(name, '=');

		if (!value)
			return lb_cli_usage(
				COMMAND, "expected NAME=VALUE, not '%s'", name);
		*value++ = '\0';
		if (lb_field(values, name))
			return lb_cli_usage(COMMAND, "%s is given twice", name);
		lb_put_value(values, name, json_object_new_string(value));
	}
	return 0;
}

/* words has "sbatch", two of ours, the user's and NULL. */
static int submit(const lb_app_options_t *options, const lb_launch_t *launch,
		  char **words, int count)
{
	lb_job_t job = {.script = {launch->script, strlen(launch->script)}};
	lb_request_t request = {0};
	lb_error_t err;
	int status;

	if (lb_request_parse(count, words, &request, &err)) {
		status = lb_cli_usage(COMMAND, "%s", err.text);
	} else if (request.script[0] || request.options.wrap ||
		   request.heterogeneous || request.help ||
		   lb_request_has_hints(&request)) {
		status = lb_cli_usage(COMMAND,
				      "only options of sbatch may follow "
				      "--, and not --wrap");
	} else if (strcmp(request.options.comment,
			  words[2] + strlen("--comment=")) != 0) {
		status = lb_cli_usage(COMMAND, "give --comment before --");
	} else {
		request.json |= options->json;
		request.dry_run |= options->dry_run;
		status = lb_submit(&request, &job);
	}
	lb_request_clear(&request);
	return status;
}

static int launch_job(const lb_app_options_t *options,
		      const lb_launch_t *launch)
{
	char name[sizeof(launch->name) + 16], *comment, **words;
	int count = 0, status;

	while (options->for_sbatch[count])
		count++;
	snprintf(name, sizeof(name), "--job-name=%s", launch->name);
	if (asprintf(&comment, "--comment=%s%s%s", launch->comment,
		     options->comment ? " " : "",
		     options->comment ? options->comment : "") < 0)
		return lb_cli_fail("out of memory");
	if ((words = calloc((size_t) count + 4, sizeof(*words)))) {
		words[0] = "sbatch";
		words[1] = name;
		words[2] = comment;
		memcpy(words + 3, options->for_sbatch, count * sizeof(*words));
		status = submit(options, launch, words, count + 3);
	} else {
		status = lb_cli_fail("out of memory");
	}
	free(words);
	free(comment);
	return status;
}

int lb_app_run(const lb_app_options_t *options, json_object *app)
{
	json_object *values = json_object_new_object();
	int status = read_values(options, values);
	lb_launch_t launch = {0};
	lb_error_t err;

	if (!status && lb_launch_make(app, values, &launch, &err))
		status = lb_cli_fail("%s; see lbhoa app show %s", err.text,
				     options->words[0]);
	json_object_put(values);
	if (!status && !lb_field_whole(app, "healthy"))
		lb_cli_warn("%s/%s is healthy on no node, so the job will wait",
			    lb_field_text(app, "name"),
			    lb_field_text(app, "version"));
	if (!status)
		status = launch_job(options, &launch);
	free(launch.script);
	return status;
}
