/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A METIS graph: the header "VERTICES EDGES [FMT [NCON]]", then a line for each
 * vertex with its size, its weights and its neighbours, as FMT says.
 */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/comm/edges.h"
#include "formats/comm/readers.h"
#include "formats/comm/words.h"
#include "formats/text.h"

#define MAX_WEIGHTS 1000
#define SAMPLE_LINES 100

typedef struct {
	lb_words_t words;
	uint64_t vertex_count, edge_count, weight_count;
	bool has_sizes, has_edge_weights;
	lb_tasks_t *vertices;
	/*
	 * An edge is stored when its lower end lists it. The higher ends must
	 * list it back, and do so in ascending order: awaited has the place in
	 * edges of each vertex's next one.
	 */
	lb_vector_t *edges, awaited;
	size_t confirmed_count;
} graph_t;

static int read_format(graph_t *g)
{
	lb_words_t *words = &g->words, start = *words;
	uint64_t format = 0, weight_count = 0;

	if (lb_words_more(words) &&
	    (lb_words_whole(words, "", 0, 111, &format) || format % 10 > 1 ||
	     format / 10 % 10 > 1))
		return lb_words_expected(
			&start, "a format of up to three digits 0 or 1");
	g->has_sizes = format / 100;
	g->weight_count = format / 10 % 10;
	g->has_edge_weights = format % 10;
	if (lb_words_more(words) &&
	    lb_words_whole(words, "the number of vertex weights", 0,
			   MAX_WEIGHTS, &weight_count))
		return -1;
	if (weight_count > 1 && !g->weight_count)
		return lb_words_fail(words,
				     "%" PRIu64
				     " weights for each vertex, but the format "
				     "has none; make its middle digit 1",
				     weight_count);
	if (weight_count > 1)
		g->weight_count = weight_count;
	return lb_words_end_line(words);
}

static int read_header(graph_t *g)
{
	lb_words_t *words = &g->words;

	if (!lb_words_next_filled_line(words))
		return lb_fail(words->err, "no METIS header; expected the "
					   "numbers of vertices and edges");
	if (lb_words_whole(words, "the number of vertices", 0, LB_MAX_TASKS,
			   &g->vertex_count) ||
	    lb_words_whole(words, "the number of edges", 0, LB_MAX_PAIRS,
			   &g->edge_count))
		return -1;
	return read_format(g);
}

static int fail_one_sided(const graph_t *g, uint32_t vertex, uint32_t other)
{
	return lb_fail(g->words.err,
		       "line %u: vertex %u lists %u, but vertex %u on line %u "
		       "does not list it back",
		       g->vertices->items[vertex - 1].line, vertex, other,
		       other, g->vertices->items[other - 1].line);
}

static int fail_repeat(const graph_t *g, uint32_t vertex, uint32_t other)
{
	return lb_words_fail(&g->words, "vertex %u lists %u twice", vertex,
			     other);
}

static int confirm_edge(graph_t *g, lb_pair_t edge)
{
	uint32_t *at = (uint32_t *) g->awaited.items + edge.a - 1;
	const lb_pair_t *edges = g->edges->items;

	if (*at && edges[*at - 1].a == edge.a && edges[*at - 1].b == edge.b)
		return fail_repeat(g, edge.b, edge.a);
	if (*at == g->edges->count || edges[*at].a != edge.a ||
	    edges[*at].b > edge.b)
		return fail_one_sided(g, edge.b, edge.a);
	if (edges[*at].b < edge.b)
		return fail_one_sided(g, edge.a, edges[*at].b);
	if (edges[*at].cost_sec != edge.cost_sec)
		return lb_words_fail(&g->words,
				     "the edge between %u and %u weighs %.15g "
				     "here, but %.15g on line %u",
				     edge.a, edge.b, edge.cost_sec,
				     edges[*at].cost_sec,
				     g->vertices->items[edge.a - 1].line);
	++*at;
	g->confirmed_count++;
	return 0;
}

static int read_edge(graph_t *g, uint32_t vertex)
{
	lb_words_t *words = &g->words;
	double cost = 1;
	uint64_t other;

	if (lb_words_whole(words, "a neighbour", 1, g->vertex_count, &other) ||
	    (g->has_edge_weights &&
	     lb_words_value(words, "an edge weight", &cost)))
		return -1;
	if (other == vertex)
		return lb_words_fail(words,
				     "vertex %u lists itself; vertices count "
				     "from 1, and an empty line is one too",
				     vertex);
	if (other < vertex)
		return confirm_edge(g, (lb_pair_t){other, vertex, cost});
	if (g->edges->count == g->edge_count)
		return lb_words_fail(
			words, "more edges than the %" PRIu64 " of the header",
			g->edge_count);
	return lb_edges_add(g->edges, (lb_pair_t){vertex, other, cost},
			    words->err);
}

static int read_neighbours(graph_t *g, uint32_t vertex)
{
	uint32_t *awaited =
		lb_vector_grow(&g->awaited, 1, sizeof(*awaited), g->words.err);
	size_t first = g->edges->count;
	const lb_pair_t *edges;

	if (!awaited)
		return -1;
	*awaited = first;
	while (lb_words_more(&g->words))
		if (read_edge(g, vertex))
			return -1;
	lb_edges_sort(g->edges, first);
	edges = g->edges->items;
	for (size_t i = first + 1; i < g->edges->count; i++)
		if (edges[i].b == edges[i - 1].b)
			return fail_repeat(g, vertex, edges[i].b);
	return 0;
}

static int read_vertex(graph_t *g, uint32_t vertex)
{
	lb_words_t *words = &g->words;
	lb_task_t task = {.index = vertex, .line = words->line, .work = 1};
	double unused;

	if (g->has_sizes && lb_words_value(words, "a vertex size", &unused))
		return -1;
	for (uint64_t i = 0; i < g->weight_count; i++)
		if (lb_words_value(words, "a vertex weight",
				   i ? &unused : &task.work))
			return -1;
	if (lb_tasks_add(g->vertices, task, NULL, words->err))
		return -1;
	return read_neighbours(g, vertex);
}

static bool find_vertex(graph_t *g)
{
	if (g->has_sizes || g->weight_count)
		return lb_words_next_filled_line(&g->words);
	/* Editors drop the empty lines of last vertices that have no edges. */
	return lb_words_next_line(&g->words) ||
	       g->confirmed_count == g->edge_count;
}

static int check_edges(const graph_t *g, uint32_t header_line)
{
	const uint32_t *awaited = g->awaited.items;
	const lb_pair_t *edges = g->edges->items;

	for (size_t i = 0; i < g->edges->count; i++)
		if (i >= awaited[edges[i].a - 1])
			return fail_one_sided(g, edges[i].a, edges[i].b);
	if (g->edges->count == g->edge_count)
		return 0;
	return lb_fail(g->words.err,
		       "line %u: the header has %" PRIu64
		       " edges, but the file has %zu; count each edge once",
		       header_line, g->edge_count, g->edges->count);
}

static int fail_cut(const graph_t *g, uint32_t vertex)
{
	return lb_words_fail(
		&g->words, "the file ends after %u of its %" PRIu64 " vertices",
		vertex - 1, g->vertex_count);
}

static int read_graph(graph_t *g)
{
	uint32_t header_line;

	if (read_header(g))
		return -1;
	header_line = g->words.line;
	for (uint32_t vertex = 1; vertex <= g->vertex_count; vertex++) {
		if (!find_vertex(g))
			return fail_cut(g, vertex);
		if (!read_vertex(g, vertex))
			continue;
		/* Half a number can look like any other fault. */
		if (vertex < g->vertex_count && !strpbrk(g->words.at, "\r\n"))
			return fail_cut(g, vertex);
		return -1;
	}
	if (lb_words_next_filled_line(&g->words))
		return lb_words_fail(&g->words,
				     "more vertices than the %" PRIu64
				     " of the header",
				     g->vertex_count);
	return check_edges(g, header_line);
}

int lb_comm_read_metis(const char *text, lb_tasks_t *vertices, lb_comm_t *comm,
		       lb_error_t *err)
{
	graph_t g = {.words = lb_words_open(text, err),
		     .vertices = vertices,
		     .edges = &comm->pairs};
	int rc = read_graph(&g);

	free(g.awaited.items);
	lb_edges_drop_free(&comm->pairs);
	comm->has_weights = g.weight_count;
	return rc;
}

static bool is_graph(const char *text)
{
	lb_tasks_t vertices = {0};
	lb_comm_t comm = {0};
	bool fits = !lb_comm_read_metis(text, &vertices, &comm, NULL) &&
		    comm.pairs.count;

	lb_tasks_clear(&vertices);
	free(comm.pairs.items);
	return fits;
}

/*
 * A table has as many numbers in each line; a graph that does must also be
 * free of faults. Others are graphs even if cut short, to be reported as such.
 */
bool lb_comm_looks_like_metis(const char *text)
{
	lb_words_t words = lb_words_open(text, NULL);
	size_t header_width = 0;
	bool is_ragged = false;

	for (int i = 0; i < SAMPLE_LINES && lb_words_next_filled_line(&words);
	     i++) {
		size_t width = 0;

		if (!i && lb_words_take(&words, "0"))
			return false;
		for (; lb_words_more(&words); width++)
			if (lb_words_skip_number(&words))
				return is_ragged;
		if (!i && (width < 2 || width > 4))
			return false;
		header_width = i ? header_width : width;
		is_ragged |= width != header_width;
	}
	return is_ragged || *lb_text_start(text) == '%' || is_graph(text);
}
