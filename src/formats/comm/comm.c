/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/comm/comm.h"

#include <stdlib.h>
#include <string.h>

#include "formats/comm/edges.h"
#include "formats/comm/readers.h"
#include "formats/text.h"

lb_comm_form_t lb_comm_form(const char *path, const char *text)
{
	const char *start = lb_text_start(text);

	if (!strncasecmp(start, LB_MARKET_BANNER, strlen(LB_MARKET_BANNER)) ||
	    lb_path_has_extension(path, "mtx mm"))
		return LB_COMM_MARKET;
	if (lb_path_has_extension(path, "csv tsv"))
		return LB_COMM_TABLE;
	if (lb_path_has_extension(path, "graph mgraph metis chaco") ||
	    lb_comm_looks_like_metis(text))
		return LB_COMM_METIS;
	return LB_COMM_TABLE;
}

/* The vertices are the tasks, in the order of their indices. */
static int match_vertices(lb_tasks_t *vertices, lb_tasks_t *tasks,
			  lb_vector_t *list, lb_error_t *err)
{
	lb_pair_t *pairs = list->items;

	if (!tasks->count) {
		*tasks = *vertices;
		tasks->has_indices = true;
		*vertices = (lb_tasks_t){0};
		return 0;
	}
	if (vertices->count != tasks->count)
		return lb_fail(err,
			       "the graph has %zu vertices, but there are %zu "
			       "tasks; give it a vertex for each",
			       vertices->count, tasks->count);
	for (size_t i = 0; i < list->count; i++) {
		pairs[i].a = tasks->items[pairs[i].a - 1].index;
		pairs[i].b = tasks->items[pairs[i].b - 1].index;
	}
	return 0;
}

static int read_graph(const char *text, lb_comm_form_t form, lb_tasks_t *tasks,
		      lb_comm_t *comm, lb_error_t *err)
{
	lb_tasks_t vertices = {0};
	int rc = form == LB_COMM_METIS
			 ? lb_comm_read_metis(text, &vertices, comm, err)
			 : lb_comm_read_market(text, &vertices, comm, err);

	if (!rc)
		rc = match_vertices(&vertices, tasks, &comm->pairs, err);
	lb_tasks_clear(&vertices);
	return rc;
}

int lb_comm_parse(const char *text, lb_comm_form_t form, lb_tasks_t *tasks,
		  lb_comm_t *comm, lb_error_t *err)
{
	lb_comm_t found = {0};
	int rc = form == LB_COMM_TABLE
			 ? lb_comm_read_table(text, tasks, &found, err)
			 : read_graph(text, form, tasks, &found, err);

	if (rc)
		free(found.pairs.items);
	else
		*comm = found;
	return rc;
}

int lb_comm_scale(lb_vector_t *list, double factor, lb_error_t *err)
{
	lb_pair_t *pairs = list->items;

	if (factor == 1)
		return 0;
	for (size_t i = 0; i < list->count; i++) {
		if (pairs[i].cost_sec * factor > LB_MAX_VALUE)
			return lb_fail(
				err,
				"the cost %g times %g is above the limit of %g",
				pairs[i].cost_sec, factor, LB_MAX_VALUE);
		pairs[i].cost_sec *= factor;
	}
	lb_edges_drop_free(list);
	return 0;
}
