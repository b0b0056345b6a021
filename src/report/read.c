/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A results file: its outline, its runs and their jobs. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/json_walk.h"
#include "report/fields.h"

#define MEMBER(key) lb_field_member(&field, key)
#define A_NODE "one of the scenario's nodes"

/* In the order in which they can be read, whatever the file's order. */
enum {
	SCENARIOS,
	RUNS,
	JOBS,
	LIST_COUNT
};

static const char *const list_keys[] = {"scenarios", "runs", "jobs"};

typedef struct {
	uint32_t scenario, run;
} run_place_t;

typedef struct {
	lb_json_walk_t walk;
	lb_results_t *results;
	const char *list_at[LIST_COUNT];
	int list; /* the one being read */
	json_object *head, *scenario_names;
	lb_scenario_names_t names[LB_MAX_SCENARIOS];
	lb_vector_t run_places;
	lb_error_t *err;
} reader_t;

static lb_scenario_t *scenario_at(const reader_t *r, size_t index)
{
	return LB_ITEMS(lb_scenario_t, r->results->scenarios) + index;
}

static lb_run_t *run_at(const reader_t *r, run_place_t place)
{
	return LB_ITEMS(lb_run_t, scenario_at(r, place.scenario)->runs) +
	       place.run;
}

static int read_scenario(reader_t *r, lb_field_t field)
{
	lb_scenario_names_t *names;
	lb_scenario_t *scenario;

	if (field.index >= LB_MAX_SCENARIOS)
		return lb_field_fail(field, "the limit is %d scenarios",
				     LB_MAX_SCENARIOS);
	names = r->names + field.index;
	*names = (lb_scenario_names_t){json_object_new_object(),
				       json_object_new_object(),
				       json_object_new_object()};
	scenario = lb_vector_grow(&r->results->scenarios, 1, sizeof(*scenario),
				  r->err);
	if (!scenario || !names->nodes || !names->setups || !names->types)
		return lb_fail(r->err, "out of memory");
	return lb_field_scenario(field, r->scenario_names, names, scenario);
}

static int read_time(lb_field_t field, double least_sec, double *sec)
{
	return lb_field_number(field, least_sec, LB_MAX_RESULT_SEC, sec);
}

static int read_outside_load(lb_field_t list, json_object *node_names,
			     lb_run_t *run)
{
	size_t count;

	if (lb_field_list(list, 0, LB_MAX_RESULT_NODES, &count))
		return -1;
	for (size_t i = 0; i < count; i++) {
		lb_field_t field = lb_field_item(&list, i);
		lb_outside_load_t *load = lb_vector_grow(
			&run->outside_load, 1, sizeof(*load), list.err);

		if (!load || lb_field_object(field) ||
		    lb_field_known_name(MEMBER("node"), node_names, A_NODE,
					&load->node) ||
		    read_time(MEMBER("start"), 0, &load->start_sec) ||
		    read_time(MEMBER("end"), load->start_sec, &load->end_sec))
			return -1;
	}
	return 0;
}

static int read_cpu_used(lb_field_t field, json_object *node_names,
			 lb_run_t *run)
{
	size_t node_count = json_object_object_length(node_names);

	if (!field.value)
		return 0;
	if (lb_field_object(field))
		return -1;
	if (!(run->cpu_used = calloc(node_count, sizeof(double))))
		return lb_fail(field.err, "out of memory");
	for (size_t i = 0; i < node_count; i++)
		run->cpu_used[i] = NAN;
	json_object_object_foreach(field.value, name, value)
	{
		json_object *node = json_object_object_get(node_names, name);

		if (!node)
			return lb_field_fail(MEMBER(name), "not " A_NODE);
		/* A measured share may be a little over 1. */
		if (value &&
		    lb_field_number(MEMBER(name), 0, 2,
				    run->cpu_used + json_object_get_int(node)))
			return -1;
	}
	return 0;
}

static int read_run(reader_t *r, lb_field_t field)
{
	run_place_t *place =
		lb_vector_grow(&r->run_places, 1, sizeof(*place), r->err);
	const lb_scenario_names_t *names;
	lb_scenario_t *scenario;
	uint32_t setup, repeat = 1;
	lb_run_t *run;

	if (!place || lb_field_object(field) ||
	    lb_field_known_name(MEMBER("scenario"), r->scenario_names,
				"one of the scenarios", &place->scenario))
		return -1;
	scenario = scenario_at(r, place->scenario);
	names = r->names + place->scenario;
	if (lb_field_known_name(MEMBER("setup"), names->setups,
				"one of the scenario's set-ups", &setup) ||
	    (MEMBER("repeat").value &&
	     lb_field_count(MEMBER("repeat"), 1, LB_MAX_REPEATS, &repeat)))
		return -1;
	if (lb_scenario_run(scenario, setup, repeat))
		return lb_field_fail(field, "an earlier run has the same "
					    "scenario, set-up and repeat");
	place->run = scenario->runs.count;
	if (!(run = lb_vector_grow(&scenario->runs, 1, sizeof(*run), r->err)))
		return -1;
	*run = (lb_run_t){.setup = setup, .repeat = repeat};
	return read_outside_load(MEMBER("outside_load"), names->nodes, run) ||
	       read_cpu_used(MEMBER("cpu_used"), names->nodes, run);
}

static int read_type(lb_field_t field, json_object *names,
		     lb_scenario_t *scenario, uint32_t *type)
{
	json_object *known;
	char *name, **kept;

	if (lb_field_text(field, &name))
		return -1;
	if (json_object_object_get_ex(names, name, &known)) {
		*type = json_object_get_int(known);
		free(name);
		return 0;
	}
	*type = scenario->types.count;
	kept = lb_vector_grow(&scenario->types, 1, sizeof(*kept), field.err);
	if (!kept) {
		free(name);
		return -1;
	}
	*kept = name;
	if (*type >= LB_MAX_JOB_TYPES)
		return lb_field_fail(field, "the limit is %d types",
				     LB_MAX_JOB_TYPES);
	if (json_object_object_add(names, name, json_object_new_int(*type)))
		return lb_fail(field.err, "out of memory");
	return 0;
}

static int read_job_nodes(const reader_t *r, lb_field_t field,
			  run_place_t place, lb_result_job_t *job)
{
	const lb_scenario_t *scenario = scenario_at(r, place.scenario);
	lb_field_t list = MEMBER("nodes");
	lb_run_t *run = run_at(r, place);
	uint32_t *nodes, most_cpus = LB_MAX_NODE_CPUS;
	size_t count;

	job->first_node = run->job_nodes.count;
	if (lb_field_list(list, 1, scenario->nodes.count, &count) ||
	    !(nodes = lb_vector_grow(&run->job_nodes, count, sizeof(*nodes),
				     r->err)))
		return -1;
	job->node_count = count;
	for (size_t i = 0; i < count; i++) {
		if (lb_field_known_name(lb_field_item(&list, i),
					r->names[place.scenario].nodes, A_NODE,
					nodes + i))
			return -1;
		if (most_cpus > lb_scenario_node(scenario, nodes[i])->cpus)
			most_cpus = lb_scenario_node(scenario, nodes[i])->cpus;
	}
	job->cpus = 1;
	if (!MEMBER("cpus").value)
		return 0;
	return lb_field_count(MEMBER("cpus"), 1, most_cpus, &job->cpus);
}

static int read_job(reader_t *r, lb_field_t field)
{
	lb_result_job_t *job;
	run_place_t place;
	uint32_t run;

	if (!r->run_places.count)
		return lb_field_fail(field, "\"runs\" is empty");
	if (lb_field_object(field) ||
	    lb_field_count(MEMBER("run"), 0, r->run_places.count - 1, &run))
		return -1;
	place = LB_ITEMS(run_place_t, r->run_places)[run];
	job = lb_vector_grow(&run_at(r, place)->jobs, 1, sizeof(*job), r->err);
	return !job || lb_field_text(MEMBER("name"), &job->name) ||
	       read_time(MEMBER("submit"), 0, &job->submit_sec) ||
	       read_time(MEMBER("start"), job->submit_sec, &job->start_sec) ||
	       read_time(MEMBER("end"), job->start_sec, &job->end_sec) ||
	       read_type(MEMBER("type"), r->names[place.scenario].types,
			 scenario_at(r, place.scenario), &job->type) ||
	       read_job_nodes(r, field, place, job);
}

static int read_item(void *context, size_t index, json_object *item)
{
	static int (*const read[])(reader_t *, lb_field_t) = {
		read_scenario, read_run, read_job};
	reader_t *r = context;
	lb_field_t list = {.key = list_keys[r->list]};

	return read[r->list](r, (lb_field_t){item, &list, NULL, index, r->err});
}

static int skip_item(void *context, size_t index, json_object *item)
{
	(void) context, (void) index, (void) item;
	return 0;
}

/* Notes where the long lists are, and keeps the other members in head. */
static int survey_member(void *context, const char *key)
{
	reader_t *r = context;
	json_object *value;

	for (int list = 0; list < LIST_COUNT; list++) {
		if (strcmp(key, list_keys[list]) != 0)
			continue;
		if (r->list_at[list])
			return lb_fail(r->err, "\"%s\" is there twice", key);
		r->list_at[list] = r->walk.at;
		return lb_json_walk_list(&r->walk, key, skip_item, NULL);
	}
	if (lb_json_walk_value(&r->walk, &value))
		return -1;
	if (!json_object_object_add(r->head, key, value))
		return 0;
	json_object_put(value);
	return lb_fail(r->err, "out of memory");
}

static lb_field_t head_field(const reader_t *r, const char *key)
{
	return (lb_field_t){json_object_object_get(r->head, key), NULL, key, 0,
			    r->err};
}

static int read_head(reader_t *r)
{
	lb_field_t version = head_field(r, "version");
	lb_field_t notes = head_field(r, "notes");
	size_t count;

	if (!json_object_is_type(version.value, json_type_int) ||
	    json_object_get_int(version.value) != LB_RESULTS_VERSION)
		return lb_field_expected(
			version,
			"1, the format of results that this lbhoa reads");
	if (lb_field_text(head_field(r, "title"), &r->results->title) ||
	    lb_field_list(notes, 0, 100, &count))
		return -1;
	for (size_t i = 0; i < count; i++) {
		char **note = lb_vector_grow(&r->results->notes, 1,
					     sizeof(*note), r->err);

		if (!note || lb_field_text(lb_field_item(&notes, i), note))
			return -1;
	}
	return 0;
}

static int read_document(reader_t *r)
{
	if (lb_json_walk_document(&r->walk, survey_member, r) || read_head(r))
		return -1;
	for (r->list = 0; r->list < LIST_COUNT; r->list++) {
		const char *key = list_keys[r->list];

		if (!r->list_at[r->list])
			return lb_fail(r->err, "the list \"%s\" is missing",
				       key);
		r->walk.at = r->list_at[r->list];
		if (lb_json_walk_list(&r->walk, key, read_item, r))
			return -1;
	}
	if (!r->run_places.count)
		return lb_fail(r->err, "\"runs\" is empty");
	for (size_t i = 0; i < r->run_places.count; i++)
		if (!run_at(r, LB_ITEMS(run_place_t, r->run_places)[i])
			     ->jobs.count)
			return lb_fail(r->err,
				       "runs[%zu]: no job has \"run\": %zu", i,
				       i);
	return 0;
}

lb_results_t *lb_results_parse(const char *text, lb_error_t *err)
{
	reader_t r = {.results = calloc(1, sizeof(*r.results)),
		      .head = json_object_new_object(),
		      .scenario_names = json_object_new_object(),
		      .err = err};
	int rc = -1;

	if (!r.results || !r.head || !r.scenario_names) {
		lb_fail(err, "out of memory");
	} else if (!lb_json_walk_open(&r.walk, text, err)) {
		rc = read_document(&r);
		lb_json_walk_close(&r.walk);
	}
	for (size_t i = 0; i < LB_MAX_SCENARIOS; i++) {
		json_object_put(r.names[i].nodes);
		json_object_put(r.names[i].setups);
		json_object_put(r.names[i].types);
	}
	json_object_put(r.head);
	json_object_put(r.scenario_names);
	free(r.run_places.items);
	if (!rc)
		return r.results;
	lb_results_free(r.results);
	return NULL;
}
