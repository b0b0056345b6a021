/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job stream: settings, nodes, owners' load and jobs, in slurm.conf's syntax.
 */

#include "formats/workload/stream.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "core/solver/random.h"
#include "formats/config/hostlist.h"

#define STREAM_VERSION "1"
#define MAX_EPISODES 10000000

/* A Kind line, or the jobs of a Job line. */
typedef struct {
	const char *name;
	uint32_t first_job, job_count;
	lb_stream_line_t line[]; /* a kind's */
} named_t;

typedef struct {
	lb_stream_t *stream;
	lb_stream_node_fn visit;
	void *arg;
} node_visit_t;

bool lb_is_stream_line(const char *text)
{
	return lb_stream_line_kind(text) >= 0 ||
	       lb_line_opens_with(text, "version") ||
	       lb_line_opens_with(text, "nodename");
}

double lb_stream_draw(lb_stream_t *s, const lb_stream_line_t *line,
		      lb_stream_key_t key, double usual)
{
	return line->of[key].text ? lb_draw(&line->of[key].draw, &s->random)
				  : usual;
}

static int visit_node(const char *name, void *arg, lb_error_t *err)
{
	node_visit_t *v = arg;
	uint32_t node = lb_fleet_find(v->stream->fleet, name);

	if (node == LB_NO_NODE)
		return lb_fail(err, "there is no node '%.60s'", name);
	return v->visit(v->stream, node, v->arg);
}

int lb_stream_each_node(lb_stream_t *s, const char *list,
			lb_stream_node_fn visit, void *arg)
{
	return lb_hostlist_each(list, visit_node,
				&(node_visit_t){s, visit, arg}, s->err);
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const named_t *) a)->name, ((const named_t *) b)->name);
}

static named_t *add_name(lb_stream_t *s, void **tree, const char *name,
			 size_t more_bytes)
{
	named_t *named = calloc(1, sizeof(*named) + more_bytes), **kept = NULL;

	if (named) {
		named->name = name;
		kept = tsearch(named, tree, by_name);
	}
	if (kept && *kept == named)
		return named;
	free(named);
	if (kept)
		lb_fail(s->err, "an earlier line is named '%.60s' too", name);
	else
		lb_fail(s->err, "out of memory");
	return NULL;
}

/* Adds to found each named_t that the key's list names. */
static int find_names(lb_stream_t *s, void *const *tree, const char *list,
		      const char *what, lb_vector_t *found)
{
	char *copy = list ? strdup(list) : NULL, *rest = NULL;
	int rc = list && !copy ? lb_fail(s->err, "out of memory") : 0;

	for (char *name = copy ? strtok_r(copy, ", ", &rest) : NULL;
	     name && !rc; name = strtok_r(NULL, ", ", &rest)) {
		named_t **named =
			tfind(&(named_t){.name = name}, tree, by_name);
		named_t **slot =
			lb_vector_grow(found, 1, sizeof(named_t *), s->err);

		if (!named)
			rc = lb_fail(s->err, "no earlier line has %s=%.60s",
				     what, name);
		else if (!slot)
			rc = -1;
		else
			*slot = *named;
	}
	free(copy);
	return rc;
}

static int check_time(lb_stream_t *s, double sec)
{
	if (sec <= LB_MAX_WORKLOAD_SEC)
		return 0;
	return lb_fail(s->err, "the times go past the limit of %g s",
		       LB_MAX_WORKLOAD_SEC);
}

static int add_episodes(lb_stream_t *s, uint32_t node, void *arg)
{
	const lb_stream_line_t *line = arg;
	size_t count = (size_t) lb_stream_draw(s, line, LB_STREAM_COUNT, 1);
	double at_sec = lb_stream_draw(s, line, LB_STREAM_AT, 0);
	lb_vector_t *all = &s->workload->episodes;
	lb_episode_t *episode;

	if (all->count + count > MAX_EPISODES)
		return lb_fail(s->err, "more than the limit of %d episodes",
			       MAX_EPISODES);
	if (!(episode = lb_vector_grow(all, count, sizeof(*episode), s->err)))
		return -1;
	for (; count--; episode++) {
		episode->node = node;
		episode->from_sec = at_sec;
		episode->to_sec =
			at_sec +
			lb_stream_draw(s, line, LB_STREAM_FOR, INFINITY);
		episode->busy = fmin(
			lb_stream_draw(s, line, LB_STREAM_PERCENT, 100) / 100,
			1);
		at_sec = episode->to_sec +
			 lb_stream_draw(s, line, LB_STREAM_GAP, 0);
	}
	return 0;
}

/* One of the kinds, by lot, gives the keys that the line lacks. */
static void fill_in(lb_stream_t *s, lb_stream_line_t *line,
		    const lb_vector_t *kinds)
{
	const named_t *kind;

	if (!kinds->count)
		return;
	kind = ((named_t **) kinds
			->items)[lb_random_below(&s->random, kinds->count)];
	for (int k = 0; k < LB_STREAM_KEY_COUNT; k++)
		if (!line->of[k].text)
			line->of[k] = kind->line->of[k];
}

static int follow(lb_stream_t *s, const lb_vector_t *afters)
{
	named_t *const *earlier = afters->items;

	for (size_t a = 0; a < afters->count; a++)
		for (uint32_t j = 0; j < earlier[a]->job_count; j++)
			if (lb_workload_add_after(s->workload,
						  earlier[a]->first_job + j,
						  s->err))
				return -1;
	return 0;
}

static int add_jobs(lb_stream_t *s, const lb_stream_line_t *line,
		    const lb_vector_t *kinds, const lb_vector_t *afters)
{
	named_t *named = add_name(s, &s->jobs, line->of[LB_STREAM_JOB].text, 0);
	bool sequential = lb_stream_draw(s, line, LB_STREAM_SEQUENTIAL, 0);
	double at_sec = lb_stream_draw(s, line, LB_STREAM_AT, 0);
	/* Apart, so that another Gap leaves the jobs themselves as they are. */
	uint64_t gaps = lb_draw_seed(lb_random(&s->random), 0);

	if (!named)
		return -1;
	named->first_job = s->workload->jobs.count;
	named->job_count =
		(uint32_t) lb_stream_draw(s, line, LB_STREAM_COUNT, 1);
	for (uint32_t j = 0; j < named->job_count; j++) {
		lb_stream_line_t own = *line;

		fill_in(s, &own, kinds);
		if (check_time(s, at_sec) ||
		    lb_stream_add_job(s, &own, named->job_count > 1 ? j + 1 : 0,
				      at_sec) ||
		    (j && sequential ? lb_workload_add_after(
					       s->workload,
					       named->first_job + j - 1, s->err)
				     : follow(s, afters)))
			return -1;
		at_sec += lb_draw(&line->of[LB_STREAM_GAP].draw, &gaps);
	}
	return 0;
}

static int read_entry(lb_stream_t *s, char *text)
{
	lb_vector_t kinds = {0}, afters = {0};
	lb_stream_line_t line;
	named_t *kind;
	int rc;

	if (lb_stream_line_read(text, &line, s->err))
		return -1;
	if (line.opens_with == LB_STREAM_LOAD)
		return lb_stream_each_node(s, line.of[LB_STREAM_LOAD].text,
					   add_episodes, &line);
	if (line.opens_with == LB_STREAM_KIND) {
		kind = add_name(s, &s->kinds, line.of[LB_STREAM_KIND].text,
				sizeof(line));
		if (kind)
			*kind->line = line;
		return kind ? 0 : -1;
	}
	rc = find_names(s, &s->kinds, line.of[LB_STREAM_KIND].text, "Kind",
			&kinds) ||
	     find_names(s, &s->jobs, line.of[LB_STREAM_AFTER].text, "Job",
			&afters) ||
	     add_jobs(s, &line, &kinds, &afters);
	free(kinds.items);
	free(afters.items);
	return -rc;
}

static int read_settings(lb_run_settings_t *settings, char *text,
			 lb_error_t *err)
{
	char *key, *value;
	lb_error_t cause;
	int more;

	while ((more = lb_line_next_pair(&text, &key, &value, err)) > 0) {
		int setting = lb_setting_named(key);

		if (!strcasecmp(key, "Version")) {
			if (strcmp(value, STREAM_VERSION) != 0)
				return lb_fail(err,
					       "Version=%.20s: this lbhoa "
					       "reads version " STREAM_VERSION,
					       value);
		} else if (setting < 0) {
			return lb_fail(
				err,
				"unknown setting %.60s; other lines start "
				"with Job, Kind, Load or NodeName",
				key);
		} else if (lb_setting_read(settings, setting, value, &cause)) {
			return lb_fail(err, "%s=%.60s: %s", key, value,
				       cause.text);
		}
	}
	return more;
}

static int read_lines(lb_stream_t *s, const lb_lines_t *lines, lb_error_t *err)
{
	lb_run_settings_t *settings = &s->workload->settings;
	uint64_t sequence = 0;

	for (size_t n = 0; n < lines->count; n++) {
		lb_line_t *line = &lines->items[n];

		if (lb_stream_line_kind(line->text) >= 0 ||
		    lb_line_opens_with(line->text, "nodename"))
			continue;
		if (read_settings(settings, line->text, s->err))
			return lb_line_fail(line, err, "%s", s->err->text);
	}
	for (size_t n = 0; n < lines->count; n++) {
		lb_line_t *line = &lines->items[n];

		if (lb_stream_line_kind(line->text) < 0)
			continue;
		s->random = lb_draw_seed(lb_setting(settings, LB_SET_SEED),
					 ++sequence);
		if (read_entry(s, line->text))
			return lb_line_fail(line, err, "%s", s->err->text);
	}
	return lb_workload_sort(s->workload, err);
}

int lb_read_stream(lb_workload_t *workload, const char *path, lb_fleet_t *fleet,
		   lb_error_t *err)
{
	lb_error_t cause;
	lb_stream_t stream = {
		.workload = workload, .fleet = fleet, .err = &cause};
	lb_lines_t lines = {0};
	int rc = lb_lines_read(&lines, path, err);

	workload->format = "stream";
	if (!rc && !fleet->count)
		rc = lb_fleet_read_lines(fleet, &lines, true, err) ||
		     lb_fleet_finish(fleet, err);
	if (!rc)
		rc = read_lines(&stream, &lines, err);
	tdestroy(stream.kinds, free);
	tdestroy(stream.jobs, free);
	lb_lines_clear(&lines);
	return rc ? -1 : 0;
}
