/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Who may publish and deploy. Groups are those of this host's name service. */

#include <grp.h>
#include <pwd.h>
#include <stdio.h>

#include "catalogue/desk.h"
#include "core/number.h"
#include "history/sql.h"

/* An entry of a group has all its members in it. */
#define ENTRY_BYTES ((size_t) 4 << 20)
#define MOST_GROUPS 65536
#define THAT_GRANT                                                             \
	"grants WHERE role = ? AND (name = ? OR is_group = ? AND id = ?)"

lb_word_t lb_who(uid_t uid)
{
	lb_word_t name = lb_user_of(uid);

	if (!*name.text)
		snprintf(name.text, sizeof(name.text), "%u", uid);
	return name;
}

static bool _is_granted(lb_store_t *store, const char *role, bool is_group,
			uint32_t id)
{
	return lb_sql_whole(store,
			    "SELECT 1 FROM grants"
			    " WHERE role = ? AND is_group = ? AND id = ?",
			    WITH(TEXT(role), WHOLE(is_group), WHOLE(id)));
}

static bool _has_by_group(lb_store_t *store, uid_t uid, const char *role)
{
	gid_t *groups = calloc(MOST_GROUPS, sizeof(*groups));
	struct passwd entry, *user = NULL;
	int count = MOST_GROUPS;
	char buffer[16384];
	bool has = false;

	if (groups && !getpwuid_r(uid, &entry, buffer, sizeof(buffer), &user) &&
	    user &&
	    getgrouplist(user->pw_name, user->pw_gid, groups, &count) >= 0)
		for (int g = 0; g < count && !has; g++)
			has = _is_granted(store, role, true, groups[g]);
	free(groups);
	return has;
}

int lb_role_check(const lb_desk_t *desk, uid_t uid, const char *role,
		  lb_error_t *err)
{
	if (lb_desk_is_admin(desk, uid) ||
	    _is_granted(desk->store, role, false, uid) ||
	    _has_by_group(desk->store, uid, role))
		return 0;
	return lb_fail(err,
		       "%s is not a %s: root or SlurmUser can grant that role",
		       lb_who(uid).text, role);
}

static bool _find_group(const char *name, uint32_t *gid)
{
	char *buffer = malloc(ENTRY_BYTES);
	struct group entry, *group = NULL;

	if (buffer && !getgrnam_r(name, &entry, buffer, ENTRY_BYTES, &group) &&
	    group)
		*gid = group->gr_gid;
	free(buffer);
	return group || lb_read_uint32(name, strlen(name), gid);
}

static bool _find_id(const char *name, uint32_t *id)
{
	if (*name == '@')
		return _find_group(name + 1, id);
	return (*id = lb_uid_of(name)) != LB_NO_UID;
}

static int _check_change(const lb_desk_t *desk, json_object *request,
			 lb_error_t *err)
{
	const char *role = lb_field_text(request, "role");

	if (!lb_desk_is_admin(desk, desk->uid))
		return lb_fail(
			err, "only root and SlurmUser grant and revoke roles");
	if (strcmp(role, LB_PUBLISHER) != 0 && strcmp(role, LB_DEPLOYER) != 0)
		return lb_fail(err,
			       "the roles are " LB_PUBLISHER " and " LB_DEPLOYER
			       ", not \"%.32s\"",
			       role);
	return 0;
}

static void _list_holders(lb_store_t *store, const char *role,
			  json_object *answer)
{
	json_object *names =
		lb_put_value(answer, role, json_object_new_array());
	sqlite3_stmt *row = lb_sql_query(store,
					 "SELECT name FROM grants WHERE role = "
					 "? ORDER BY is_group, name",
					 WITH(TEXT(role)));

	while (lb_sql_next(store, row))
		lb_append(names, json_object_new_string(lb_sql_text(row, 0)));
}

int lb_verb_roles(const lb_desk_t *desk, json_object *request,
		  json_object *answer, lb_error_t *err)
{
	(void) request, (void) err;
	_list_holders(desk->store, LB_PUBLISHER, answer);
	_list_holders(desk->store, LB_DEPLOYER, answer);
	return 0;
}

int lb_verb_grant(const lb_desk_t *desk, json_object *request,
		  json_object *answer, lb_error_t *err)
{
	json_object *each;

	if (_check_change(desk, request, err))
		return -1;
	LB_EACH (each, lb_field(request, "to")) {
		const char *name = json_object_get_string(each);
		uint32_t id = 0;

		if (!_find_id(name, &id))
			return lb_fail(err, "lbhoad's host has no %s \"%.64s\"",
				       *name == '@' ? "group" : "user",
				       name + (*name == '@'));
		lb_sql_do(desk->store,
			  "INSERT OR REPLACE INTO grants VALUES (?, ?, ?, ?)",
			  WITH(TEXT(lb_field_text(request, "role")),
			       WHOLE(*name == '@'), WHOLE(id), TEXT(name)));
	}
	return lb_verb_roles(desk, request, answer, err);
}

/*
 * Otherwise their probes would go on running. Only a group's loss makes it look
 * at others than that user: a name service that is down hides their groups.
 * Returns on how many nodes.
 */
static uint64_t _retire_former_deployers(const lb_desk_t *desk, bool is_group,
					 int64_t id)
{
	lb_store_t *store = desk->store;
	uint64_t count = 0;
	int64_t uid = 0;

	while ((uid = lb_sql_whole(
			store, "SELECT min(uid) FROM deployments WHERE uid > ?",
			WITH(WHOLE(uid))))) {
		if ((!is_group && uid != id) ||
		    !lb_role_check(desk, (uid_t) uid, LB_DEPLOYER, NULL))
			continue;
		lb_sql_do(store,
			  "UPDATE deployments SET everywhere = 0 WHERE uid = ?",
			  WITH(WHOLE(uid)));
		count +=
			lb_sql_do(store,
				  "UPDATE places SET state = 'retired',"
				  " cause = 'its deployer has lost the role'"
				  " WHERE state != 'retired' AND deployment IN"
				  " (SELECT id FROM deployments WHERE uid = ?)",
				  WITH(WHOLE(uid)));
	}
	lb_catalogue_touch(store);
	return count;
}

int lb_verb_revoke(const lb_desk_t *desk, json_object *request,
		   json_object *answer, lb_error_t *err)
{
	const char *role = lb_field_text(request, "role");
	uint64_t retired = 0;
	json_object *each;

	if (_check_change(desk, request, err))
		return -1;
	LB_EACH (each, lb_field(request, "to")) {
		const char *name = json_object_get_string(each);
		uint32_t id = 0;
		bool found = _find_id(name, &id);
		/* By name too, for an account that is gone. */
		const lb_sql_value_t *grant =
			WITH(TEXT(role), TEXT(name), WHOLE(*name == '@'),
			     WHOLE(found ? (int64_t) id : -1));
		int64_t granted_id = lb_sql_whole(
			desk->store, "SELECT id FROM " THAT_GRANT, grant);

		if (!lb_sql_do(desk->store, "DELETE FROM " THAT_GRANT, grant))
			return lb_fail(err,
				       "the role of %s was not granted to "
				       "\"%.64s\"",
				       role, name);
		if (!strcmp(role, LB_DEPLOYER))
			retired += _retire_former_deployers(desk, *name == '@',
							    granted_id);
	}
	lb_put_whole(answer, "retired", (int64_t) retired);
	return lb_verb_roles(desk, request, answer, err);
}
