/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The nodes of `lbhoa plan`, with the keys that only a simulation needs. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/config/values.h"
#include "formats/instance/reader.h"
#include "formats/text.h"
#include "formats/workload/fleet.h"

typedef struct {
	lb_reader_t reader;
	lb_fleet_t *fleet;
} context_t;

static int read_bandwidth(lb_reader_t *r, json_object *value, double *bps)
{
	if (!value)
		return 0;
	if (lb_read_bandwidth_bps(span_of(json_object_get_string(value)), bps))
		return 0;
	return lb_reader_fail(r, ".bandwidth", value,
			      "bits a second, such as \"100M\" or \"10G\"");
}

static int read_extras(context_t *c, json_object *item, lb_fleet_node_t *node)
{
	json_object *memory = json_object_object_get(item, "memory_mb");
	json_object *weight = json_object_object_get(item, "weight");
	json_object *busy = json_object_object_get(item, "busy");
	lb_reader_t *r = &c->reader;
	lb_error_t cause;

	if (memory && !((node->memory_mb = lb_reader_number(memory)) >= 1 &&
			node->memory_mb < 1e12))
		return lb_reader_fail(r, ".memory_mb", memory, "megabytes");
	if (weight &&
	    !lb_reader_is_whole(lb_reader_number(weight), 0, UINT32_MAX))
		return lb_reader_fail(r, ".weight", weight, "a whole number");
	node->weight = weight ? (uint32_t) lb_reader_number(weight) : 1;
	if (busy && !(node->calendar = lb_fleet_calendar(
			      c->fleet, json_object_get_string(busy), &cause)))
		return lb_fail(r->err, "nodes[%zu].busy: %s", r->index,
			       cause.text);
	return read_bandwidth(r, json_object_object_get(item, "bandwidth"),
			      &node->bandwidth_bps);
}

static int read_node(void *context, size_t index, json_object *item)
{
	context_t *c = context;
	const lb_instance_t *instance = c->reader.instance;
	const lb_node_t *given = (lb_node_t *) instance->nodes.items + index;
	const lb_links_t *links = &instance->problem.links;
	const char *name = lb_instance_node_name(instance, index);
	size_t ready_bytes = given->slots * sizeof(double);
	lb_fleet_node_t node = {
		.speed = given->speed,
		.speed_given = true,
		.cpus = given->slots,
		.memory_mb = INFINITY,
		.group = links->group_count ? links->group[index] : 0};
	char numbered[32];

	c->reader.index = index;
	if (node.speed < 1e-6 || node.speed > 1e6)
		return lb_reader_fail(&c->reader, ".speed",
				      json_object_object_get(item, "speed"),
				      "a speed from 1e-6 to 1e6");
	if (read_extras(c, item, &node))
		return -1;
	if (given->ready_sec) {
		if (!(node.ready_sec = malloc(ready_bytes)))
			return lb_fail(c->reader.err, "out of memory");
		memcpy(node.ready_sec, given->ready_sec, ready_bytes);
	}
	snprintf(numbered, sizeof(numbered), "#%zu", index);
	return lb_fleet_add(c->fleet, name ? name : numbered, &node,
			    c->reader.err);
}

static int read_member(void *context, const char *key)
{
	context_t *c = context;
	json_object *other = NULL;
	int rc;

	if (!strcmp(key, "nodes"))
		return lb_json_walk_list(&c->reader.walk, key, read_node, c);
	rc = lb_json_walk_value(&c->reader.walk, &other);
	json_object_put(other);
	return rc;
}

static int keep_links(lb_fleet_t *fleet, const lb_links_t *links,
		      lb_error_t *err)
{
	size_t bytes = sizeof(double) * links->group_count * links->group_count;

	if (!bytes)
		return 0;
	if (!(fleet->scales = malloc(bytes)))
		return lb_fail(err, "out of memory");
	memcpy(fleet->scales, links->scale, bytes);
	fleet->links.group_count = links->group_count;
	return 0;
}

static int read_document(lb_fleet_t *fleet, lb_instance_t *instance,
			 const char *json, lb_error_t *err)
{
	context_t c = {{.instance = instance, .list = "nodes", .err = err},
		       fleet};
	int rc;

	if (lb_instance_read_json(instance, json, err))
		return -1;
	if (!instance->has_nodes)
		return lb_fail(err, "expected {\"nodes\": [{\"speed\": 1}]}");
	fleet->warning = instance->warning;
	if (lb_json_walk_open(&c.reader.walk, json, err))
		return -1;
	rc = lb_json_walk_document(&c.reader.walk, read_member, &c);
	lb_json_walk_close(&c.reader.walk);
	return rc ? -1 : keep_links(fleet, &instance->problem.links, err);
}

int lb_fleet_read_json(lb_fleet_t *fleet, const char *json, lb_error_t *err)
{
	lb_instance_t instance = {0};
	char *wrapped = NULL;
	int rc;

	if (*lb_text_start(json) == '[' &&
	    asprintf(&wrapped, "{\"nodes\":%s}", lb_text_skip_bom(json)) < 0)
		return lb_fail(err, "out of memory");
	rc = read_document(fleet, &instance, wrapped ? wrapped : json, err);
	lb_instance_clear(&instance);
	free(wrapped);
	return rc;
}
