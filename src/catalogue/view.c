/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "catalogue/view.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "catalogue/description.h"
#include "catalogue/ranges.h"
#include "core/hints/words.h"
#include "formats/app_file.h"
#include "history/sql.h"

typedef struct {
	char key[sizeof(lb_app_key_t)];
	lb_job_type_t type;
	uint8_t *healthy;
} entry_t;

typedef struct {
	lb_store_t *store;
	lb_vector_t nodes;   /* of lb_word_t, in strcmp() order */
	lb_vector_t entries; /* of entry_t */
	size_t name_entry; /* that of the version in hand, which is the last */
} viewer_t;

static int _compare_texts(const void *left, const void *right)
{
	return strcmp(left, right);
}

static void _add_entry(viewer_t *it, json_object *app, bool with_version)
{
	entry_t *entry = lb_sql_grow(it->store, &it->entries, sizeof(*entry));

	if (!entry)
		return;
	snprintf(entry->key, sizeof(entry->key), with_version ? "%s/%s" : "%s",
		 lb_field_text(app, "name"), lb_field_text(app, "version"));
	entry->type = lb_word_type(span_of(lb_field_text(app, "type")));
	if (!(entry->healthy = calloc(it->nodes.count / 8 + 1, 1)))
		it->store->failed = lb_fail(&it->store->fault, "out of memory");
}

static void _mark_healthy(viewer_t *it, const char *node)
{
	entry_t *entries = it->entries.items;
	const lb_word_t *nodes = it->nodes.items;
	const lb_word_t *found = nodes ? bsearch(node, nodes, it->nodes.count,
						 sizeof(*nodes), _compare_texts)
				       : NULL;
	size_t n = found ? (size_t) (found - nodes) : 0;

	if (!found || !entries)
		return;
	entries[it->name_entry].healthy[n / 8] |= 1 << n % 8;
	entries[it->entries.count - 1].healthy[n / 8] |= 1 << n % 8;
}

static void _add_to(json_object *object, const char *key, size_t more)
{
	json_object_int_inc(lb_field(object, key), (int64_t) more);
}

/* names is of lb_word_t, and is emptied. */
static void _end_group(viewer_t *it, json_object *app, json_object *group,
		       lb_vector_t *names)
{
	const char *state = lb_field_text(group, "state");
	char *list;

	if (!group)
		return;
	if (!(list = lb_ranges(names->items, names->count)))
		it->store->failed = lb_fail(&it->store->fault, "out of memory");
	lb_put_whole(group, "count", (int64_t) names->count);
	lb_put_text(group, "nodes", list);
	if (!strcmp(state, "healthy"))
		_add_to(app, "healthy", names->count);
	if (strcmp(state, "retired") != 0)
		_add_to(app, "deployed", names->count);
	names->count = 0;
	free(list);
}

static void _add_health(viewer_t *it, json_object *app, json_object *health,
			int64_t deployment)
{
	sqlite3_stmt *row = lb_sql_query(
		it->store,
		"SELECT node, CASE WHEN state = 'retired' THEN state"
		" WHEN name IS NULL THEN 'absent' WHEN silent THEN 'silent'"
		" ELSE state END AS shown, ifnull(cause, '') AS why FROM places"
		" LEFT JOIN nodes ON name = node WHERE deployment = ?"
		" ORDER BY shown != 'healthy', shown, why",
		WITH(WHOLE(deployment)));
	json_object *group = NULL;
	lb_vector_t names = {0};
	lb_word_t *name;

	while (lb_sql_next(it->store, row)) {
		const char *state = lb_sql_text(row, 1);
		const char *cause = lb_sql_text(row, 2);

		if (strcmp(state, lb_field_text(group, "state")) != 0 ||
		    strcmp(cause, lb_field_text(group, "cause")) != 0) {
			_end_group(it, app, group, &names);
			group = lb_append(health, json_object_new_object());
			lb_put_text(group, "state", state);
			lb_put_text(group, "cause", cause);
		}
		if (!(name = lb_sql_grow(it->store, &names, sizeof(*name))))
			break;
		*name = lb_sql_word(row, 0);
		if (!strcmp(state, "healthy"))
			_mark_healthy(it, name->text);
	}
	_end_group(it, app, group, &names);
	free(names.items);
}

static void _add_deployments(viewer_t *it, json_object *app, json_object *list,
			     int64_t id)
{
	sqlite3_stmt *row =
		lb_sql_query(it->store,
			     "SELECT id, deployer, uid, path, probe, own_build"
			     " FROM deployments WHERE app = ? ORDER BY id",
			     WITH(WHOLE(id)));

	while (lb_sql_next(it->store, row)) {
		json_object *one = lb_append(list, json_object_new_object());

		lb_put_text(one, "deployer", lb_sql_text(row, 1));
		lb_put_whole(one, "deployer_uid", sqlite3_column_int64(row, 2));
		lb_put_text(one, "path", lb_sql_text(row, 3));
		lb_put_text(one, "probe", lb_sql_text(row, 4));
		lb_put_flag(one, "own_build", sqlite3_column_int(row, 5));
		_add_health(
			it, app,
			lb_put_value(one, "health", json_object_new_array()),
			sqlite3_column_int64(row, 0));
	}
}

static void _add_app(viewer_t *it, sqlite3_stmt *row, const char *path_dir,
		     json_object *apps)
{
	json_object *app = json_tokener_parse(lb_sql_text(row, 1)), *list;
	const entry_t *entries = it->entries.items;

	if (!lb_field(app, "name")) {
		it->store->failed =
			lb_fail(&it->store->fault, "a description is damaged");
		json_object_put(app);
		return;
	}
	lb_append(apps, app);
	lb_put_text(app, "publisher", lb_sql_text(row, 2));
	lb_put_whole(app, "published", sqlite3_column_int64(row, 3));
	lb_put_flag(app, "retired", sqlite3_column_int(row, 4));
	lb_put_whole(app, "deployed", 0);
	lb_put_whole(app, "healthy", 0);
	lb_put_text(app, "path_dir", path_dir);
	list = lb_put_value(app, "deployments", json_object_new_array());
	if (lb_field_flag(app, "retired"))
		return;
	if (!entries || strcmp(entries[it->name_entry].key,
			       lb_field_text(app, "name")) != 0) {
		it->name_entry = it->entries.count;
		_add_entry(it, app, false);
	}
	_add_entry(it, app, true);
	_add_deployments(it, app, list, sqlite3_column_int64(row, 0));
}

static char *_format(viewer_t *it)
{
	const lb_word_t *nodes = it->nodes.items;
	entry_t *entries = it->entries.items;
	lb_app_file_t file = {
		.nodes = calloc(it->nodes.count + 1, sizeof(*file.nodes)),
		.apps = calloc(it->entries.count + 1, sizeof(*file.apps))};
	char *text = NULL;

	if (file.nodes && file.apps && entries) {
		qsort(entries, it->entries.count, sizeof(*entries),
		      _compare_texts);
		for (size_t n = 0; n < it->nodes.count; n++)
			file.nodes[file.node_count++] = nodes[n].text;
		for (size_t e = 0; e < it->entries.count; e++)
			file.apps[file.app_count++] = (lb_app_entry_t){
				entries[e].key, entries[e].type,
				entries[e].healthy};
	}
	if (file.nodes && file.apps)
		text = lb_app_file_format(&file);
	free(file.nodes);
	free(file.apps);
	return text;
}

int lb_catalogue_view(lb_store_t *store, const char *path_dir,
		      lb_catalogue_view_t *view, lb_error_t *err)
{
	viewer_t it = {.store = store};
	sqlite3_stmt *row;
	lb_word_t *node;

	*view = (lb_catalogue_view_t){.apps = json_object_new_array()};
	lb_sql_do(store, "BEGIN", NULL);
	view->revision =
		lb_sql_whole(store, "SELECT revision FROM state", NULL);
	row = lb_sql_query(store, "SELECT name FROM nodes ORDER BY name", NULL);
	while (lb_sql_next(store, row) &&
	       (node = lb_sql_grow(store, &it.nodes, sizeof(*node))))
		*node = lb_sql_word(row, 0);
	row = lb_sql_query(store,
			   "SELECT id, description, publisher, published_sec,"
			   " retired FROM apps ORDER BY name, id DESC",
			   NULL);
	while (lb_sql_next(store, row))
		_add_app(&it, row, path_dir, view->apps);
	if (!store->failed && !(view->app_file = _format(&it)))
		store->failed = lb_fail(&store->fault, "out of memory");
	for (size_t e = 0; e < it.entries.count; e++)
		free(((entry_t *) it.entries.items)[e].healthy);
	free(it.entries.items);
	free(it.nodes.items);
	return lb_sql_end(store, err);
}

void lb_catalogue_view_clear(lb_catalogue_view_t *view)
{
	json_object_put(view->apps);
	free(view->app_file);
	*view = (lb_catalogue_view_t){0};
}

static int _merit(json_object *app)
{
	return !lb_field_flag(app, "retired") +
	       (lb_field_whole(app, "healthy") > 0);
}

json_object *lb_catalogue_choose(json_object *apps, const char *key,
				 lb_error_t *err)
{
	json_object *app, *best = NULL;
	lb_app_key_t wanted;

	if (lb_app_key_read(key, &wanted, err))
		return NULL;
	LB_EACH (app, apps)
		if (!strcmp(lb_field_text(app, "name"), wanted.name) &&
		    (!*wanted.version ||
		     !strcmp(lb_field_text(app, "version"), wanted.version)) &&
		    (!best || _merit(app) > _merit(best)))
			best = app;
	if (!best)
		lb_fail(err, "%s is not published", key);
	return best;
}
