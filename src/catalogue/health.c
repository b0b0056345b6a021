/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is to be probed, and what follows from the results. */

#include "catalogue/health.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "catalogue/description.h"
#include "catalogue/template.h"
#include "history/sql.h"

#define CAUSE_BYTES 256

static int _check_prober(const lb_desk_t *desk, lb_error_t *err)
{
	if (lb_desk_is_admin(desk, desk->uid))
		return 0;
	return lb_fail(err, "only root and SlurmUser speak for a node");
}

static json_object *_order(sqlite3_stmt *row)
{
	json_object *order = json_object_new_object();
	char *probe = lb_template_expand(lb_sql_text(row, 4), NULL, NULL, NULL);

	lb_put_whole(order, "id", sqlite3_column_int64(row, 0));
	lb_put_text(order, "file", lb_sql_text(row, 1));
	lb_put_text(order, "path", lb_sql_text(row, 2));
	lb_put_whole(order, "uid", sqlite3_column_int64(row, 3));
	lb_put_text(order, "probe", probe ? probe : "false");
	lb_put_flag(order, "due", sqlite3_column_int(row, 5));
	if (!sqlite3_column_int(row, 6)) {
		json_object *app = json_tokener_parse(lb_sql_text(row, 7));

		lb_put_text(order, "checksum", lb_field_text(app, "checksum"));
		json_object_put(app);
	}
	free(probe);
	return order;
}

int lb_verb_due(const lb_desk_t *desk, json_object *request,
		json_object *answer, lb_error_t *err)
{
	const lb_probe_rules_t *rules = &desk->rules;
	json_object *orders =
		lb_put_value(answer, "orders", json_object_new_array());
	/* A retry is at the nearest round, or now if the clock has gone back.
	 */
	sqlite3_stmt *row = lb_sql_query(
		desk->store,
		"SELECT deployment, name || '@' || version, path,"
		" deployments.uid, probe, retry_sec <= ? OR retry_sec > ?,"
		" own_build, description FROM places"
		" JOIN deployments ON deployments.id = deployment"
		" JOIN apps ON apps.id = places.app"
		" WHERE node = ? AND state != 'retired' ORDER BY failures",
		WITH(REAL(desk->now_sec + rules->period_sec / 2),
		     REAL(desk->now_sec + rules->retire_sec),
		     TEXT(lb_field_text(request, "node"))));

	if (_check_prober(desk, err))
		return -1;
	lb_put_text(answer, "node", lb_field_text(request, "node"));
	lb_put_whole(answer, "period", (int64_t) rules->period_sec);
	lb_put_whole(answer, "timeout", (int64_t) rules->timeout_sec);
	lb_put_text(answer, "path_dir", rules->dir);
	while (lb_sql_next(desk->store, row))
		lb_append(orders, _order(row));
	return 0;
}

/* Returns whether it has changed what is shown. */
static bool _take_result(const lb_desk_t *desk, const char *node,
			 json_object *result)
{
	const char *cause = lb_field_text(result, "cause"), *state = "healthy";
	int64_t id = lb_field_whole(result, "id");
	sqlite3_stmt *row = lb_sql_query(
		desk->store,
		"SELECT state, failures, cause, name, version FROM places"
		" JOIN apps ON id = app"
		" WHERE node = ? AND deployment = ? AND state != 'retired'",
		WITH(TEXT(node), WHOLE(id)));
	double retry_sec = 0;
	int failures = 0;
	bool changed;

	if (!lb_sql_next(desk->store, row))
		return false;
	if (*cause) {
		double wait_sec = ldexp(desk->rules.period_sec,
					sqlite3_column_int(row, 1));

		failures = sqlite3_column_int(row, 1) + 1;
		retry_sec = desk->now_sec + wait_sec;
		state = wait_sec > desk->rules.retire_sec ? "retired"
							  : "failing";
	}
	changed = strcmp(state, lb_sql_text(row, 0)) != 0;
	if (!changed && !failures)
		return false;
	if (changed && (failures || sqlite3_column_int(row, 1)))
		desk->log("deployment", "%s/%s on %s is %s%s%s",
			  lb_sql_text(row, 3), lb_sql_text(row, 4), node, state,
			  failures ? ": " : "", cause);
	changed |= strcmp(cause, lb_sql_text(row, 2)) != 0;
	sqlite3_reset(row);
	lb_sql_do(desk->store,
		  "UPDATE places SET state = ?, cause = ?, failures = ?,"
		  " retry_sec = ? WHERE node = ? AND deployment = ?",
		  WITH(TEXT(state), TEXT(cause), WHOLE(failures),
		       REAL(retry_sec), TEXT(node), WHOLE(id)));
	return changed;
}

int lb_verb_report(const lb_desk_t *desk, json_object *request,
		   json_object *answer, lb_error_t *err)
{
	const char *node = lb_field_text(request, "node");
	json_object *result;
	bool changed;

	(void) answer;
	if (_check_prober(desk, err))
		return -1;
	changed = lb_sql_do(desk->store,
			    "UPDATE nodes SET silent = 0, heard_sec = ?"
			    " WHERE name = ? AND silent",
			    WITH(REAL(desk->now_sec), TEXT(node)));
	LB_EACH (result, lb_field(request, "results")) {
		if (lb_typed_line(lb_field(result, "cause"), "cause",
				  CAUSE_BYTES, err))
			return -1;
		changed |= _take_result(desk, node, result);
	}
	if (changed)
		lb_catalogue_touch(desk->store);
	return 0;
}

static int _compare(const void *name, const void *node)
{
	return strcmp(name, ((const lb_heard_t *) node)->name.text);
}

/* A node that comes back must be probed anew. */
static void _leave(lb_store_t *store, const char *node)
{
	const lb_sql_value_t *values = WITH(TEXT(node));

	lb_sql_do(store, "DELETE FROM nodes WHERE name = ?", values);
	lb_sql_do(store,
		  "DELETE FROM places WHERE node = ? AND state != 'retired'"
		  " AND deployment IN"
		  " (SELECT id FROM deployments WHERE everywhere)",
		  values);
	lb_sql_do(store,
		  "UPDATE places SET state = 'unprobed', cause = NULL,"
		  " failures = 0, retry_sec = 0"
		  " WHERE node = ? AND state != 'retired'",
		  values);
}

/* Returns whether it has joined. */
static bool _follow_node(const lb_desk_t *desk, const lb_heard_t *node)
{
	const lb_sql_value_t *values =
		WITH(TEXT(node->name.text), REAL(desk->now_sec),
		     REAL(node->heard_sec));

	if (lb_sql_do(desk->store,
		      "INSERT OR IGNORE INTO nodes VALUES (?1, ?2, 0)",
		      values)) {
		lb_sql_do(desk->store,
			  "INSERT OR IGNORE INTO places (node, app, deployment)"
			  " SELECT ?1, app, id FROM deployments"
			  " WHERE everywhere",
			  values);
		return true;
	}
	/* A backup controller's lbhoad learns of it from here. */
	lb_sql_do(desk->store,
		  "UPDATE nodes SET heard_sec = min(?2, ?3) WHERE name = ?1"
		  " AND (heard_sec < ?3 OR heard_sec > ?2 + 60)"
		  " AND EXISTS (SELECT 1 FROM places WHERE node = ?1)",
		  values);
	return false;
}

static bool _follow_silence(const lb_desk_t *desk, bool patient)
{
	const lb_sql_value_t *since =
		WITH(REAL(desk->now_sec - lb_silence_sec(&desk->rules)));
	uint64_t back = lb_sql_do(
		desk->store,
		"UPDATE nodes SET silent = 0 WHERE silent AND heard_sec >= ?",
		since);
	uint64_t lost =
		patient ? 0
			: lb_sql_do(desk->store,
				    "UPDATE nodes SET silent = 1"
				    " WHERE NOT silent AND heard_sec < ?"
				    " AND EXISTS (SELECT 1 FROM places"
				    " WHERE node = name)",
				    since);

	if (lost)
		desk->log("deployment",
			  "lbhoa-probe has fallen silent on %u more of the "
			  "nodes",
			  (unsigned) lost);
	return back || lost;
}

int lb_health_follow(const lb_desk_t *desk, const lb_heard_t *nodes,
		     size_t count, bool patient, lb_error_t *err)
{
	lb_store_t *store = desk->store;
	bool changed = false;
	sqlite3_stmt *row;

	lb_sql_begin(store, 0);
	row = lb_sql_query(store, "SELECT name FROM nodes", NULL);
	while (lb_sql_next(store, row)) {
		lb_word_t name = lb_sql_word(row, 0);

		if (!bsearch(name.text, nodes, count, sizeof(*nodes),
			     _compare)) {
			_leave(store, name.text);
			changed = true;
		}
	}
	for (size_t n = 0; n < count; n++)
		changed |= _follow_node(desk, &nodes[n]);
	if (_follow_silence(desk, patient) || changed)
		lb_catalogue_touch(store);
	return lb_sql_end(store, err);
}
