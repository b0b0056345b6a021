/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa history`: finds the database or lbhoad, and does what is asked. */

#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/history/import.h"
#include "cli/history/print.h"
#include "cli/remote.h"
#include "system/clock.h"

/* lbhoad answers one at a time, and learns anew for each. */
#define SILENCE_SEC 120

static int ask_store(const char *path, const lb_inquiry_t *inquiry,
		     json_object **answer, lb_error_t *err)
{
	lb_store_t *store = lb_store_open(path, false, err);

	if (store)
		*answer = lb_inquiry_answer(inquiry, store, lb_wall_sec(), err);
	lb_store_close(store);
	return *answer ? 0 : -1;
}

static int ask_daemon(const lb_site_t *site, const lb_inquiry_t *inquiry,
		      json_object **answer, lb_error_t *err)
{
	lb_text_t text;

	if (lb_remote_ask(site, lb_inquiry_format(inquiry).text, SILENCE_SEC,
			  &text, err))
		return -1;
	*answer = json_tokener_parse(text.data);
	free(text.data);
	return *answer ? 0 : lb_fail(err, "lbhoad's answer was cut short");
}

/* On the controller's host, root and SlurmUser need no lbhoad. */
static int find_store(const lb_site_t *site, lb_home_t *home, double *light,
		      lb_error_t *err)
{
	const char *conf = getenv("SLURM_CONF"), *slash;
	char path[PATH_MAX + sizeof("/clustername")];
	lb_config_t *config;

	snprintf(path, sizeof(path), "%s/clustername", site->state_dir);
	if ((geteuid() && geteuid() != site->slurm_uid) || !conf ||
	    access(path, F_OK))
		return lb_fail(err,
			       "only root and SlurmUser can import, on %s; or "
			       "give --db",
			       site->controller);
	slash = strrchr(conf, '/');
	snprintf(path, sizeof(path), "%.*slbhoa.conf",
		 slash ? (int) (slash + 1 - conf) : 0, conf);
	if (!(config = lb_config_load(path, err)))
		return -1;
	*home = (lb_home_t){lb_store_path(config, site->state_dir),
			    site->slurm_uid, config->history_jobs};
	*light = config->policy.cpu.light;
	lb_config_free(config);
	return 0;
}

static int run(lb_history_options_t *options, json_object **answer,
	       lb_error_t *err)
{
	lb_inquiry_t *inquiry = &options->inquiry;
	lb_home_t home = {.owner = geteuid()};
	lb_site_t site;

	inquiry->light = ((lb_policy_t) LB_DEFAULT_POLICY).cpu.light;
	if (options->db)
		snprintf(home.path.text, sizeof(home.path.text), "%s",
			 options->db);
	else if (lb_site_open(&site, err))
		return -1;
	else if (find_store(&site, &home, &inquiry->light, err))
		return options->files ? -1
				      : ask_daemon(&site, inquiry, answer, err);
	if (options->files)
		return lb_history_import(&home, options, answer, err);
	if (!options->db && access(home.path.text, F_OK))
		return lb_fail(err,
			       "there is no history yet in %s: start lbhoad, "
			       "or import one",
			       home.path.text);
	return ask_store(home.path.text, inquiry, answer, err);
}

int lb_history_main(int argc, char **argv)
{
	lb_history_options_t options;
	json_object *answer = NULL;
	lb_error_t err;
	int rc;

	if (argc > 1 && !strcmp(argv[1], "evaluate"))
		return lb_evaluate_main(argc - 1, argv + 1);
	if ((rc = lb_history_read_options(argc, argv, &options)))
		return rc;
	if (options.help) {
		fputs(lb_history_help, stdout);
		return LB_EXIT_OK;
	}
	if (run(&options, &answer, &err))
		return lb_cli_fail("%s", err.text);
	lb_history_print(&options, answer);
	return LB_EXIT_OK;
}
