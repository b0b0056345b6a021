/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Rates between groups of nodes. Only wildcards reach the nodes whose group no
 * link names, so to the solver all those are one group.
 */

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/instance/reader.h"
#include "formats/names.h"

/* The wildcard, and the group of a node until a link names its own. */
#define ANY (LB_MAX_GROUPS - 1)

typedef struct {
	double rate; /* 0 if there is no such entry */
	size_t index;
} entry_t;

typedef struct {
	lb_reader_t *reader;
	lb_vector_t members; /* the nodes, by their group's name */
	uint32_t *group, named_count;
	const char *names[LB_MAX_GROUPS];
	entry_t *entries; /* one for each pair of groups */
} links_t;

static entry_t *entry_of(const links_t *l, size_t g, size_t h)
{
	return &l->entries[g < h ? h * (h + 1) / 2 + g : g * (g + 1) / 2 + h];
}

static int read_group(links_t *l, json_object *item, size_t side,
		      uint32_t *group)
{
	json_object *value = json_object_array_get_idx(item, side);
	const char *field = side ? "[1]" : "[0]", *name;
	const lb_name_t *member;

	*group = ANY;
	if (lb_reader_name(l->reader, field, value, &name))
		return -1;
	if (name && !strcmp(name, "*"))
		return 0;
	member = name ? lb_names_find(&l->members, name) : NULL;
	if (!member)
		return lb_reader_fail(l->reader, field, value,
				      "the \"group\" of a node, or \"*\"");
	*group = l->group[member->index];
	if (*group != ANY)
		return 0;
	if (l->named_count == ANY)
		return lb_fail(l->reader->err,
			       "links[%zu]: more than the limit of %d groups",
			       l->reader->index, ANY);
	*group = l->named_count++;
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
	entry_t *entry;
	double rate;

	r->index = index;
	if (lb_reader_check_triple(r, item, "[group, group, rate]") ||
	    read_group(l, item, 0, &g) || read_group(l, item, 1, &h) ||
	    lb_reader_divisor(r, "[2]", json_object_array_get_idx(item, 2),
			      &rate))
		return -1;
	entry = entry_of(l, g, h);
	if (entry->rate && entry->rate != rate)
		return lb_fail(r->err,
			       "links[%zu]: the rate %g contradicts the %g of "
			       "links[%zu]; a link has one rate, both ways",
			       index, rate, entry->rate, entry->index);
	*entry = (entry_t){rate, index};
	return 0;
}

/* From the most specific entry that fits. */
static int find_rate(const links_t *l, uint32_t g, uint32_t h, double *rate)
{
	const entry_t *of_g = entry_of(l, g, ANY), *of_h = entry_of(l, h, ANY);
	double general = entry_of(l, ANY, ANY)->rate;

	*rate = entry_of(l, g, h)->rate;
	if (*rate)
		return 0;
	if (of_g->rate && of_h->rate && of_g->rate != of_h->rate)
		return lb_fail(l->reader->err,
			       "links[%zu] and links[%zu] give different rates "
			       "between \"%.60s\" and \"%.60s\"; add an entry "
			       "for that pair",
			       of_h->index, of_g->index, l->names[h],
			       l->names[g]);
	*rate = fmax(of_g->rate, of_h->rate);
	if (!*rate)
		*rate = general ? general : 1;
	return 0;
}

static int fill_scales(const links_t *l, lb_links_t *links)
{
	uint32_t count = l->named_count;
	double *scale;

	for (size_t i = 0; i < l->reader->instance->nodes.count; i++) {
		if (l->group[i] == ANY) {
			l->group[i] = l->named_count;
			count = l->named_count + 1;
		}
	}
	links->scale = scale =
		calloc((size_t) count * count + 1, sizeof(*scale));
	if (!scale)
		return lb_fail(l->reader->err, "out of memory");
	for (uint32_t g = 0; g < count; g++) {
		for (uint32_t h = 0; h <= g; h++) {
			double rate;

			if (find_rate(l, g < l->named_count ? g : ANY,
				      h < l->named_count ? h : ANY, &rate))
				return -1;
			scale[g * count + h] = scale[h * count + g] = 1 / rate;
		}
	}
	links->group_count = count;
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

	for (uint32_t g = 0; g < l->named_count && !rc; g++) {
		folded[g] = fold(l->names[g]);
		rc = lb_names_add(&named, folded[g].text, g, l->reader->err);
	}
	lb_names_sort(&named);
	for (size_t i = 0;
	     i < instance->nodes.count && !instance->warning.text[0]; i++) {
		const lb_name_t *like =
			groups[i] && l->group[i] == ANY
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

	if (!l->group || !l->entries)
		return lb_fail(r->err, "out of memory");
	for (uint32_t i = 0; i < r->instance->nodes.count; i++) {
		l->group[i] = ANY;
		if (lb_names_add(&l->members, groups[i], i, r->err))
			return -1;
	}
	lb_names_sort(&l->members);
	if (lb_json_walk_list(&r->walk, r->list, read_link, l) ||
	    check_spellings(l))
		return -1;
	if (!l->named_count && !entry_of(l, ANY, ANY)->rate)
		return 0;
	return fill_scales(l, &r->instance->problem.links);
}

int lb_reader_links(lb_reader_t *r)
{
	links_t l = {
		.reader = r,
		.group = calloc(r->instance->nodes.count, sizeof(uint32_t)),
		.entries = calloc(LB_MAX_GROUPS * (LB_MAX_GROUPS + 1) / 2,
				  sizeof(entry_t)),
	};
	int rc = read_links(&l);

	r->instance->problem.links.group = l.group;
	free(l.members.items);
	free(l.entries);
	return rc;
}
