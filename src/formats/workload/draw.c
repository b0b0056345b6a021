/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/workload/draw.h"

#include "core/number.h"
#include "core/solver/random.h"
#include "formats/config/values.h"

#define MOST 1e15
#define MOST_DEVIATION 5

static bool read_number(span_t text, double *value)
{
	text = lb_trim(text);
	return lb_read_decimal(text.at, text.len, MOST, value);
}

bool lb_draw_read(const char *text, lb_draw_t *draw)
{
	static const char *const names[] = {"exp", "uniform", "lognormal",
					    NULL};
	const char *open = strchr(text, '('), *comma = strchr(text, ',');
	const char *close = strchr(text, ')');
	int name;

	*draw = (lb_draw_t){.kind = LB_DRAW_FIXED};
	if (!open)
		return read_number(span_of(text), &draw->a);
	name = lb_find_word(names, (span_t){text, open - text});
	if (name < 0 || !close || close[1])
		return false;
	draw->kind = LB_DRAW_EXP + name;
	if (draw->kind == LB_DRAW_EXP)
		return read_number((span_t){open + 1, close - open - 1},
				   &draw->a);
	return comma &&
	       read_number((span_t){open + 1, comma - open - 1}, &draw->a) &&
	       read_number((span_t){comma + 1, close - comma - 1}, &draw->b) &&
	       (draw->kind == LB_DRAW_UNIFORM ? draw->a <= draw->b
					      : draw->b <= MOST_DEVIATION);
}

double lb_draw_normal(uint64_t *random)
{
	double radius = sqrt(-2 * log(1 - lb_random_share(random)));

	return radius * cos(2 * M_PI * lb_random_share(random));
}

double lb_draw(const lb_draw_t *draw, uint64_t *random)
{
	switch (draw->kind) {
	case LB_DRAW_EXP:
		return -draw->a * log(1 - lb_random_share(random));
	case LB_DRAW_UNIFORM:
		return draw->a + (draw->b - draw->a) * lb_random_share(random);
	case LB_DRAW_LOGNORMAL:
		return draw->a * exp(draw->b * lb_draw_normal(random));
	default:
		return draw->a;
	}
}

uint64_t lb_draw_seed(double seed, uint64_t sequence)
{
	uint64_t bits = ((uint64_t) seed << 32) + sequence + 1;

	for (int round = 0; round < 3; round++)
		bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15ULL;
	return bits;
}
