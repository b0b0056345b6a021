/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "history/shelf.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/learn/median.h"
#include "core/number.h"
#include "formats/config/file.h"
#include "history/outside.h"

#define HOUR_SEC 3600
#define LIFE_HOURS 24

lb_shelf_t lb_shelf_in(const char *state_dir)
{
	lb_shelf_t shelf;

	snprintf(shelf.dir, sizeof(shelf.dir), "%s/" LB_LEARNED_DIR, state_dir);
	return shelf;
}

double lb_shelf_until_sec(double now_sec)
{
	return (floor(now_sec / HOUR_SEC) + LIFE_HOURS) * HOUR_SEC;
}

static bool _holds(const char *path, const char *text)
{
	size_t len;
	char *old = lb_file_read(path, LB_MAX_LEARNED_BYTES, &len);
	bool same = old && len == strlen(text) && !strcmp(old, text);

	free(old);
	return same;
}

/* What a crash loses is learned again at the start, so nothing is synced. */
static int _write(const lb_shelf_t *shelf, const char *path, const char *text)
{
	char host[HOST_NAME_MAX + 1] = "";
	char suffix[sizeof(host) + sizeof("..new")];

	if (mkdir(shelf->dir, 0700) && errno != EEXIST)
		return -1;
	/* A backup controller's lbhoad writes to the same folder. */
	gethostname(host, sizeof(host));
	snprintf(suffix, sizeof(suffix), ".%s.new", host);
	return lb_file_publish(path, suffix, 0600, text);
}

int lb_shelf_put(const lb_shelf_t *shelf, const char *file,
		 const lb_learned_t *learned, lb_error_t *err)
{
	char path[sizeof(shelf->dir) + NAME_MAX], *text;
	int rc = 0;

	snprintf(path, sizeof(path), "%s/%s", shelf->dir, file);
	if (!learned)
		return unlink(path) && errno != ENOENT
			       ? lb_fail(err, "cannot remove %s: %m", path)
			       : 0;
	if (!(text = lb_learned_format(learned)))
		return lb_fail(err, "out of memory");
	if (!_holds(path, text) && _write(shelf, path, text))
		rc = lb_fail(err, "cannot write %s: %m", path);
	free(text);
	return rc;
}

static int _compare_uids(const void *left, const void *right)
{
	return LB_COMPARE(*(const uid_t *) left, *(const uid_t *) right);
}

void lb_shelf_keep_users(const lb_shelf_t *shelf, uid_t *uids, size_t count)
{
	const size_t lead = strcspn(LB_USER_FILE, "%");
	DIR *dir = opendir(shelf->dir);
	const struct dirent *entry;

	if (!dir)
		return;
	qsort(uids, count, sizeof(*uids), _compare_uids);
	while ((entry = readdir(dir))) {
		const char *name = entry->d_name;
		uid_t uid;

		/* A draft that a crash has left has a suffix. */
		if (!strncmp(name, LB_USER_FILE, lead) &&
		    lb_read_uint32(name + lead, strcspn(name + lead, "."),
				   &uid) &&
		    !bsearch(&uid, uids, count, sizeof(uid), _compare_uids))
			unlinkat(dirfd(dir), name, 0);
	}
	closedir(dir);
}

int lb_shelf_put_weeks(const lb_shelf_t *shelf, const lb_named_diary_t *diaries,
		       size_t count, double light, double now_sec,
		       lb_error_t *err)
{
	lb_learned_t learned = {.until_sec = lb_shelf_until_sec(now_sec)};
	int64_t hour = lb_local_hour(now_sec);
	int rc = 0;

	for (size_t d = 0; d < count && !rc; d++) {
		lb_learned_week_t *kept;
		lb_week_t week;

		if (!lb_week_learn(&week, &diaries[d].diary, hour, light))
			continue;
		if (!(kept = lb_vector_grow(&learned.weeks, 1, sizeof(*kept),
					    err))) {
			rc = -1;
			break;
		}
		kept->node = lb_key(diaries[d].node.text);
		memcpy(kept->percents, week.percents, sizeof(week.percents));
	}
	if (!rc)
		rc = lb_shelf_put(shelf, LB_WEEKS_FILE,
				  learned.weeks.count ? &learned : NULL, err);
	lb_learned_clear(&learned);
	return rc;
}
