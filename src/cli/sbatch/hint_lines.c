/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/sbatch/hint_lines.h"

#include "formats/text.h"

/* A line is ended once it is this long. */
#define LINE_COLUMNS 100

void lb_hint_lines_end(lb_hint_lines_t *w)
{
	if (w->column)
		fputc('\n', w->out);
	w->column = 0;
}

void lb_hint_lines_add(lb_hint_lines_t *w, uint32_t first, char joint,
		       uint32_t second, double value)
{
	w->column += w->column ? fprintf(w->out, ",%u", first)
			       : fprintf(w->out, "#LBHOA %s:%u", w->key, first);
	if (second != first)
		w->column += fprintf(w->out, "%c%u", joint, second);
	w->column += fprintf(w->out, "=%s", lb_number_text(value).text);
	if (w->column >= LINE_COLUMNS)
		lb_hint_lines_end(w);
}

void lb_hint_lines_comm(FILE *out, const lb_pair_t *pairs, size_t count)
{
	lb_hint_lines_t w = {.out = out, .key = "comm"};

	for (size_t i = 0; i < count; i++)
		lb_hint_lines_add(&w, pairs[i].a, '+', pairs[i].b,
				  pairs[i].cost_sec);
	lb_hint_lines_end(&w);
}
