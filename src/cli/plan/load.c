/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/plan/load.h"

#include <stdlib.h>
#include <string.h>

#include "cli/input.h"

/* FILE takes the place that its content calls for. */
typedef struct {
	lb_input_t nodes, json, work, comm;
	const lb_input_t *guessed; /* FILE, if it could have been the other */
	lb_instance_t *instance;
	lb_error_t err;
} loader_t;

const char *lb_plan_input_name(const lb_plan_request_t *request)
{
	const char *paths[] = {request->path, request->nodes_path,
			       request->work_path, request->comm_path};

	for (size_t i = 0; i < sizeof(paths) / sizeof(*paths); i++)
		if (paths[i])
			return lb_cli_input_name(paths[i]);
	return "the problem";
}

static bool is_json(const lb_input_t *file)
{
	return lb_path_has_extension(file->path, "json") ||
	       (!lb_path_has_extension(file->path, "csv tsv") &&
		strchr("{[", *lb_text_start(file->text.data)));
}

static lb_input_t *find_place(loader_t *l, const lb_input_t *file)
{
	lb_input_t *place;

	if (is_json(file))
		return &l->json;
	if (l->work.path ||
	    lb_comm_form(file->path, file->text.data) != LB_COMM_TABLE)
		return &l->comm;
	if (l->comm.path)
		return &l->work;
	place = lb_comm_is_in_table(file->text.data) ? &l->comm : &l->work;
	l->guessed = place;
	return place;
}

static int place_file(loader_t *l, const char *path)
{
	lb_input_t file = {.path = path}, *place;

	if (lb_input_load(&file, &l->err))
		return -1;
	place = find_place(l, &file);
	if (place->path) {
		free(file.text.data);
		return lb_fail(&l->err,
			       "%s: is not JSON, and --comm gives the pair "
			       "costs already",
			       lb_cli_input_name(path));
	}
	*place = file;
	return 0;
}

static int read_json(loader_t *l, lb_input_t *input)
{
	lb_instance_t *instance = l->instance;
	lb_error_t cause;
	int rc;

	if (!input->path)
		return 0;
	if (lb_input_load(input, &l->err))
		return -1;
	rc = lb_instance_read_json(instance, input->text.data, &cause);
	if (!rc && instance->warning.text[0]) {
		lb_cli_warn("%s: warning: %s", lb_cli_input_name(input->path),
			    instance->warning.text);
		instance->warning.text[0] = '\0';
	}
	if (!rc && !instance->has_nodes)
		rc = lb_fail(&cause, "the list \"nodes\" is missing%s",
			     input == &l->json ? "; add it, --speeds or --nodes"
					       : "");
	return lb_input_close(input, rc, &cause, &l->err);
}

/* Marks a part as given. */
static int claim(loader_t *l, const lb_input_t *input, bool *is_given,
		 const char *key)
{
	if (*is_given)
		return lb_fail(&l->err,
			       "%s: the JSON has \"%s\" already; give them in "
			       "one place",
			       lb_cli_input_name(input->path), key);
	*is_given = true;
	return 0;
}

static int admit_guess(loader_t *l, const lb_input_t *input)
{
	lb_error_t cause = l->err;

	if (input != l->guessed)
		return -1;
	return lb_fail(&l->err, "%s (read as %s)", cause.text,
		       input == &l->work
			       ? "work; pair costs go after --comm"
			       : "pair costs; work goes after --work");
}

static int read_work(loader_t *l)
{
	if (!l->work.path)
		return 0;
	if (claim(l, &l->work, &l->instance->has_tasks, "tasks"))
		return -1;
	if (lb_input_work(&l->work, &l->instance->tasks, &l->err))
		return admit_guess(l, &l->work);
	return 0;
}

static int read_comm(loader_t *l)
{
	lb_instance_t *instance = l->instance;
	lb_tasks_t *tasks = &instance->tasks;
	lb_pair_t *pairs;
	lb_comm_t comm;

	if (!l->comm.path)
		return 0;
	if (claim(l, &l->comm, &instance->has_pairs, "comm"))
		return -1;
	instance->has_json_tasks &= tasks->count > 0;
	if (lb_input_comm(&l->comm, tasks, &comm, &l->err))
		return admit_guess(l, &l->comm);
	instance->has_tasks = true;
	instance->pairs = comm.pairs;
	pairs = comm.pairs.items;
	for (size_t i = 0; i < comm.pairs.count; i++) {
		pairs[i].a = lb_tasks_find(tasks, pairs[i].a) - tasks->items;
		pairs[i].b = lb_tasks_find(tasks, pairs[i].b) - tasks->items;
	}
	return 0;
}

static int scale_costs(lb_instance_t *instance, double factor, lb_error_t *err)
{
	lb_anchor_t *anchors = instance->anchors.items;

	for (size_t i = 0; i < instance->anchors.count; i++)
		anchors[i].cost_sec *= factor;
	if (lb_comm_scale(&instance->pairs, factor, err))
		return -1;
	instance->problem.pair_count = instance->pairs.count;
	return 0;
}

static int load(loader_t *l, const lb_plan_request_t *request)
{
	lb_instance_t *instance = l->instance;
	const char *name = lb_plan_input_name(request);
	lb_error_t cause;

	if (request->speeds &&
	    lb_instance_read_speeds(instance, request->speeds, &cause))
		return lb_plan_usage("--speeds: %s", cause.text);
	if (request->path && place_file(l, request->path))
		return lb_cli_fail("%s", l->err.text);
	if (!instance->has_nodes && !l->nodes.path && !l->json.path)
		return lb_cli_fail("%s: is not JSON, so it has no nodes; add "
				   "--speeds 1,0.5,2x8 or --nodes FILE",
				   name);
	if (read_json(l, &l->nodes) || read_json(l, &l->json) || read_work(l) ||
	    read_comm(l))
		return lb_cli_fail("%s", l->err.text);
	if (lb_instance_finish(instance, &cause))
		return lb_cli_fail("%s: %s", name, cause.text);
	if (scale_costs(instance, request->comm_scale, &cause))
		return lb_cli_fail("--comm-scale: %s", cause.text);
	return LB_EXIT_OK;
}

int lb_plan_load(const lb_plan_request_t *request, lb_instance_t *instance)
{
	loader_t l = {.nodes.path = request->nodes_path,
		      .work.path = request->work_path,
		      .comm.path = request->comm_path,
		      .instance = instance};
	int status = load(&l, request);

	free(l.json.text.data);
	free(l.work.text.data);
	free(l.comm.text.data);
	return status;
}
