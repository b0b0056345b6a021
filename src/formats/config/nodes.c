/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/nodes.h"

#include <string.h>

#include "formats/config/grow.h"
#include "formats/config/hostlist.h"

#define MAX_MENTIONS 500000

struct lb_node_mention {
	char *name;
	size_t line;
};

static int add_mention(const char *name, void *arg, lb_error_t *err)
{
	lb_node_lines_t *all = arg;
	lb_node_mention_t *items;
	char *copy;

	if (all->mention_count == MAX_MENTIONS)
		return lb_fail(err, "more than %d node names: check the ranges",
			       MAX_MENTIONS);
	if (!(items = lb_grow(all->mentions, all->mention_count,
			      sizeof(*items))))
		return lb_fail(err, "out of memory");
	all->mentions = items;
	if (!(copy = strdup(name)))
		return lb_fail(err, "out of memory");
	items[all->mention_count++] =
		(lb_node_mention_t){copy, all->line_count - 1};
	return 0;
}

int lb_node_lines_add(lb_node_lines_t *all, const char *hostlist,
		      const lb_node_line_t *line, lb_error_t *err)
{
	lb_node_line_t *items =
		lb_grow(all->lines, all->line_count, sizeof(*items));

	if (!items)
		return lb_fail(err, "out of memory");
	all->lines = items;
	items[all->line_count++] = *line;
	return lb_hostlist_each(hostlist, add_mention, all, err);
}

static int compare_mentions(const void *left, const void *right)
{
	const lb_node_mention_t *a = left, *b = right;
	int order = strcmp(a->name, b->name);

	return order ? order : (a->line > b->line) - (a->line < b->line);
}

/*
 * Set one field of a node from its mentions: from those whose own line has
 * the key, or else from those that have it by NodeName=DEFAULT.
 */
static int merge_key(const lb_node_lines_t *all,
		     const lb_node_mention_t *mentions, size_t count,
		     size_t key_index, lb_node_config_t *node, lb_error_t *err)
{
	const lb_config_key_t *key = &lb_config_keys[key_index];
	char *field = (char *) node + key->offset;
	const lb_line_t *first = NULL;
	bool any_own = false;

	for (size_t i = 0; i < count; i++) {
		const lb_node_line_t *line = &all->lines[mentions[i].line];

		any_own |= line->set_on[key_index] == line->line;
	}
	for (size_t i = 0; i < count; i++) {
		const lb_node_line_t *line = &all->lines[mentions[i].line];
		const lb_line_t *set_on = line->set_on[key_index];
		const char *value = (const char *) &line->values + key->offset;

		if (!set_on || (any_own && set_on != line->line))
			continue;
		if (!first) {
			first = set_on;
			memcpy(field, value, key->size);
		} else if (memcmp(field, value, key->size) != 0) {
			return lb_line_fail(set_on, err,
					    "node %s already has another %s, "
					    "from %s:%u: keep one",
					    mentions->name, key->name,
					    first->path, first->number);
		}
	}
	return 0;
}

int lb_node_lines_merge(lb_node_lines_t *all, lb_config_t *config,
			lb_error_t *err)
{
	size_t total = all->mention_count, count;

	if (!total)
		return 0;
	if (!(config->nodes = calloc(total, sizeof(*config->nodes))))
		return lb_line_fail(all->lines->line, err, "out of memory");
	qsort(all->mentions, total, sizeof(*all->mentions), compare_mentions);
	for (size_t start = 0; start < total; start += count) {
		lb_node_mention_t *first = &all->mentions[start];
		lb_node_config_t node = lb_node_config_defaults;

		count = 1;
		while (start + count < total &&
		       !strcmp(first->name, first[count].name))
			count++;
		for (size_t key = 0; lb_config_keys[key].name; key++)
			if (merge_key(all, first, count, key, &node, err))
				return -1;
		node.name = first->name;
		first->name = NULL;
		config->nodes[config->node_count++] = node;
	}
	return 0;
}

void lb_node_lines_clear(lb_node_lines_t *all)
{
	for (size_t i = 0; i < all->mention_count; i++)
		free(all->mentions[i].name);
	free(all->mentions);
	free(all->lines);
	*all = (lb_node_lines_t){0};
}

static int compare_name(const void *name, const void *node)
{
	return strcmp(name, ((const lb_node_config_t *) node)->name);
}

const lb_node_config_t *lb_config_node(const lb_config_t *config,
				       const char *name)
{
	const lb_node_config_t *node = NULL;

	if (name && config->node_count)
		node = bsearch(name, config->nodes, config->node_count,
			       sizeof(*node), compare_name);
	return node ? node : &lb_node_config_defaults;
}
