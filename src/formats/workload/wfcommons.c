/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A workflow run in the JSON of WfCommons, schemas 1.2 to 1.5. */

#include <errno.h>
#include <json.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "formats/names.h"
#include "formats/text.h"
#include "formats/workload/readers.h"

#define MAX_MIB 64
#define NOT_ADDED UINT32_MAX

typedef struct {
	const char *id;
	json_object *parents, *measured; /* either may be NULL */
	size_t parent_count, next_parent;
	uint32_t job;
	bool on_path;
} step_t;

typedef struct {
	lb_workload_t *workload;
	step_t *steps;
	size_t count;
	lb_vector_t names;
	lb_error_t *err;
} reader_t;

static int read_text(const char *path, lb_vector_t *text, lb_error_t *err)
{
	gzFile file = gzopen(path, "rbe");
	char block[1 << 16], *end;
	int got = 0, rc = 0;

	if (!file)
		return lb_fail(err, "%s", strerror(errno));
	while (!rc && (got = gzread(file, block, sizeof(block))) > 0) {
		if (text->count + got > (size_t) MAX_MIB << 20)
			rc = lb_fail(err, "larger than %d MiB", MAX_MIB);
		else if ((end = lb_vector_grow(text, got, 1, err)))
			memcpy(end, block, got);
		else
			rc = -1;
	}
	if ((gzclose(file) != Z_OK || got < 0) && !rc)
		rc = lb_fail(err, "it cannot be read to its end");
	return rc || !lb_vector_grow(text, 1, 1, err) ? -1 : 0;
}

/* The member under either key, if it has that type; or NULL. */
static json_object *member(json_object *object, const char *key,
			   const char *older_key, json_type type)
{
	json_object *value = NULL;

	if (!json_object_object_get_ex(object, key, &value) && older_key)
		json_object_object_get_ex(object, older_key, &value);
	if (type == json_type_double &&
	    json_object_is_type(value, json_type_int))
		return value;
	return json_object_is_type(value, type) ? value : NULL;
}

static double number(json_object *object, const char *key,
		     const char *older_key)
{
	json_object *value = member(object, key, older_key, json_type_double);

	return value ? json_object_get_double(value) : NAN;
}

static const char *text_at(json_object *object, const char *key)
{
	return json_object_get_string(
		member(object, key, NULL, json_type_string));
}

static step_t *find(const reader_t *r, const char *id)
{
	const lb_name_t *name = id ? lb_names_find(&r->names, id) : NULL;

	return name ? &r->steps[name->index] : NULL;
}

/* From schema 1.5, run times are in a list of their own, and ids count. */
static int list_steps(reader_t *r, json_object *tasks, json_object *runs)
{
	r->count = json_object_array_length(tasks);
	if (!(r->steps = calloc(r->count + 1, sizeof(*r->steps))))
		return lb_fail(r->err, "out of memory");
	for (size_t s = 0; s < r->count; s++) {
		json_object *task = json_object_array_get_idx(tasks, s);
		step_t *step = &r->steps[s];

		if (!(step->id = text_at(task, runs ? "id" : "name")))
			return lb_fail(r->err, "task %zu has no name", s + 1);
		step->parents = member(task, "parents", NULL, json_type_array);
		if (step->parents)
			step->parent_count =
				json_object_array_length(step->parents);
		step->measured = runs ? NULL : task;
		step->job = NOT_ADDED;
		if (lb_names_add(&r->names, step->id, s, r->err))
			return -1;
	}
	lb_names_sort(&r->names);
	for (size_t s = 0; runs && s < json_object_array_length(runs); s++) {
		json_object *run = json_object_array_get_idx(runs, s);
		step_t *step = find(r, text_at(run, "id"));

		if (step)
			step->measured = run;
	}
	return 0;
}

static const char *parent_id(const step_t *step, size_t parent)
{
	const char *id = json_object_get_string(
		json_object_array_get_idx(step->parents, parent));

	return id ? id : "";
}

static int add_step(reader_t *r, step_t *step)
{
	double work_sec = number(step->measured, "runtimeInSeconds", "runtime");
	double cpus = number(step->measured, "coreCount", "cores");
	double bytes = number(step->measured, "memoryInBytes", NULL);
	lb_workload_job_t *job;

	if (!(work_sec >= 0 && work_sec <= LB_MAX_WORKLOAD_SEC))
		return lb_fail(r->err, "task '%.80s' has no run time",
			       step->id);
	step->job = r->workload->jobs.count;
	if (!(job = lb_workload_add_job(r->workload, r->err)))
		return -1;
	if (!(job->name = strdup(step->id)))
		return lb_fail(r->err, "out of memory");
	job->cpus = cpus > 1 ? (uint32_t) fmin(ceil(cpus), UINT32_MAX) : 1;
	job->node_count = 1;
	job->memory_mb = bytes > 0 ? ceil(bytes / (1 << 20)) : 0;
	for (size_t p = 0; p < step->parent_count; p++)
		if (lb_workload_add_after(r->workload,
					  find(r, parent_id(step, p))->job,
					  r->err))
			return -1;
	return lb_workload_add_task(r->workload, 0, work_sec, r->err);
}

/* Depth first, so that each task follows its parents. */
static int add_with_parents(reader_t *r, step_t **path)
{
	for (size_t depth = 1; depth;) {
		step_t *step = path[depth - 1], *parent;
		const char *id;

		step->on_path = true;
		if (step->next_parent == step->parent_count) {
			if (add_step(r, step))
				return -1;
			depth--;
			continue;
		}
		id = parent_id(step, step->next_parent++);
		if (!(parent = find(r, id)))
			return lb_fail(r->err,
				       "task '%.80s' has an unknown parent, "
				       "'%.80s'",
				       step->id, id);
		if (parent->job != NOT_ADDED)
			continue;
		if (parent->on_path)
			return lb_fail(r->err, "task '%.80s' depends on itself",
				       id);
		path[depth++] = parent;
	}
	return 0;
}

static int add_steps(reader_t *r)
{
	step_t **path = calloc(r->count + 1, sizeof(step_t *));
	int rc = 0;

	if (!path)
		return lb_fail(r->err, "out of memory");
	for (size_t s = 0; s < r->count && !rc; s++) {
		*path = &r->steps[s];
		if (r->steps[s].job == NOT_ADDED)
			rc = add_with_parents(r, path);
	}
	free(path);
	return rc;
}

static int read_workflow(reader_t *r, json_object *document)
{
	json_object *flow =
		member(document, "workflow", NULL, json_type_object);
	json_object *plan =
		member(flow, "specification", NULL, json_type_object);
	json_object *tasks =
		member(plan ? plan : flow, "tasks", "jobs", json_type_array);
	json_object *runs =
		member(member(flow, "execution", NULL, json_type_object),
		       "tasks", NULL, json_type_array);

	if (!tasks)
		return lb_fail(r->err,
			       "this JSON has no WfCommons \"workflow\" with "
			       "tasks; from sacct, use -P and not --json");
	return list_steps(r, tasks, runs) ? -1 : add_steps(r);
}

int lb_read_wfcommons(lb_workload_t *workload, const char *path,
		      lb_error_t *err)
{
	reader_t r = {.workload = workload, .err = err};
	enum json_tokener_error fault;
	json_object *document = NULL;
	lb_vector_t text = {0};
	int rc = read_text(path, &text, err);

	workload->format = "wfcommons";
	if (!rc) {
		document = json_tokener_parse_verbose(
			lb_text_skip_bom(text.items), &fault);
		rc = fault ? lb_fail(err, "bad JSON: %s",
				     json_tokener_error_desc(fault))
			   : read_workflow(&r, document);
	}
	json_object_put(document);
	free(text.items);
	free(r.steps);
	free(r.names.items);
	return rc;
}
