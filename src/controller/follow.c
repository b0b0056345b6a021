/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "controller/compat.h"

#include "controller/follow.h"

#include "formats/config/file.h"
#include "system/clock.h"

static bool _has_changed(lb_follower_t *follower, const char *path)
{
	struct stat old = follower->seen, *now = &follower->seen;

	if (stat(path, now))
		*now = (struct stat){0};
	return old.st_ino != now->st_ino || old.st_size != now->st_size ||
	       old.st_mtim.tv_sec != now->st_mtim.tv_sec ||
	       old.st_mtim.tv_nsec != now->st_mtim.tv_nsec;
}

static char *_read(const char *path, size_t max_bytes, size_t *len,
		   lb_error_t *err)
{
	char *text = lb_file_read(path, max_bytes, len);

	if (!text)
		lb_fail(err, "%m");
	return text;
}

static void _note_outcome(lb_follower_t *follower, const char *path, bool good,
			  const lb_error_t *err)
{
	if (!good && !follower->failing)
		error("lbhoa: ignoring %s: %s", path, err->text);
	follower->failing = !good;
}

lb_load_file_t *lb_follow_agents(lb_follower_t *follower, const char *state_dir)
{
	char *path = xstrdup_printf("%s/" LB_LOAD_FILE, state_dir);
	lb_load_file_t *file = NULL;

	if (_has_changed(follower, path) && follower->seen.st_mode) {
		lb_error_t err;
		size_t len;
		char *text = _read(path, LB_MAX_LOAD_FILE_BYTES, &len, &err);

		if (text)
			file = lb_load_file_parse(text, len, &err);
		_note_outcome(follower, path, file, &err);
		free(text);
	}
	xfree(path);
	return file;
}

bool lb_follow_apps(lb_follower_t *follower, const char *state_dir,
		    lb_app_file_t **fresh)
{
	char *path = xstrdup_printf("%s/" LB_APP_FILE, state_dir);
	bool changed = _has_changed(follower, path);

	*fresh = NULL;
	if (changed && follower->seen.st_mode) {
		lb_error_t err;
		size_t len;
		char *text = _read(path, LB_MAX_APP_FILE_BYTES, &len, &err);

		if (text)
			*fresh = lb_app_file_parse(text, len, &err);
		changed = *fresh;
		_note_outcome(follower, path, changed, &err);
		free(text);
	}
	xfree(path);
	return changed;
}

static bool _has_expired(double until_sec)
{
	return until_sec > 0 && lb_wall_sec() > until_sec;
}

static void _read_learned(lb_follower_t *follower, const char *path,
			  lb_learned_t *fresh)
{
	lb_error_t err;
	size_t len;
	char *text = _read(path, LB_MAX_LEARNED_BYTES, &len, &err);

	_note_outcome(follower, path,
		      text && !lb_learned_parse(fresh, text, len, &err), &err);
	free(text);
	if (_has_expired(fresh->until_sec))
		lb_learned_clear(fresh);
	follower->until_sec = fresh->until_sec;
}

bool lb_follow_learned(lb_follower_t *follower, const char *state_dir,
		       const char *name, lb_learned_t *fresh)
{
	char *path =
		xstrdup_printf("%s/" LB_LEARNED_DIR "/%s", state_dir, name);
	bool replaced = _has_changed(follower, path);
	bool differs = replaced || _has_expired(follower->until_sec);

	if (differs)
		follower->until_sec = 0;
	if (differs && fresh)
		*fresh = (lb_learned_t){0};
	if (replaced && fresh && follower->seen.st_mode)
		_read_learned(follower, path, fresh);
	xfree(path);
	return differs;
}
