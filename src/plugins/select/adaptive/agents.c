/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/compat.h"

#include "plugins/select/adaptive/agents.h"

#include "formats/config/file.h"

static bool _same_file(const struct stat *a, const struct stat *b)
{
	return a->st_ino == b->st_ino && a->st_size == b->st_size &&
	       a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
	       a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

static lb_load_file_t *_read(const char *path, lb_error_t *err)
{
	size_t len;
	char *text = lb_file_read(path, LB_MAX_LOAD_FILE_BYTES, &len);
	lb_load_file_t *file = NULL;

	if (text)
		file = lb_load_file_parse(text, len, err);
	else
		lb_fail(err, "%m");
	free(text);
	return file;
}

lb_load_file_t *lb_follow_agents(lb_follower_t *follower, const char *state_dir)
{
	char *path = xstrdup_printf("%s/" LB_LOAD_FILE, state_dir);
	lb_load_file_t *file = NULL;
	struct stat status;
	lb_error_t err;

	if (!stat(path, &status) && !_same_file(&status, &follower->seen)) {
		follower->seen = status;
		if (!(file = _read(path, &err)) && !follower->failing)
			error("lbhoa: ignoring %s: %s", path, err.text);
		follower->failing = !file;
	}
	xfree(path);
	return file;
}
