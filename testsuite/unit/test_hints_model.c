/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Seeded random hints against a naive model, and random bytes. */

#include <stdio.h>
#include <stdlib.h>

#include "core/hints/hints.h"
#include "suite.h"

#define INDEX_LIMIT 24
#define ROUNDS 1000

typedef struct {
	uint32_t indices[INDEX_LIMIT], count;
	double work[INDEX_LIMIT]; /* by task; 0 until given */
	double cost[INDEX_LIMIT][INDEX_LIMIT];
	size_t mentions;
} model_t;

static unsigned seed = 1;

static uint32_t draw(uint32_t limit)
{
	return (uint32_t) rand_r(&seed) % limit;
}

static void add_work(model_t *model, FILE *out)
{
	uint32_t first = draw(INDEX_LIMIT), last = first + draw(8);
	uint32_t work = 1 + draw(50);

	fprintf(out, "work:%u-%u=%u", first, last, work);
	for (uint32_t i = 0; i < model->count; i++)
		if (model->indices[i] >= first && model->indices[i] <= last)
			model->work[i] = work;
}

static void add_comm(model_t *model, FILE *out)
{
	uint32_t shape = draw(5), size = 1 + draw(14), cost = draw(4);
	uint32_t x = draw(INDEX_LIMIT), y = (x + size) % INDEX_LIMIT;
	const uint32_t *index = model->indices;

	if (shape < 2)
		fprintf(out, "comm:%s=%u", shape ? "ring" : "chain", cost);
	else if (shape < 4)
		fprintf(out, "comm:%s%u=%u", shape == 2 ? "grid" : "groups",
			size, cost);
	else
		fprintf(out, "comm:%u+%u=%u", x, y, cost);
	for (uint32_t b = 0; b < model->count; b++) {
		for (uint32_t a = 0; a < b; a++) {
			bool same_row = a / size == b / size;
			bool named[] = {
				b == a + 1,
				b == a + 1 || b - a == model->count - 1,
				b == a + size || (b == a + 1 && same_row),
				same_row,
				(index[a] == x && index[b] == y) ||
					(index[a] == y && index[b] == x),
			};

			if (named[shape]) {
				model->cost[a][b] = cost;
				model->mentions++;
			}
		}
	}
}

/* The given work of this rank, from 0; or 0 past the last. */
static double ranked_work(const model_t *model, uint32_t rank)
{
	for (int work = 1; work <= 50; work++)
		for (uint32_t i = 0; i < model->count; i++)
			if (model->work[i] == work && !rank--)
				return work;
	return 0;
}

static void check_work(const model_t *model, const lb_hint_table_t *table)
{
	uint32_t given = 0;
	double median;

	while (ranked_work(model, given) > 0)
		given++;
	ck_assert_int_eq(table->work != NULL, given > 0);
	median = (ranked_work(model, (given - 1) / 2) +
		  ranked_work(model, given / 2)) /
		 2;
	for (uint32_t i = 0; table->work && i < model->count; i++)
		ck_assert_double_eq(table->work[i], model->work[i] > 0
							    ? model->work[i]
							    : median);
}

static void check_pairs(const model_t *model, const lb_hint_table_t *table)
{
	size_t found = 0, matched = 0;

	for (uint32_t a = 0; a < model->count; a++) {
		for (uint32_t b = 0; b < model->count; b++) {
			if (model->cost[a][b] == 0)
				continue;
			matched += found < table->pair_count &&
				   table->pairs[found].a == a &&
				   table->pairs[found].b == b &&
				   table->pairs[found].cost_sec ==
					   model->cost[a][b];
			found++;
		}
	}
	ck_assert_uint_eq(table->pair_count, found);
	ck_assert_uint_eq(matched, found);
}

static void check_model(const model_t *model, lb_hints_t *hints)
{
	lb_hint_table_t table;

	ck_assert_ptr_nonnull(hints);
	ck_assert_int_eq(lb_hints_expand(hints, model->indices, model->count,
					 model->mentions, &table, NULL),
			 0);
	check_work(model, &table);
	check_pairs(model, &table);
	if (model->mentions)
		ck_assert_int_eq(lb_hints_check_pairs(
					 hints, model->indices, model->count,
					 model->mentions - 1, NULL),
				 -1);
	lb_hint_table_clear(&table);
	lb_hints_free(hints);
}

START_TEST(test_agrees_with_model)
{
	static const char *const separators[] = {" ", ";", ",", ", ", "\t"};

	for (int round = 0; round < ROUNDS; round++) {
		uint32_t sparseness = 1 + draw(10);
		char script[512] = "", *comment = script + strlen("#LBHOA");
		FILE *out = fmemopen(script, sizeof(script), "w");
		model_t model = {0};

		for (uint32_t index = 0; index < INDEX_LIMIT; index++)
			if (!draw(sparseness))
				model.indices[model.count++] = index;
		fputs("#LBHOA ", out);
		for (uint32_t left = draw(10); left; left--) {
			(draw(2) ? add_work : add_comm)(&model, out);
			fputs(separators[draw(5)], out);
		}
		fclose(out);
		check_model(&model, lb_hints_parse(comment, NULL, 0, NULL));
		check_model(&model,
			    lb_hints_parse(NULL, script, strlen(script), NULL));
	}
}
END_TEST

static char *noise(size_t *len)
{
	static const char *const pieces[] = {
		"work:",
		"comm:",
		"type:",
		"app:",
		"move:",
		"0=1",
		"0+1=2",
		"ring",
		"grid",
		"groups",
		"mem",
		"4294967295",
		"1",
		"=",
		",",
		"-",
		"+",
		" ",
		"{",
		"}",
		"\"",
		"\\",
		"|",
		"e",
		"\n#LBHOA ",
		"01234567890123456789012345678901234567890123456789",
	};
	char *text;
	FILE *out = open_memstream(&text, len);

	for (uint32_t left = draw(12); left; left--) {
		if (draw(6))
			fputs(pieces[draw(sizeof(pieces) / sizeof(*pieces))],
			      out);
		else
			fputc((int) draw(256), out);
	}
	fclose(out);
	return text;
}

static bool fits_system_comment(const char *text)
{
	for (const char *c = text; *c; c++)
		if (*c < ' ' || *c > '~' || *c == '|')
			return false;
	return *text && strlen(text) <= 180;
}

START_TEST(test_any_bytes)
{
	static const uint32_t indices[] = {0, 1, 5, UINT32_MAX};

	for (int round = 0; round < 30 * ROUNDS; round++) {
		size_t len;
		char *comment = noise(&len), *text = noise(&len);
		/* Of just this size, so that a sanitizer sees any overrun. */
		char *script = memcpy(malloc(len ? len : 1), text, len);
		lb_error_t err = {""};
		lb_hints_t *hints = lb_hints_parse(comment, script, len, &err);
		lb_hint_table_t table = {0};

		ck_assert_msg(hints ? !lb_hints_expand(hints, indices, 4, 100,
						       &table, &err)
				    : fits_system_comment(err.text),
			      "%s", err.text);
		lb_hint_table_clear(&table);
		lb_hints_free(hints);
		free(script);
		free(text);
		free(comment);
	}
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("properties");

	tcase_add_test(cases, test_agrees_with_model);
	tcase_add_test(cases, test_any_bytes);
	return run_suite("hints model", cases);
}
