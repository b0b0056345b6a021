/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Any user's text, as the controller reads it: a comment, then a script. */

#include "core/hints/hints.h"

#include "fuzz.h"

#define MAX_PAIRS 2000
#define LARGE_TASKS 50000

static void check_table(const lb_hint_table_t *table, uint32_t count)
{
	for (uint32_t t = 0; table->work && t < count; t++)
		assert(isfinite(table->work[t]) && table->work[t] >= 0);
	assert(table->pair_count <= MAX_PAIRS);
	for (size_t p = 0; p < table->pair_count; p++) {
		const lb_pair_t *pair = &table->pairs[p];

		assert(pair->a < pair->b && pair->b < count);
		assert(isfinite(pair->cost_sec) && pair->cost_sec > 0);
		assert(!p || pair[-1].a < pair->a ||
		       (pair[-1].a == pair->a && pair[-1].b < pair->b));
	}
}

static void expand(const lb_hints_t *hints, const uint32_t *indices,
		   uint32_t count)
{
	lb_hint_table_t table;
	lb_error_t err = {""};
	int rc =
		lb_hints_expand(hints, indices, count, MAX_PAIRS, &table, &err);

	assert(rc ==
	       lb_hints_check_pairs(hints, indices, count, MAX_PAIRS, NULL));
	if (rc) {
		fuzz_refused(&err);
		fuzz_check_comment(err.text);
		return;
	}
	check_table(&table, count);
	lb_hint_table_clear(&table);
}

/* Patterns give up to a billion pairs here: counting them must be quick. */
static void count_large(const lb_hints_t *hints)
{
	static uint32_t indices[LARGE_TASKS];

	if (!indices[1])
		for (uint32_t t = 0; t < LARGE_TASKS; t++)
			indices[t] = t;
	lb_hints_check_pairs(hints, indices, LARGE_TASKS, LB_MAX_HINT_PAIRS,
			     NULL);
}

void fuzz_hints(fuzz_input_t *input)
{
	static const uint32_t sparse[] = {1,	5,	 9,
					  1000, 4000000, UINT32_MAX - 2};
	size_t skip = strlen(input->text);
	uint32_t dense[70];
	lb_error_t err = {""};
	lb_job_type_t type;
	lb_hints_t *hints;

	if (lb_hints_comment_type(input->text, &type, &err))
		fuzz_check_comment(err.text);
	/* The line of "====" would be the script's first command. */
	skip += input->second ? strlen("====\n") : 0;
	hints = lb_hints_parse(input->text, input->data + skip,
			       input->len - skip, &err);
	if (!hints) {
		fuzz_refused(&err);
		fuzz_check_comment(err.text);
		return;
	}
	for (uint32_t t = 0; t < COUNT(dense); t++)
		dense[t] = t;
	expand(hints, dense, 1);
	expand(hints, dense, 2);
	expand(hints, dense, COUNT(dense));
	expand(hints, sparse, COUNT(sparse));
	count_large(hints);
	lb_hints_free(hints);
}
