/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Rates between groups of nodes. Only wildcards reach the nodes whose group no
 * link names, so to the solver all those are one group.
 */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "formats/instance/reader.h"
#include "formats/link_rules.h"
#include "formats/names.h"

typedef struct {
	lb_reader_t *reader;
	lb_vector_t members; /* the nodes, by their group's name */
	uint32_t *group; /* LB_ANY_GROUP until a link names the node's own */
	uint32_t named_count;
	const char *names[LB_MAX_GROUPS];
	lb_link_rule_t *rules;
} links_t;

static int read_group(links_t *l, json_object *item, size_t side,
		      uint32_t *group)
{
	json_object *value = json_object_array_get_idx(item, side);
	const char *field = side ? "[1]" : "[0]", *name;
	const lb_name_t *member;

	*group = LB_ANY_GROUP;
	if (lb_reader_name(l->reader, field, value, &name))
		return -1;
	if (name && !strcmp(name, "*"))
		return 0;
	member = name ? lb_names_find(&l->members, name) : NULL;
	if (!member)
		return lb_reader_fail(l->reader, field, value,
				      "the \"group\" of a node, or \"*\"");
	*group = l->group[member->index];
	if (*group != LB_ANY_GROUP)
		return 0;
	if (l->named_count == LB_MAX_NAMED_GROUPS)
		return lb_fail(l->reader->err,
			       "links[%zu]: more than the limit of %d groups",
			       l->reader->index, LB_MAX_NAMED_GROUPS);
	*group = ++l->named_count;
	l->names[*group] = member->text;
	for (; member; member = lb_names_next(&l->members, member))
		l->group[member->index] = *group;
	return 0;
}

static int read_link(void *context, size_t index, json_object *item)
{
	links_t *l = context;
	lb_reader_t *r = l->reader;
	uint32_t g, h;
	const lb_link_rule_t *earlier;
	double rate;

	r->index = index;
	if (lb_reader_check_triple(r, item, "[group, group, rate]") ||
	    read_group(l, item, 0, &g) || read_group(l, item, 1, &h) ||
	    lb_reader_divisor(r, "[2]", json_object_array_get_idx(item, 2),
			      &rate))
		return -1;
	earlier = lb_link_rules_add(l->rules, g, h,
				    (lb_link_rule_t){rate, index});
	if (earlier)
		return lb_fail(r->err,
			       "links[%zu]: the rate %g contradicts the %g of "
			       "links[%zu]; a link has one rate, both ways",
			       index, rate, earlier->rate, earlier->index);
	return 0;
}

/* The solver gets no group that is empty. */
static int fill_scales(const links_t *l, lb_links_t *links)
{
	size_t node_count = l->reader->instance->nodes.count, count;
	uint32_t first = 1;
	lb_link_clash_t clash = {0};
	double *scale;

	for (size_t i = 0; i < node_count; i++)
		if (l->group[i] == LB_ANY_GROUP)
			first = LB_ANY_GROUP;
	for (size_t i = 0; i < node_count; i++)
		l->group[i] -= first;
	count = l->named_count + 1 - first;
	links->scale = scale = calloc(count * count + 1, sizeof(*scale));
	if (!scale)
		return lb_fail(l->reader->err, "out of memory");
	if (lb_link_rules_scales(l->rules, first, count, scale, &clash))
		return lb_fail(l->reader->err,
			       "links[%zu] and links[%zu] give different rates "
			       "between \"%.60s\" and \"%.60s\"; add an entry "
			       "for that pair",
			       clash.index[0], clash.index[1],
			       l->names[clash.group[0]],
			       l->names[clash.group[1]]);
	links->group_count = (uint32_t) count;
	return 0;
}

typedef struct {
	char text[64];
} folded_t;

/* Without letter case, spaces and punctuation. */
static folded_t fold(const char *name)
{
	folded_t folded = {""};

	for (size_t len = 0; *name && len + 1 < sizeof(folded.text); name++)
		if (!isspace((unsigned char) *name) &&
		    !ispunct((unsigned char) *name))
			folded.text[len++] =
				(char) tolower((unsigned char) *name);
	return folded;
}

/* A node in "East" would miss the links of "east" without a word. */
static int check_spellings(const links_t *l)
{
	lb_instance_t *instance = l->reader->instance;
	char **groups = instance->node_groups.items;
	folded_t folded[LB_MAX_GROUPS];
	lb_vector_t named = {0};
	int rc = 0;

	for (uint32_t g = 1; g <= l->named_count && !rc; g++) {
		folded[g] = fold(l->names[g]);
		rc = lb_names_add(&named, folded[g].text, g, l->reader->err);
	}
	lb_names_sort(&named);
	for (size_t i = 0;
	     i < instance->nodes.count && !instance->warning.text[0]; i++) {
		const lb_name_t *like =
			groups[i] && l->group[i] == LB_ANY_GROUP
				? lb_names_find(&named, fold(groups[i]).text)
				: NULL;

		if (like)
			lb_fail(&instance->warning,
				"nodes[%zu].group: no link names \"%.60s\"; is "
				"it \"%.60s\"?",
				i, groups[i], l->names[like->index]);
	}
	free(named.items);
	return rc;
}

static int read_links(links_t *l)
{
	lb_reader_t *r = l->reader;
	char **groups = r->instance->node_groups.items;

	if (!l->group || !l->rules)
		return lb_fail(r->err, "out of memory");
	for (uint32_t i = 0; i < r->instance->nodes.count; i++) {
		l->group[i] = LB_ANY_GROUP;
		if (lb_names_add(&l->members, groups[i], i, r->err))
			return -1;
	}
	lb_names_sort(&l->members);
	if (lb_json_walk_list(&r->walk, r->list, read_link, l) ||
	    check_spellings(l))
		return -1;
	if (!l->named_count &&
	    lb_link_rule(l->rules, LB_ANY_GROUP, LB_ANY_GROUP).rate == 0)
		return 0;
	return fill_scales(l, &r->instance->problem.links);
}

int lb_reader_links(lb_reader_t *r)
{
	links_t l = {
		.reader = r,
		.group = calloc(r->instance->nodes.count, sizeof(uint32_t)),
		.rules = lb_link_rules_create(LB_MAX_NAMED_GROUPS),
	};
	int rc = read_links(&l);

	r->instance->problem.links.group = l.group;
	free(l.members.items);
	free(l.rules);
	return rc;
}
