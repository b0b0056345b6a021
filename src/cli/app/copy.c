/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Backup and restore, on the controller's host and with or without lbhoad. */

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "catalogue/store.h"
#include "cli/app/actions.h"
#include "cli/cli.h"

static int find_home(const lb_site_t *site, const char *file, lb_path_t *home,
		     lb_error_t *err)
{
	snprintf(home->text, sizeof(home->text), "%s/clustername",
		 site->state_dir);
	if ((geteuid() && geteuid() != site->slurm_uid) ||
	    access(home->text, F_OK))
		return lb_fail(err,
			       "only root and SlurmUser can back up and "
			       "restore, on %s",
			       site->controller);
	snprintf(home->text, sizeof(home->text), "%s/" LB_CATALOGUE_FILE,
		 site->state_dir);
	if (lb_cli_is_same_file(home->text, file))
		return lb_fail(err, "%s is the catalogue itself", file);
	return 0;
}

static lb_store_t *open_sound(const char *path, int64_t *versions,
			      lb_error_t *err)
{
	lb_store_t *store = lb_catalogue_open(path, false, err);

	if (store && !lb_catalogue_check(store, versions, err))
		return store;
	lb_store_close(store);
	return NULL;
}

/* Closes both. Either may be NULL, with err set. */
static json_object *copy(lb_store_t *from, lb_store_t *to, int64_t versions,
			 lb_error_t *err)
{
	json_object *answer = NULL;

	if (from && to && !lb_catalogue_copy(from, to, err)) {
		answer = lb_new_answer();
		lb_put_whole(answer, "versions", versions);
	}
	lb_store_close(from);
	lb_store_close(to);
	return answer;
}

json_object *lb_app_backup(const lb_site_t *site, const char *file,
			   lb_error_t *err)
{
	int64_t versions = 0;
	lb_store_t *from;
	lb_path_t home;

	if (find_home(site, file, &home, err) ||
	    !(from = open_sound(home.text, &versions, err)))
		return NULL;
	return copy(from, lb_catalogue_open(file, true, err), versions, err);
}

/*
 * lbhoad must never find the place empty, or it would withdraw every
 * application. It has no transaction in a file that cannot be opened.
 */
static json_object *replace(lb_store_t *from, const char *home,
			    int64_t versions, lb_error_t *err)
{
	char draft[sizeof(lb_path_t) + 16], old[sizeof(draft)];
	json_object *answer;

	snprintf(draft, sizeof(draft), "%s.new", home);
	snprintf(old, sizeof(old), "%s.bad", home);
	unlink(draft);
	if (!(answer = copy(from, lb_catalogue_open(draft, true, err), versions,
			    err))) {
		unlink(draft);
		return NULL;
	}
	if ((!unlink(old) || errno == ENOENT) && !link(home, old) &&
	    !rename(draft, home)) {
		lb_cli_warn("the file that could not be read is now %s", old);
		return answer;
	}
	lb_fail(err, "cannot replace %s: %m", home);
	unlink(draft);
	json_object_put(answer);
	return NULL;
}

json_object *lb_app_restore(const lb_site_t *site, const char *file,
			    lb_error_t *err)
{
	lb_store_t *from, *to;
	int64_t versions = 0;
	lb_path_t home;

	if (find_home(site, file, &home, err) ||
	    !(from = open_sound(file, &versions, err)))
		return NULL;
	/* What root creates would be closed to lbhoad. */
	if (seteuid(site->slurm_uid)) {
		lb_fail(err, "cannot act as uid %u: %m", site->slurm_uid);
		return copy(from, NULL, versions, err);
	}
	if ((to = lb_catalogue_open(home.text, true, err)))
		return copy(from, to, versions, err);
	return replace(from, home.text, versions, err);
}
