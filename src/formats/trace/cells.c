/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/cells.h"

#include <string.h>

/* What follows the quoted text that starts here, or NULL if there is none. */
static const char *skip_quoted(const char *at)
{
	if (*at != '"')
		return NULL;
	while ((at = strchr(at + 1, '"')))
		if (*++at != '"')
			return at;
	return NULL;
}

static const char *skip_spaces(const char *at)
{
	while (*at == ' ')
		at++;
	return at;
}

static const char *find_end(const char *at, const char *mark, size_t mark_len)
{
	const char *after = skip_quoted(skip_spaces(at));

	if (after) {
		after = skip_spaces(after);
		if (!*after || !strncmp(after, mark, mark_len))
			return after;
	}
	if (mark_len == 1)
		return strchrnul(at, *mark);
	after = strstr(at, mark);
	return after ? after : strchr(at, '\0');
}

void lb_cells_split(const char *line, const lb_delimiter_t *delimiter,
		    lb_cells_t *cells)
{
	size_t mark_len = strlen(delimiter->text);

	/* Between sacct's own bars, quotes around a name are part of it. */
	cells->has_quoting = strcmp(delimiter->text, "|") != 0 ||
			     *line == '"' || strstr(line, "\"\"");
	for (cells->count = 0;;) {
		const char *end =
			cells->count == LB_MAX_CELLS - 1
				? strchr(line, '\0')
				: find_end(line, delimiter->text, mark_len);

		cells->at[cells->count++] = (lb_cell_t){line, end};
		if (!*end)
			return;
		line = end + mark_len;
	}
}

static lb_cell_t trim(lb_cell_t cell)
{
	while (cell.start < cell.end && *cell.start == ' ')
		cell.start++;
	while (cell.start < cell.end &&
	       (cell.end[-1] == ' ' || cell.end[-1] == '\t'))
		cell.end--;
	return cell;
}

char *lb_cells_copy(const lb_cells_t *cells, size_t first, size_t last,
		    char *out)
{
	lb_cell_t cell =
		trim((lb_cell_t){cells->at[first].start, cells->at[last].end});

	if (cells->has_quoting && skip_quoted(cell.start) == cell.end) {
		cell = trim((lb_cell_t){cell.start + 1, cell.end - 1});
		for (const char *at = cell.start; at < cell.end; at++) {
			*out++ = *at;
			at += *at == '"';
		}
	} else {
		out = mempcpy(out, cell.start, cell.end - cell.start);
	}
	*out = '\0';
	return out;
}

bool lb_cell_is_blank(lb_cell_t cell)
{
	while (cell.start < cell.end && strchr(" \t\"", *cell.start))
		cell.start++;
	return cell.start == cell.end;
}
