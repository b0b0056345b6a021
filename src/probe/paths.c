/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "probe/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.h"
#include "formats/config/file.h"

/* Whoever else could write there would choose what all users run. */
static int open_own(int parent, const char *name, lb_error_t *err)
{
	struct stat status;
	int fd;

	if ((mkdirat(parent, name, 0755) && errno != EEXIST) ||
	    (fd = openat(parent, name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)) <
		    0)
		return lb_fail(err, "cannot make the folder %s: %m", name);
	if (!fstat(fd, &status) && status.st_uid == geteuid() &&
	    !(status.st_mode & (S_IWGRP | S_IWOTH)))
		return fd;
	close(fd);
	return lb_fail(err, "others than root can write in %s", name);
}

/* Makes it the working folder. */
static int enter(const char *dir, const char *node, lb_error_t *err)
{
	int outer = open_own(AT_FDCWD, dir, err), inner, rc = -1;

	if (outer < 0)
		return -1;
	if ((inner = open_own(outer, node, err)) >= 0) {
		rc = fchdir(inner) ? lb_fail(err, "%s: %m", dir) : 0;
		close(inner);
	}
	close(outer);
	return rc;
}

static int write_path(json_object *order, lb_error_t *err)
{
	const char *file = lb_field_text(order, "file");
	char line[PATH_MAX], *old;
	size_t len;
	int rc = 0;

	if (strchr(file, '/') || !strchr(file, '@'))
		return lb_fail(err, "\"%s\" is no name of an application",
			       file);
	snprintf(line, sizeof(line), "%s\n", lb_field_text(order, "path"));
	old = lb_file_read(file, sizeof(line), &len);
	if ((!old || strcmp(old, line) != 0) &&
	    lb_file_publish(file, "~", 0644, line))
		rc = lb_fail(err, "cannot write in ProbeDir: %m");
	free(old);
	return rc;
}

static void remove_others(json_object *kept)
{
	DIR *dir = opendir(".");
	const struct dirent *entry;

	if (!dir)
		return;
	while ((entry = readdir(dir)))
		if (strchr(entry->d_name, '@') &&
		    !lb_field(kept, entry->d_name))
			unlink(entry->d_name);
	closedir(dir);
}

void lb_paths_keep(json_object *answer)
{
	json_object *kept = json_object_new_object(), *order;
	lb_error_t err;
	bool inside = !enter(lb_field_text(answer, "path_dir"),
			     lb_field_text(answer, "node"), &err);

	LB_EACH (order, lb_field(answer, "orders")) {
		lb_put_flag(kept, lb_field_text(order, "file"), true);
		if (!inside || write_path(order, &err))
			lb_put_text(order, "fault", err.text);
	}
	if (inside)
		remove_others(kept);
	json_object_put(kept);
}
