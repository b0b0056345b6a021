/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A square matrix in Matrix Market form, as coordinates or as an array. */

#include <inttypes.h>
#include <string.h>

#include "formats/comm/edges.h"
#include "formats/comm/readers.h"
#include "formats/comm/words.h"
#include "formats/text.h"

typedef struct {
	lb_words_t words;
	bool is_array, is_pattern, is_symmetric;
	uint64_t size, entry_count;
	lb_vector_t *edges;
} matrix_t;

static int read_banner(matrix_t *m, const char *text)
{
	const char *start = lb_text_start(text);
	lb_words_t *words = &m->words;

	/* To the reader of words, the banner is a comment. */
	words->line = 1;
	for (; text < start; text++)
		words->line += *text == '\n';
	if (strncasecmp(start, LB_MARKET_BANNER, strlen(LB_MARKET_BANNER)) != 0)
		return lb_words_fail(words,
				     "expected a banner like \"%s matrix "
				     "coordinate real general\"",
				     LB_MARKET_BANNER);
	words->at = start + strlen(LB_MARKET_BANNER);
	if (!lb_words_take(words, "matrix"))
		return lb_words_expected(words, "\"matrix\"");
	m->is_array = lb_words_take(words, "array");
	if (!m->is_array && !lb_words_take(words, "coordinate"))
		return lb_words_expected(words, "\"coordinate\" or \"array\"");
	m->is_pattern = !m->is_array && lb_words_take(words, "pattern");
	if (!m->is_pattern && !lb_words_take(words, "real") &&
	    !lb_words_take(words, "double") && !lb_words_take(words, "integer"))
		return lb_words_expected(words,
					 "\"real\", \"integer\" or, with "
					 "coordinates, \"pattern\"");
	m->is_symmetric = lb_words_take(words, "symmetric");
	if (!m->is_symmetric && !lb_words_take(words, "general"))
		return lb_words_expected(words, "\"general\" or \"symmetric\"");
	return lb_words_end_line(words);
}

static int read_sizes(matrix_t *m)
{
	lb_words_t *words = &m->words;
	uint64_t columns;

	lb_words_next_filled_line(words);
	if (lb_words_whole(words, "the number of rows", 0, LB_MAX_TASKS,
			   &m->size) ||
	    lb_words_whole(words, "the number of columns", 0, LB_MAX_TASKS,
			   &columns))
		return -1;
	if (columns != m->size)
		return lb_words_fail(
			words,
			"%" PRIu64 " rows and %" PRIu64
			" columns; expected a row and a column for each task",
			m->size, columns);
	if (m->is_array)
		m->entry_count = m->is_symmetric ? m->size * (m->size + 1) / 2
						 : m->size * m->size;
	else if (lb_words_whole(words, "the number of entries", 0,
				m->size + (m->is_symmetric ? LB_MAX_PAIRS
							   : LB_MAX_EDGES),
				&m->entry_count))
		return -1;
	return lb_words_end_line(words);
}

static int read_cost(matrix_t *m, uint32_t row, uint32_t column)
{
	lb_pair_t edge = {row, column, 1};

	if (row == column)
		return m->is_pattern ? 0 : lb_words_skip_number(&m->words);
	if (!m->is_pattern &&
	    lb_words_value(&m->words, "a cost", &edge.cost_sec))
		return -1;
	return edge.cost_sec > 0 ? lb_edges_add(m->edges, edge, m->words.err)
				 : 0;
}

static int find_entry(matrix_t *m, uint64_t read_count)
{
	if (lb_words_more(&m->words) || lb_words_next_filled_line(&m->words))
		return 0;
	return lb_words_fail(&m->words,
			     "the file ends after %" PRIu64 " of its %" PRIu64
			     " entries",
			     read_count, m->entry_count);
}

static int read_coordinates(matrix_t *m)
{
	for (uint64_t i = 0, row, column; i < m->entry_count; i++)
		if (find_entry(m, i) ||
		    lb_words_whole(&m->words, "a row", 1, m->size, &row) ||
		    lb_words_whole(&m->words, "a column", 1, m->size,
				   &column) ||
		    read_cost(m, row, column) || lb_words_end_line(&m->words))
			return -1;
	return 0;
}

/* Column by column; of a symmetric matrix, from the diagonal down. */
static int read_array(matrix_t *m)
{
	uint64_t read_count = 0;

	for (uint32_t column = 1; column <= m->size; column++)
		for (uint32_t row = m->is_symmetric ? column : 1;
		     row <= m->size; row++)
			if (find_entry(m, read_count++) ||
			    read_cost(m, row, column))
				return -1;
	return 0;
}

int lb_comm_read_market(const char *text, lb_tasks_t *vertices, lb_comm_t *comm,
			lb_error_t *err)
{
	matrix_t m = {.words = lb_words_open(text, err), .edges = &comm->pairs};

	if (read_banner(&m, text) || read_sizes(&m) ||
	    (m.is_array ? read_array(&m) : read_coordinates(&m)))
		return -1;
	if (lb_words_more(&m.words) || lb_words_next_filled_line(&m.words))
		return lb_words_fail(&m.words,
				     "more entries than the %" PRIu64
				     " of the header",
				     m.entry_count);
	for (uint32_t index = 1; index <= m.size; index++)
		if (lb_tasks_add(vertices,
				 (lb_task_t){.index = index, .work = 1}, NULL,
				 err))
			return -1;
	return lb_edges_merge(&comm->pairs, err);
}
