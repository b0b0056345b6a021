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

static json_object *answer_with(int64_t versions)
{
	json_object *answer = lb_new_answer();

	lb_put_whole(answer, "versions", versions);
	return answer;
}

json_object *lb_app_backup(const lb_site_t *site, const char *file,
			   lb_error_t *err)
{
	int64_t versions = 0;
	lb_store_t *from, *to;
	lb_path_t home;
	bool done;

	if (find_home(site, file, &home, err) ||
	    !(from = open_sound(home.text, &versions, err)))
		return NULL;
	done = (to = lb_catalogue_open(file, true, err)) &&
	       !lb_catalogue_copy(from, to, err);
	lb_store_close(to);
	lb_store_close(from);
	return done ? answer_with(versions) : NULL;
}

/* lbhoad has no transaction in a file that it cannot open. */
static int replace(const char *draft, const char *home, lb_error_t *err)
{
	char old[sizeof(lb_path_t) + 16];

	snprintf(old, sizeof(old), "%s.bad", home);
	if (!access(home, F_OK)) {
		if ((unlink(old) && errno != ENOENT) || link(home, old))
			return lb_fail(err, "cannot keep %s: %m", old);
		lb_cli_warn("the file that could not be read is now %s", old);
	}
	if (rename(draft, home))
		return lb_fail(err, "cannot replace %s: %m", home);
	return 0;
}

/* Through a draft, so that lbhoad sees none of the backup's old health. */
static int restore(lb_store_t *from, const char *home, lb_error_t *err)
{
	char path[sizeof(lb_path_t) + 16];
	lb_store_t *draft, *to = NULL;
	int rc = -1;

	snprintf(path, sizeof(path), "%s.new", home);
	unlink(path);
	if ((draft = lb_catalogue_open(path, true, err)) &&
	    !lb_catalogue_copy(from, draft, err) &&
	    !lb_catalogue_forget_health(draft, err))
		rc = (to = lb_catalogue_open(home, false, err))
			     ? lb_catalogue_copy(draft, to, err)
			     : replace(path, home, err);
	lb_store_close(to);
	lb_store_close(draft);
	unlink(path);
	return rc;
}

json_object *lb_app_restore(const lb_site_t *site, const char *file,
			    lb_error_t *err)
{
	int64_t versions = 0;
	lb_store_t *from;
	lb_path_t home;
	int rc;

	if (find_home(site, file, &home, err) ||
	    !(from = open_sound(file, &versions, err)))
		return NULL;
	/* What root creates would be closed to lbhoad. */
	rc = seteuid(site->slurm_uid)
		     ? lb_fail(err, "cannot act as uid %u: %m", site->slurm_uid)
		     : restore(from, home.text, err);
	lb_store_close(from);
	return rc ? NULL : answer_with(versions);
}
