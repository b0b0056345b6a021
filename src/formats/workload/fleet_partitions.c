/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of a slurm.conf's nodes its partitions have. */

#include <stdlib.h>
#include <string.h>

#include "formats/config/hostlist.h"
#include "formats/config/values.h"
#include "formats/names.h"
#include "formats/workload/fleet.h"

typedef struct {
	lb_vector_t names;
	bool *named;	  /* for each node */
	bool any, all;	  /* are named, or may be */
	uint32_t visited; /* in the present list */
} members_t;

static int mark(const char *name, void *arg, lb_error_t *err)
{
	members_t *m = arg;
	const lb_name_t *found = lb_names_find(&m->names, name);

	if (++m->visited > LB_MAX_FLEET_NODES)
		return lb_fail(err, "more than the limit of %d nodes",
			       LB_MAX_FLEET_NODES);
	m->all |= span_is(span_of(name), "all");
	for (; found; found = lb_names_next(&m->names, found))
		m->any = m->named[found->index] = true;
	return 0;
}

static int read_line(char *text, members_t *m, lb_fleet_t *fleet,
		     lb_error_t *err)
{
	char *key, *value;
	int more;

	while ((more = lb_line_next_pair(&text, &key, &value, err)) > 0) {
		m->visited = 0;
		m->all |= span_is(span_of(key), "feature");
		fleet->asks_for_lln |= span_is(span_of(key), "lln") &&
				       span_is(span_of(value), "yes");
		if (span_is(span_of(key), "nodes") &&
		    lb_trim(span_of(value)).len &&
		    lb_hostlist_each(value, mark, m, err))
			return -1;
	}
	return more;
}

static int find_members(members_t *m, lb_fleet_t *fleet,
			const lb_lines_t *lines, lb_error_t *err)
{
	lb_error_t cause;

	for (uint32_t i = 0; i < fleet->count; i++)
		if (lb_names_add(&m->names, fleet->nodes[i].name, i, err))
			return -1;
	lb_names_sort(&m->names);
	for (size_t n = 0; n < lines->count; n++) {
		const lb_line_t *line = &lines->items[n];
		char *copy;
		int rc;

		if (!lb_line_opens_with(line->text, "partitionname") &&
		    !lb_line_opens_with(line->text, "nodeset"))
			continue;
		if (!(copy = strdup(line->text)))
			return lb_fail(err, "out of memory");
		rc = read_line(copy, m, fleet, &cause);
		free(copy);
		if (rc)
			return lb_line_fail(line, err, "%s", cause.text);
	}
	return 0;
}

static void drop_others(lb_fleet_t *fleet, const bool *named)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < fleet->count; i++)
		if (named[i])
			fleet->nodes[kept++] = fleet->nodes[i];
		else
			free(fleet->nodes[i].name);
	fleet->node_store.count = fleet->count = kept;
}

int lb_fleet_keep_partitions(lb_fleet_t *fleet, const lb_lines_t *lines,
			     lb_error_t *err)
{
	members_t m = {.named = calloc(fleet->count + 1, sizeof(bool))};
	int rc;

	if (!m.named)
		return lb_fail(err, "out of memory");
	rc = find_members(&m, fleet, lines, err);
	if (!rc && m.any && !m.all)
		drop_others(fleet, m.named);
	free(m.names.items);
	free(m.named);
	return rc;
}
