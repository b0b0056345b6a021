/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Publishing, deploying and retiring. */

#include <stdlib.h>
#include <string.h>

#include "catalogue/description.h"
#include "catalogue/desk.h"
#include "catalogue/template.h"
#include "formats/config/hostlist.h"
#include "history/sql.h"

/* With these, a node's orders always fit in one munge credential. */
#define MOST_LIVE_VERSIONS 500
#define PATH_BYTES 256
#define PROBE_BYTES 512
#define MOST_NAMED_NODES 100000

typedef struct {
	const lb_desk_t *desk;
	lb_app_key_t key;
	int64_t app;
	uid_t publisher, deployer;
	int64_t deployment; /* the new one */
	int64_t named_count, node_count;
} edit_t;

static void _put_key(json_object *answer, const char *name, const char *version)
{
	char text[sizeof(lb_app_key_t)];

	snprintf(text, sizeof(text), "%s/%s", name, version);
	lb_put_text(answer, "app", text);
}

static int _check_name(const lb_desk_t *desk, const char *name, lb_error_t *err)
{
	sqlite3_stmt *row = lb_sql_query(
		desk->store,
		"SELECT uid, publisher FROM apps WHERE name = ? AND NOT retired"
		" ORDER BY uid = ? DESC, id LIMIT 1",
		WITH(TEXT(name), WHOLE(desk->uid)));

	if (lb_sql_next(desk->store, row) &&
	    sqlite3_column_int64(row, 0) != desk->uid &&
	    !lb_desk_is_admin(desk, desk->uid))
		return lb_fail(err, "the name %s belongs to %s", name,
			       lb_sql_text(row, 1));
	return 0;
}

static int _publish(const lb_desk_t *desk, json_object *app,
		    json_object *answer, lb_error_t *err)
{
	const char *name = lb_field_text(app, "name");
	const char *version = lb_field_text(app, "version");
	lb_word_t publisher = lb_who(desk->uid);
	lb_store_t *store = desk->store;
	const lb_sql_value_t *values = WITH(
		TEXT(name), TEXT(version), TEXT(lb_json_line(app)),
		WHOLE(desk->uid), TEXT(publisher.text), WHOLE(desk->now_sec));

	if (_check_name(desk, name, err))
		return -1;
	if (lb_sql_whole(store,
			 "SELECT description != ?3 FROM apps"
			 " WHERE name = ?1 AND version = ?2",
			 values))
		return lb_fail(err,
			       "%s/%s has been published otherwise, and a "
			       "version never changes: give a new \"version\"",
			       name, version);
	_put_key(answer, name, version);
	lb_put_flag(answer, "changed",
		    lb_sql_do(store,
			      "INSERT INTO apps (name, version, description,"
			      " uid, publisher, published_sec)"
			      " VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
			      " ON CONFLICT (name, version) DO UPDATE SET"
			      " retired = 0, uid = ?4, publisher = ?5"
			      " WHERE retired",
			      values));
	if (lb_sql_whole(store, "SELECT count(*) FROM apps WHERE NOT retired",
			 NULL) > MOST_LIVE_VERSIONS)
		return lb_fail(err,
			       "the catalogue is at its limit of %d versions: "
			       "retire one",
			       MOST_LIVE_VERSIONS);
	lb_catalogue_touch(store);
	return 0;
}

int lb_verb_publish(const lb_desk_t *desk, json_object *request,
		    json_object *answer, lb_error_t *err)
{
	json_object *app;
	int rc;

	if (lb_role_check(desk, desk->uid, LB_PUBLISHER, err) ||
	    !(app = lb_description_read(lb_field(request, "app"), err)))
		return -1;
	rc = _publish(desk, app, answer, err);
	json_object_put(app);
	return rc;
}

/* A name alone will do while it has one version. */
static int _find_app(edit_t *edit, json_object *request, json_object *answer,
		     lb_error_t *err)
{
	const char *text = lb_field_text(request, "key");
	lb_store_t *store = edit->desk->store;
	lb_app_key_t *key = &edit->key;
	sqlite3_stmt *row;

	if (lb_app_key_read(text, key, err))
		return -1;
	row = lb_sql_query(
		store,
		"SELECT count(*), id, uid, group_concat(version, ', ')"
		" FROM apps WHERE name = ? AND ? IN ('', version)"
		" AND NOT retired",
		WITH(TEXT(key->name), TEXT(key->version)));
	if (!lb_sql_next(store, row) || !sqlite3_column_int(row, 0))
		return lb_fail(err, "%s is not published", text);
	if (sqlite3_column_int(row, 0) > 1)
		return lb_fail(err, "give %s/VERSION, with one of %s",
			       key->name, lb_sql_text(row, 3));
	edit->app = sqlite3_column_int64(row, 1);
	edit->publisher = (uid_t) sqlite3_column_int64(row, 2);
	snprintf(key->version, sizeof(key->version), "%s", lb_sql_text(row, 3));
	_put_key(answer, key->name, key->version);
	return 0;
}

static bool _is_all(json_object *request)
{
	return !strcasecmp(lb_field_text(request, "nodes"), "ALL");
}

/* The deployment that is on the node and not retired there, or NULL. */
static sqlite3_stmt *_place(edit_t *edit, const char *node)
{
	sqlite3_stmt *row = lb_sql_query(
		edit->desk->store,
		"SELECT uid, deployer, deployment FROM places"
		" JOIN deployments ON id = deployment"
		" WHERE node = ? AND places.app = ? AND state != 'retired'",
		WITH(TEXT(node), WHOLE(edit->app)));

	return lb_sql_next(edit->desk->store, row) ? row : NULL;
}

static int _check_own(edit_t *edit, const char *node, sqlite3_stmt *place,
		      lb_error_t *err)
{
	if (++edit->named_count > MOST_NAMED_NODES)
		return lb_fail(err, "more than the limit of %d nodes are named",
			       MOST_NAMED_NODES);
	if (place && sqlite3_column_int64(place, 0) != edit->deployer &&
	    !lb_desk_is_admin(edit->desk, edit->desk->uid))
		return lb_fail(err, "on %s, %s/%s is deployed by %s", node,
			       edit->key.name, edit->key.version,
			       lb_sql_text(place, 1));
	return 0;
}

static int _deploy_on(const char *node, void *arg, lb_error_t *err)
{
	edit_t *edit = arg;
	sqlite3_stmt *place = _place(edit, node);
	lb_store_t *store = edit->desk->store;

	if (_check_own(edit, node, place, err))
		return -1;
	edit->node_count +=
		!place || sqlite3_column_int64(place, 2) != edit->deployment;
	sqlite3_reset(place);
	if (!lb_sql_do(store,
		       "INSERT OR REPLACE INTO places (node, app, deployment)"
		       " SELECT name, ?, ? FROM nodes WHERE name = ?",
		       WITH(WHOLE(edit->app), WHOLE(edit->deployment),
			    TEXT(node))))
		return lb_fail(err, "the cluster has no node \"%.64s\"", node);
	return 0;
}

static int _deploy_everywhere(edit_t *edit, lb_error_t *err)
{
	lb_store_t *store = edit->desk->store;
	sqlite3_stmt *row;

	lb_sql_do(store,
		  "UPDATE deployments SET everywhere = (id = ?) WHERE app = ?",
		  WITH(WHOLE(edit->deployment), WHOLE(edit->app)));
	row = lb_sql_query(store, "SELECT name FROM nodes", NULL);
	while (lb_sql_next(store, row))
		if (_deploy_on(lb_sql_text(row, 0), edit, err))
			return -1;
	return 0;
}

static int _find_deployer(edit_t *edit, const char *as, lb_error_t *err)
{
	const lb_desk_t *desk = edit->desk;

	edit->deployer = *as ? lb_uid_of(as) : desk->uid;
	if (edit->deployer != desk->uid && !lb_desk_is_admin(desk, desk->uid))
		return lb_fail(err,
			       "only root and SlurmUser deploy as another");
	if (edit->deployer == LB_NO_UID)
		return lb_fail(err, "lbhoad's host has no user \"%.64s\"", as);
	if (lb_desk_is_admin(desk, edit->deployer))
		return lb_fail(err, "a probe runs as its deployer, who cannot "
				    "be root or SlurmUser: give --as USER");
	return lb_role_check(desk, edit->deployer, LB_DEPLOYER, err);
}

static int _check_deployment(json_object *request, lb_error_t *err)
{
	lb_error_t cause;
	char *line;

	if (lb_typed_text(request, "path", PATH_BYTES, err) ||
	    lb_typed_text(request, "probe", PROBE_BYTES, err))
		return -1;
	if (*lb_field_text(request, "path") != '/')
		return lb_fail(err, "the path must start with /");
	if (!(line = lb_template_expand(lb_field_text(request, "probe"), NULL,
					NULL, &cause)))
		return lb_fail(err, "the probe: %s", cause.text);
	free(line);
	return 0;
}

static void _finish(lb_store_t *store)
{
	lb_sql_do(store,
		  "DELETE FROM deployments WHERE NOT everywhere AND NOT EXISTS"
		  " (SELECT 1 FROM places WHERE deployment = id)",
		  NULL);
	lb_catalogue_touch(store);
}

int lb_verb_deploy(const lb_desk_t *desk, json_object *request,
		   json_object *answer, lb_error_t *err)
{
	edit_t edit = {.desk = desk};
	lb_word_t deployer;

	if (_find_deployer(&edit, lb_field_text(request, "as"), err) ||
	    _find_app(&edit, request, answer, err) ||
	    _check_deployment(request, err))
		return -1;
	deployer = lb_who(edit.deployer);
	lb_sql_do(desk->store,
		  "INSERT INTO deployments VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)",
		  WITH(WHOLE(edit.app), WHOLE(edit.deployer),
		       TEXT(deployer.text),
		       TEXT(lb_field_text(request, "path")),
		       TEXT(lb_field_text(request, "probe")),
		       WHOLE(lb_field_flag(request, "own_build"))));
	edit.deployment = sqlite3_last_insert_rowid(desk->store->db);
	if (_is_all(request) ? _deploy_everywhere(&edit, err)
			     : lb_hostlist_each(lb_field_text(request, "nodes"),
						_deploy_on, &edit, err))
		return -1;
	if (!edit.node_count)
		return lb_fail(err, "no node is named");
	lb_put_whole(answer, "nodes", edit.node_count);
	_finish(desk->store);
	return 0;
}

static int _retire_on(const char *node, void *arg, lb_error_t *err)
{
	edit_t *edit = arg;
	sqlite3_stmt *place = _place(edit, node);

	if (_check_own(edit, node, place, err))
		return -1;
	sqlite3_reset(place);
	edit->node_count += place != NULL;
	if (!lb_sql_do(edit->desk->store,
		       "UPDATE places SET state = 'retired', cause = NULL"
		       " WHERE node = ? AND app = ?",
		       WITH(TEXT(node), WHOLE(edit->app))))
		return lb_fail(err, "%s/%s is not deployed on \"%.64s\"",
			       edit->key.name, edit->key.version, node);
	return 0;
}

/* Of one deployer, or of all. Returns whether there were any. */
static bool _remove_deployments(edit_t *edit, bool of_all)
{
	const lb_sql_value_t *values =
		WITH(WHOLE(edit->app), WHOLE(of_all), WHOLE(edit->deployer));

	edit->node_count = (int64_t) lb_sql_do(
		edit->desk->store,
		"DELETE FROM places WHERE deployment IN (SELECT id FROM"
		" deployments WHERE app = ? AND (? OR uid = ?))",
		values);
	return lb_sql_do(
		edit->desk->store,
		"DELETE FROM deployments WHERE app = ? AND (? OR uid = ?)",
		values);
}

static int _retire_version(edit_t *edit, lb_error_t *err)
{
	const lb_desk_t *desk = edit->desk;

	if (edit->publisher != desk->uid && !lb_desk_is_admin(desk, desk->uid))
		return lb_fail(err, "%s/%s was published by %s", edit->key.name,
			       edit->key.version, lb_who(edit->publisher).text);
	_remove_deployments(edit, true);
	lb_sql_do(desk->store, "UPDATE apps SET retired = 1 WHERE id = ?",
		  WITH(WHOLE(edit->app)));
	return 0;
}

static int _retire_deployments(edit_t *edit, json_object *request,
			       lb_error_t *err)
{
	const lb_desk_t *desk = edit->desk;

	if (!_is_all(request))
		return lb_hostlist_each(lb_field_text(request, "nodes"),
					_retire_on, edit, err);
	if (!_remove_deployments(edit, lb_desk_is_admin(desk, desk->uid)))
		return lb_fail(err, "%s has no deployment of %s/%s",
			       lb_who(desk->uid).text, edit->key.name,
			       edit->key.version);
	return 0;
}

int lb_verb_retire(const lb_desk_t *desk, json_object *request,
		   json_object *answer, lb_error_t *err)
{
	edit_t edit = {.desk = desk, .deployer = desk->uid};
	bool version = !lb_field(request, "nodes");

	if (lb_role_check(desk, desk->uid, version ? LB_PUBLISHER : LB_DEPLOYER,
			  err) ||
	    _find_app(&edit, request, answer, err) ||
	    (version ? _retire_version(&edit, err)
		     : _retire_deployments(&edit, request, err)))
		return -1;
	lb_put_whole(answer, "nodes", edit.node_count);
	_finish(desk->store);
	return 0;
}
