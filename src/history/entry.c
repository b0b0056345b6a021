/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "history/entry.h"

#include <math.h>
#include <pwd.h>
#include <stdio.h>

#include "core/number.h"
#include "formats/config/hostlist.h"

#define COPY(to, from) memcpy(to, from, strnlen(from, sizeof(to) - 1))
#define PASSWD_BYTES 16384

static int _take_first(const char *name, void *arg, lb_error_t *err)
{
	lb_word_t *node = arg;

	(void) err;
	COPY(node->text, name);
	return -1;
}

lb_entry_t lb_entry_of(const lb_run_t *run)
{
	lb_entry_t entry = {.run = *run,
			    .uid = LB_NO_UID,
			    .app = lb_comment_app(run->comment),
			    .base_speed = NAN,
			    .by_work = lb_placed_by_work(run)};

	COPY(entry.user.text, run->user);
	COPY(entry.name, run->name);
	if (*run->nodes)
		lb_hostlist_each(run->nodes, _take_first, &entry.node, NULL);
	entry.run.user = entry.run.name = entry.run.nodes = NULL;
	entry.run.comment = entry.run.admin_comment = NULL;
	return entry;
}

uid_t lb_uid_of(const char *user)
{
	struct passwd entry, *found = NULL;
	char buffer[PASSWD_BYTES];
	uid_t uid = LB_NO_UID;

	if (!getpwnam_r(user, &entry, buffer, sizeof(buffer), &found) && found)
		return found->pw_uid;
	lb_read_uint32(user, strlen(user), &uid);
	return uid;
}

lb_word_t lb_user_of(uid_t uid)
{
	struct passwd entry, *found = NULL;
	char buffer[PASSWD_BYTES];
	lb_word_t user = {""};

	if (!getpwuid_r(uid, &entry, buffer, sizeof(buffer), &found) && found)
		COPY(user.text, found->pw_name);
	return user;
}
