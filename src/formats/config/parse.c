/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/parse.h"

#include <stdlib.h>
#include <string.h>

#include "core/knowledge/calendar_windows.h"
#include "formats/config/links.h"
#include "formats/config/nodes.h"
#include "formats/config/type_rules.h"

typedef struct {
	lb_config_t *config;
	lb_node_line_t defaults; /* the NodeName=DEFAULT lines so far */
	lb_node_lines_t node_lines;
	lb_link_lines_t link_lines;
	const lb_line_t *line;		       /* the one being read */
	const lb_line_t *set_on[LB_KEY_COUNT]; /* for the cluster's keys */
} parser_t;

static int read_value(const lb_config_key_t *key, const char *value,
		      void *record, lb_error_t *err)
{
	if (key->read(value, (char *) record + key->offset))
		return 0;
	return lb_fail(err, "bad %s \"%.60s\": expected %s", key->name, value,
		       key->expected);
}

static int set_node_key(parser_t *parser, lb_node_line_t *node,
			const lb_config_key_t *key, const char *value,
			lb_error_t *err)
{
	const lb_line_t **set_on = &node->set_on[key - lb_config_keys];

	if (*set_on == node->line)
		return lb_fail(err, "%s is given twice: keep one", key->name);
	*set_on = node->line;
	if (key == &lb_config_keys[LB_KEY_GROUP])
		return lb_link_lines_group(&parser->link_lines, value,
					   &node->values.group, err);
	if (key != &lb_config_keys[LB_KEY_BUSY])
		return read_value(key, value, &node->values, err);
	node->busy = value;
	return lb_calendars_check(&parser->node_lines.calendars, value, err);
}

/* node is NULL unless the line started with NodeName. */
static int set_key(parser_t *parser, lb_node_line_t *node, const char *name,
		   const char *value, lb_error_t *err)
{
	const lb_config_key_t *key;

	if (!strcasecmp(name, "NodeName"))
		return lb_fail(err, "NodeName must start a line");
	if (!strcasecmp(name, "DefaultType"))
		return lb_fail(err, "DefaultType must start a line");
	if (!strcasecmp(name, "Link"))
		return lb_fail(err, "Link must start a line");
	if (!strcasecmp(name, "Rate"))
		return lb_fail(err,
			       "Rate belongs on a line that starts with Link=");
	if (lb_is_rule_condition(name))
		return lb_fail(
			err,
			"%s belongs on a line that starts with DefaultType=",
			name);
	if (!(key = lb_config_key(name, err)))
		return -1;
	if (key->per_node && !node)
		return lb_fail(
			err, "%s belongs on a line that starts with NodeName=",
			key->name);
	if (!key->per_node && node)
		return lb_fail(err,
			       "%s is for the whole cluster: put it on a line "
			       "of its own",
			       key->name);
	if (node)
		return set_node_key(parser, node, key, value, err);
	parser->set_on[key - lb_config_keys] = parser->line;
	return read_value(key, value, parser->config, err);
}

static int read_line(parser_t *parser, const lb_line_t *line, lb_error_t *err)
{
	lb_node_line_t node = parser->defaults;
	char *rest = line->text, *name, *value, *hosts = NULL;
	int rc;

	node.line = parser->line = line;
	for (size_t i = 0;
	     (rc = lb_line_next_pair(&rest, &name, &value, err)) > 0; i++) {
		if (!i && !strcasecmp(name, "DefaultType"))
			return lb_type_rules_add(parser->config, value, rest,
						 err);
		if (!i && !strcasecmp(name, "Link"))
			return lb_link_lines_add(&parser->link_lines, line,
						 value, rest, err);
		if (!i && !strcasecmp(name, "NodeName"))
			hosts = value;
		else if (set_key(parser, hosts ? &node : NULL, name, value,
				 err))
			return -1;
	}
	if (rc || !hosts)
		return rc;
	if (strcasecmp(hosts, "DEFAULT") != 0)
		return lb_node_lines_add(&parser->node_lines, hosts, &node,
					 err);
	parser->defaults = node;
	return 0;
}

/* Blames the later line of the two, and names the other. */
static int check_thresholds(const parser_t *parser,
			    const lb_thresholds_t *values, lb_key_id_t light,
			    lb_key_id_t heavy, lb_error_t *err)
{
	const lb_line_t *light_on = parser->set_on[light];
	const lb_line_t *heavy_on = parser->set_on[heavy];
	bool blame_light = !heavy_on || (light_on && light_on > heavy_on);
	const lb_line_t *other_on = blame_light ? heavy_on : light_on;
	lb_error_t other = {"its default"};

	if (values->light < values->heavy)
		return 0;
	if (other_on)
		lb_fail(&other, "from %s:%u", other_on->path, other_on->number);
	return lb_line_fail(blame_light ? light_on : heavy_on, err,
			    "%s=%g must be %s %s=%g, %s",
			    lb_config_keys[blame_light ? light : heavy].name,
			    100 * (blame_light ? values->light : values->heavy),
			    blame_light ? "below" : "above",
			    lb_config_keys[blame_light ? heavy : light].name,
			    100 * (blame_light ? values->heavy : values->light),
			    other.text);
}

/*
 * A node that both lost and took jobs would pass them round for ever: whether
 * it took them by a move, or by placement, which takes light load for none.
 */
static int settle_moves(const parser_t *parser, lb_error_t *err)
{
	const lb_thresholds_t *cpu = &parser->config->policy.cpu;
	lb_move_rules_t *moves = &parser->config->moves;
	lb_key_id_t above = LB_KEY_MOVE_ABOVE, below = LB_KEY_MOVE_BELOW;
	lb_error_t cause;

	if (!parser->set_on[above]) {
		moves->above = cpu->heavy;
		above = LB_KEY_CPU_HEAVY;
	}
	if (!parser->set_on[below]) {
		moves->below = cpu->light;
		below = LB_KEY_CPU_LIGHT;
	}
	if (check_thresholds(parser,
			     &(lb_thresholds_t){moves->below, moves->above},
			     below, above, &cause) ||
	    check_thresholds(parser,
			     &(lb_thresholds_t){cpu->light, moves->above},
			     LB_KEY_CPU_LIGHT, above, &cause))
		return lb_fail(err, "%s, or moves would loop", cause.text);
	return 0;
}

static int read_lines(parser_t *parser, lb_lines_t *lines, lb_error_t *err)
{
	const lb_policy_t *policy = &parser->config->policy;
	lb_error_t cause;

	for (size_t i = 0; i < lines->count; i++)
		if (read_line(parser, &lines->items[i], &cause))
			return lb_line_fail(&lines->items[i], err, "%s",
					    cause.text);
	if (check_thresholds(parser, &policy->cpu, LB_KEY_CPU_LIGHT,
			     LB_KEY_CPU_HEAVY, err) ||
	    check_thresholds(parser, &policy->net, LB_KEY_NET_LIGHT,
			     LB_KEY_NET_HEAVY, err) ||
	    settle_moves(parser, err) ||
	    lb_link_lines_merge(&parser->link_lines, parser->config, err))
		return -1;
	return lb_node_lines_merge(&parser->node_lines, parser->config, err);
}

lb_config_t *lb_config_parse(lb_lines_t *lines, lb_error_t *err)
{
	parser_t parser = {.config = malloc(sizeof(lb_config_t))};

	if (!parser.config) {
		lb_fail(err, "out of memory for the configuration");
		return NULL;
	}
	*parser.config = lb_config_defaults;
	if (read_lines(&parser, lines, err)) {
		lb_config_free(parser.config);
		parser.config = NULL;
	}
	lb_node_lines_clear(&parser.node_lines);
	lb_link_lines_clear(&parser.link_lines);
	return parser.config;
}

void lb_config_free(lb_config_t *config)
{
	if (!config)
		return;
	for (size_t i = 0; i < config->node_count; i++)
		free(config->nodes[i].name);
	free(config->nodes);
	for (uint32_t i = 0; i < config->calendar_count; i++)
		lb_calendar_free(config->calendars[i]);
	free(config->calendars);
	free(config->type_rules);
	free(config->link_scale);
	free(config);
}
