/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which rate holds between two groups of nodes, in lbhoa.conf and in an
 * instance alike. A rule names two groups, or has "*" for one or both. The rule
 * with fewer "*" wins, and two that are equally specific must agree.
 */

#ifndef LBHOA_FORMATS_LINK_RULES_H
#define LBHOA_FORMATS_LINK_RULES_H

#include <stdlib.h>

#include "core/problem.h"

/* "*", and the group of nodes that only "*" reaches. Others count from 1. */
#define LB_ANY_GROUP 0
#define LB_MAX_NAMED_GROUPS (LB_MAX_GROUPS - 1)

typedef struct {
	double rate;  /* 0 if there is no such rule */
	size_t index; /* the reader's number for it */
} lb_link_rule_t;

/* Two groups, the lower first, whose rules with "*" disagree. */
typedef struct {
	uint32_t group[2];
	size_t index[2];
} lb_link_clash_t;

/* An empty table, to free(); NULL without memory. */
static inline lb_link_rule_t *lb_link_rules_create(size_t named_count)
{
	return calloc((named_count + 1) * (named_count + 2) / 2,
		      sizeof(lb_link_rule_t));
}

static inline size_t lb_link_rule_place(size_t g, size_t h)
{
	return g < h ? h * (h + 1) / 2 + g : g * (g + 1) / 2 + h;
}

static inline lb_link_rule_t lb_link_rule(const lb_link_rule_t *rules,
					  uint32_t g, uint32_t h)
{
	return rules[lb_link_rule_place(g, h)];
}

/* Returns NULL, or the earlier rule that has these ends and another rate. */
static inline const lb_link_rule_t *lb_link_rules_add(lb_link_rule_t *rules,
						      uint32_t g, uint32_t h,
						      lb_link_rule_t rule)
{
	lb_link_rule_t *place = &rules[lb_link_rule_place(g, h)];

	if (place->rate > 0)
		return place->rate == rule.rate ? NULL : place;
	*place = rule;
	return NULL;
}

/* Returns 0 with clash set if there is no one rate. */
static inline double lb_link_rules_rate(const lb_link_rule_t *rules, uint32_t g,
					uint32_t h, lb_link_clash_t *clash)
{
	lb_link_rule_t both = lb_link_rule(rules, g, h);
	lb_link_rule_t of_g = lb_link_rule(rules, g, LB_ANY_GROUP);
	lb_link_rule_t of_h = lb_link_rule(rules, h, LB_ANY_GROUP);
	lb_link_rule_t all = lb_link_rule(rules, LB_ANY_GROUP, LB_ANY_GROUP);

	if (both.rate > 0)
		return both.rate;
	if (of_g.rate > 0 && of_h.rate > 0 && of_g.rate != of_h.rate) {
		*clash = (lb_link_clash_t){{g, h}, {of_g.index, of_h.index}};
		return 0;
	}
	if (of_g.rate > 0 || of_h.rate > 0)
		return of_g.rate > 0 ? of_g.rate : of_h.rate;
	return all.rate > 0 ? all.rate : 1;
}

/*
 * Fills scale, as in lb_links_t, for count groups from first on. Returns 0, or
 * -1 with clash set.
 */
static inline int lb_link_rules_scales(const lb_link_rule_t *rules,
				       uint32_t first, size_t count,
				       double *scale, lb_link_clash_t *clash)
{
	for (uint32_t h = 0; h < count; h++) {
		for (uint32_t g = 0; g <= h; g++) {
			double rate = lb_link_rules_rate(rules, first + g,
							 first + h, clash);

			if (rate == 0)
				return -1;
			scale[g * count + h] = scale[h * count + g] = 1 / rate;
		}
	}
	return 0;
}

#endif
