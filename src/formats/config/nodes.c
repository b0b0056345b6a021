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

/* Whether one of a node's lines has the key, other than by NodeName=DEFAULT. */
static bool has_own(const lb_node_lines_t *all,
		    const lb_node_mention_t *mentions, size_t count,
		    lb_key_id_t id)
{
	for (size_t i = 0; i < count; i++) {
		const lb_node_line_t *line = &all->lines[mentions[i].line];

		if (line->set_on[id] == line->line)
			return true;
	}
	return false;
}

/* A node's own values put aside those from NodeName=DEFAULT. */
static bool applies(const lb_node_line_t *line, lb_key_id_t id, bool any_own)
{
	return any_own ? line->set_on[id] == line->line
		       : line->set_on[id] != NULL;
}

/* Set one field of a node from its mentions, which must agree. */
static int merge_key(const lb_node_lines_t *all,
		     const lb_node_mention_t *mentions, size_t count,
		     lb_key_id_t id, lb_node_config_t *node, lb_error_t *err)
{
	const lb_config_key_t *key = &lb_config_keys[id];
	char *field = (char *) node + key->offset;
	bool any_own = has_own(all, mentions, count, id);
	const lb_line_t *first = NULL;

	for (size_t i = 0; i < count; i++) {
		const lb_node_line_t *line = &all->lines[mentions[i].line];
		const lb_line_t *set_on = line->set_on[id];
		const char *value = (const char *) &line->values + key->offset;

		if (!applies(line, id, any_own))
			continue;
		if (!first) {
			first = set_on;
			memcpy(field, value, key->size);
		} else if (memcmp(field, value, key->size) != 0) {
			return lb_line_fail(set_on, err,
					    "node %s already has another %s, "
					    "from %s:%u: keep one",
					    node->name, key->name, first->path,
					    first->number);
		}
	}
	if (id == LB_KEY_SPEED)
		node->speed_given = first != NULL;
	return 0;
}

/* Unlike the other keys, a node's Busy values add up. */
static int merge_busy(lb_node_lines_t *all, const lb_node_mention_t *mentions,
		      size_t count, lb_config_t *config, lb_node_config_t *node,
		      lb_error_t *err)
{
	bool any_own = has_own(all, mentions, count, LB_KEY_BUSY);
	lb_busy_list_t *lists = calloc(count, sizeof(*lists));
	size_t used = 0;
	int rc = 0;

	if (!lists)
		return lb_line_fail(all->lines[mentions->line].line, err,
				    "out of memory");
	for (size_t i = 0; i < count; i++) {
		const lb_node_line_t *line = &all->lines[mentions[i].line];

		if (applies(line, LB_KEY_BUSY, any_own) &&
		    (!used || lists[used - 1].text != line->busy))
			lists[used++] = (lb_busy_list_t){
				line->busy, line->set_on[LB_KEY_BUSY]};
	}
	if (used)
		rc = lb_calendars_assign(&all->calendars, lists, used, config,
					 node, err);
	free(lists);
	return rc;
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
		lb_node_config_t *node = &config->nodes[config->node_count++];

		count = 1;
		while (start + count < total &&
		       !strcmp(first->name, first[count].name))
			count++;
		*node = lb_node_config_defaults;
		node->name = first->name;
		first->name = NULL;
		for (lb_key_id_t id = 0; id < LB_KEY_COUNT; id++)
			if (lb_config_keys[id].per_node && id != LB_KEY_BUSY &&
			    merge_key(all, first, count, id, node, err))
				return -1;
		if (merge_busy(all, first, count, config, node, err))
			return -1;
	}
	return 0;
}

void lb_node_lines_clear(lb_node_lines_t *all)
{
	for (size_t i = 0; i < all->mention_count; i++)
		free(all->mentions[i].name);
	free(all->mentions);
	free(all->lines);
	lb_calendars_clear(&all->calendars);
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
