/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/workload/fleet.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/config/busy.h"
#include "formats/names.h"
#include "formats/text.h"

int lb_fleet_configure(lb_fleet_t *fleet, const char *path, lb_error_t *err)
{
	struct stat status;

	if (path && stat(path, &status))
		return lb_fail(err, "%s: %s", path, strerror(errno));
	fleet->config = lb_config_load(path ? path : "", err);
	return fleet->config ? 0 : -1;
}

bool lb_fleet_file_is_json(const char *path)
{
	struct stat status;
	char head[4096] = "";
	FILE *file;

	/* A slurm.conf may include others, so it is never read from a pipe. */
	if (stat(path, &status) || !S_ISREG(status.st_mode) ||
	    lb_path_has_extension(path, "json") || !(file = fopen(path, "re")))
		return true;
	head[fread(head, 1, sizeof(head) - 1, file)] = '\0';
	fclose(file);
	return *lb_text_start(head) == '{' || *lb_text_start(head) == '[';
}

int lb_fleet_read(lb_fleet_t *fleet, const char *path, lb_error_t *err)
{
	lb_lines_t lines = {0};
	lb_text_t text = {0};
	lb_error_t cause;
	int rc;

	if (lb_fleet_file_is_json(path)) {
		rc = lb_text_read(path, &text, &cause) ||
		     lb_fleet_read_json(fleet, text.data, &cause);
		free(text.data);
		return rc ? lb_fail(err, "%s: %s", path, cause.text) : 0;
	}
	rc = lb_lines_read(&lines, path, err) ||
	     lb_fleet_read_lines(fleet, &lines, false, err) ||
	     lb_fleet_keep_partitions(fleet, &lines, err);
	lb_lines_clear(&lines);
	if (!rc && !fleet->count)
		return lb_fail(err,
			       "%s: expected JSON, or a slurm.conf with "
			       "NodeName lines",
			       path);
	return -rc;
}

int lb_fleet_add(lb_fleet_t *fleet, const char *name,
		 const lb_fleet_node_t *node, lb_error_t *err)
{
	lb_fleet_node_t *added = NULL;

	if (fleet->count == LB_MAX_FLEET_NODES)
		lb_fail(err, "more than the limit of %d nodes",
			LB_MAX_FLEET_NODES);
	else if (node->cpus > LB_MAX_FLEET_NODE_CPUS)
		lb_fail(err, "more than the limit of %d CPUs on a node",
			LB_MAX_FLEET_NODE_CPUS);
	else
		added = lb_vector_grow(&fleet->node_store, 1, sizeof(*added),
				       err);
	if (!added) {
		free(node->ready_sec);
		return -1;
	}
	fleet->nodes = fleet->node_store.items;
	fleet->count++;
	*added = *node;
	return (added->name = strdup(name)) ? 0 : lb_fail(err, "out of memory");
}

static int keep_window(const lb_window_t *window, span_t entry, void *arg,
		       lb_error_t *err)
{
	lb_vector_t *windows = arg;
	lb_window_t *kept;

	(void) entry;
	if (windows->count == LB_MAX_WINDOWS)
		return lb_fail(err, "more than %d windows", LB_MAX_WINDOWS);
	if (!(kept = lb_vector_grow(windows, 1, sizeof(*kept), err)))
		return -1;
	*kept = *window;
	return 0;
}

const lb_calendar_t *lb_fleet_calendar(lb_fleet_t *fleet, const char *busy,
				       lb_error_t *err)
{
	lb_calendar_t **calendar = lb_vector_grow(&fleet->calendars, 1,
						  sizeof(lb_calendar_t *), err);
	const lb_window_t *clash[2];
	lb_vector_t windows = {0};

	if (calendar && !lb_busy_each(busy, keep_window, &windows, err) &&
	    !(*calendar = lb_calendar_new(windows.items, windows.count, clash)))
		lb_fail(err, "%s",
			clash[0] ? "two windows overlap with different levels"
				 : "out of memory");
	free(windows.items);
	return calendar ? *calendar : NULL;
}

static void apply_config(const lb_config_t *config, lb_fleet_node_t *node,
			 bool with_links)
{
	const lb_node_config_t *given = lb_config_node(config, node->name);

	if (given->speed_given) {
		node->speed = given->speed;
		node->speed_given = true;
	}
	if (given->bandwidth_bps > 0)
		node->bandwidth_bps = given->bandwidth_bps;
	if (given->calendar)
		node->calendar = config->calendars[given->calendar - 1];
	if (with_links)
		node->group = given->group;
}

static void note_strangers(lb_fleet_t *fleet)
{
	const lb_config_t *config = fleet->config;
	const char *first = NULL;
	size_t count = 0;

	for (size_t n = 0; n < config->node_count; n++) {
		const lb_node_config_t *node = &config->nodes[n];

		if (node->speed_given &&
		    lb_fleet_find(fleet, node->name) == LB_NO_NODE && !count++)
			first = node->name;
	}
	if (first && fleet->count && !*fleet->warning.text)
		lb_fail(&fleet->warning,
			"lbhoa.conf has speeds for nodes that are not among "
			"those used: %.60s (%zu in all)",
			first, count);
}

int lb_fleet_finish(lb_fleet_t *fleet, lb_error_t *err)
{
	const lb_config_t *config = fleet->config;
	bool with_links = !fleet->scales && config->link_scale;

	if (!(fleet->groups = calloc(fleet->count + 1, sizeof(uint32_t))))
		return lb_fail(err, "out of memory");
	for (uint32_t i = 0; i < fleet->count; i++) {
		apply_config(config, &fleet->nodes[i], with_links);
		fleet->groups[i] = fleet->nodes[i].group;
		if (lb_names_add(&fleet->names, fleet->nodes[i].name, i, err))
			return -1;
	}
	fleet->links.group = fleet->groups;
	fleet->links.scale = with_links ? config->link_scale : fleet->scales;
	if (with_links)
		fleet->links.group_count = config->group_count;
	lb_names_sort(&fleet->names);
	for (uint32_t i = 0; i < fleet->count; i++)
		if (lb_fleet_find(fleet, fleet->nodes[i].name) != i)
			return lb_fail(err, "two nodes are named '%.60s'",
				       fleet->nodes[i].name);
	note_strangers(fleet);
	return 0;
}

uint32_t lb_fleet_find(const lb_fleet_t *fleet, const char *name)
{
	const lb_name_t *found = lb_names_find(&fleet->names, name);

	return found ? found->index : LB_NO_NODE;
}

bool lb_fleet_speeds_differ(const lb_fleet_t *fleet)
{
	for (uint32_t i = 1; i < fleet->count; i++)
		if (fleet->nodes[i].speed != fleet->nodes[0].speed)
			return true;
	return false;
}

void lb_fleet_clear(lb_fleet_t *fleet)
{
	for (uint32_t i = 0; i < fleet->count; i++) {
		free(fleet->nodes[i].name);
		free(fleet->nodes[i].ready_sec);
	}
	for (size_t c = 0; c < fleet->calendars.count; c++)
		lb_calendar_free(
			((lb_calendar_t **) fleet->calendars.items)[c]);
	free(fleet->node_store.items);
	free(fleet->calendars.items);
	free(fleet->names.items);
	free(fleet->groups);
	free(fleet->scales);
	lb_config_free(fleet->config);
	*fleet = (lb_fleet_t){0};
}
