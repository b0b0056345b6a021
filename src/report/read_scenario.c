/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One item of a results file's "scenarios". */

#include <string.h>

#include "report/fields.h"

#define MEMBER(key) lb_field_member(&field, key)

typedef struct {
	const lb_scenario_names_t *names;
	lb_scenario_t *scenario;
} reader_t;

/* A missing word is the first. */
static int read_word(lb_field_t field, const char *const *words, int count,
		     const char *wanted, int *out)
{
	*out = 0;
	if (!field.value)
		return 0;
	for (; *out < count; ++*out)
		if (!strcmp(json_object_get_string(field.value), words[*out]))
			return 0;
	return lb_field_expected(field, wanted);
}

static int read_node(const reader_t *r, lb_field_t field)
{
	lb_result_node_t *node = lb_vector_grow(&r->scenario->nodes, 1,
						sizeof(*node), field.err);

	return !node ||
	       lb_field_new_name(MEMBER("name"), r->names->nodes,
				 &node->name) ||
	       lb_field_text(MEMBER("description"), &node->description) ||
	       lb_field_count(MEMBER("cpus"), 1, LB_MAX_NODE_CPUS, &node->cpus);
}

static int read_setup(const reader_t *r, lb_field_t field)
{
	lb_setup_t *setup = lb_vector_grow(&r->scenario->setups, 1,
					   sizeof(*setup), field.err);
	int role;

	if (!setup ||
	    lb_field_new_name(MEMBER("name"), r->names->setups, &setup->name) ||
	    lb_field_text(MEMBER("description"), &setup->description) ||
	    read_word(MEMBER("role"), lb_role_names, LB_ROLE_COUNT,
		      "\"baseline\", \"rival\" or \"subject\"", &role))
		return -1;
	for (const lb_setup_t *other = r->scenario->setups.items; other < setup;
	     other++)
		if (role && other->role == (lb_role_t) role)
			return lb_field_fail(MEMBER("role"),
					     "\"%.60s\" is already the %s",
					     other->name, lb_role_names[role]);
	setup->role = role;
	return 0;
}

static int read_target(const reader_t *r, lb_field_t field)
{
	static const char wanted[] = "one of the scenario's set-ups";
	lb_target_t *target = lb_vector_grow(&r->scenario->targets, 1,
					     sizeof(*target), field.err);

	if (!target ||
	    lb_field_known_name(MEMBER("setup"), r->names->setups, wanted,
				&target->setup) ||
	    lb_field_known_name(MEMBER("against"), r->names->setups, wanted,
				&target->against) ||
	    lb_field_number(MEMBER("gain"), -1, 1, &target->gain))
		return -1;
	if (target->setup == target->against)
		return lb_field_expected(MEMBER("against"), "another set-up");
	return 0;
}

static int read_list(const reader_t *r, lb_field_t list, size_t least,
		     size_t most, int (*read)(const reader_t *, lb_field_t))
{
	size_t count;

	if (lb_field_list(list, least, most, &count))
		return -1;
	for (size_t i = 0; i < count; i++) {
		lb_field_t item = lb_field_item(&list, i);

		if (lb_field_object(item) || read(r, item))
			return -1;
	}
	return 0;
}

int lb_field_scenario(lb_field_t field, json_object *scenario_names,
		      const lb_scenario_names_t *names, lb_scenario_t *scenario)
{
	reader_t r = {names, scenario};
	int goal;

	if (lb_field_object(field) ||
	    lb_field_new_name(MEMBER("name"), scenario_names,
			      &scenario->name) ||
	    lb_field_text(MEMBER("description"), &scenario->description) ||
	    read_word(MEMBER("measure"), lb_goal_names, LB_GOAL_COUNT,
		      "\"makespan\" or \"mean_response\"", &goal) ||
	    (MEMBER("ideal").value &&
	     lb_field_number(MEMBER("ideal"), 0, LB_MAX_RESULT_SEC,
			     &scenario->ideal_sec)) ||
	    read_list(&r, MEMBER("nodes"), 1, LB_MAX_RESULT_NODES, read_node) ||
	    read_list(&r, MEMBER("setups"), 1, LB_MAX_SETUPS, read_setup) ||
	    read_list(&r, MEMBER("targets"), 0, LB_MAX_SETUPS, read_target))
		return -1;
	scenario->goal = goal;
	return 0;
}
