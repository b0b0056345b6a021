/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes one job from a line of a job stream. */

#include <math.h>
#include <stdio.h>

#include "core/number.h"
#include "core/solver/random.h"
#include "formats/workload/stream.h"

static int add_task(lb_stream_t *s, uint32_t index, double work_sec)
{
	return lb_workload_add_task(s->workload, index,
				    fmin(work_sec, LB_MAX_WORKLOAD_SEC),
				    s->err);
}

static int add_listed_tasks(lb_stream_t *s, const char *list, uint32_t wanted)
{
	uint32_t count = 0;

	for (const char *at = list;; at++) {
		size_t len;
		double work_sec;

		at += strspn(at, " ");
		len = strcspn(at, ",");
		if (!lb_read_decimal(at, len, LB_MAX_WORKLOAD_SEC, &work_sec))
			return lb_fail(s->err,
				       "Work: expected seconds at '%.20s'", at);
		if (add_task(s, count++, work_sec))
			return -1;
		if (!*(at += len))
			break;
	}
	/* Otherwise 1,5 might be one job's time. */
	if (count != wanted)
		return lb_fail(s->err,
			       "Work lists %u times, so it needs Tasks=%u; "
			       "decimals take a point",
			       count, count);
	return 0;
}

static int add_tasks(lb_stream_t *s, const lb_stream_line_t *line)
{
	const lb_stream_value_t *work = &line->of[LB_STREAM_WORK];
	uint32_t count = (uint32_t) lb_stream_draw(s, line, LB_STREAM_TASKS, 1);

	if (!work->text)
		return lb_fail(s->err, "a job needs Work, in seconds");
	if (count > LB_MAX_TASKS)
		return lb_fail(s->err, "an array has at most %d tasks",
			       LB_MAX_TASKS);
	if (!work->draw.kind)
		return add_listed_tasks(s, work->text, count);
	for (uint32_t t = 0; t < count; t++)
		if (add_task(s, t, lb_draw(&work->draw, &s->random)))
			return -1;
	return 0;
}

static int keep_pairs(lb_stream_t *s, lb_workload_job_t *job,
		      const lb_hint_table_t *table)
{
	lb_vector_t *all = &s->workload->pairs;
	lb_pair_t *pairs;

	if (!table->pair_count)
		return 0;
	if (all->count + table->pair_count > LB_MAX_PAIRS)
		return lb_fail(s->err, "more than the limit of %d pairs",
			       LB_MAX_PAIRS);
	pairs = lb_vector_grow(all, table->pair_count, sizeof(*pairs), s->err);
	if (!pairs)
		return -1;
	for (size_t p = 0; p < table->pair_count; p++) {
		pairs[p] = table->pairs[p];
		pairs[p].cost_sec =
			fmin(pairs[p].cost_sec, LB_MAX_WORKLOAD_SEC);
	}
	job->pair_count = table->pair_count;
	return 0;
}

static int add_pairs(lb_stream_t *s, lb_workload_job_t *job, const char *comm)
{
	uint32_t *indices = calloc(job->task_count, sizeof(*indices));
	lb_hint_table_t table = {0};
	lb_hints_t *hints = NULL;
	char *token = NULL;
	int rc = -1;

	if (!indices || asprintf(&token, "comm:%s", comm) < 0) {
		free(indices);
		return lb_fail(s->err, "out of memory");
	}
	for (uint32_t t = 0; t < job->task_count; t++)
		indices[t] = t;
	if ((hints = lb_hints_parse(token, NULL, 0, s->err)) &&
	    !lb_hints_expand(hints, indices, job->task_count, LB_MAX_HINT_PAIRS,
			     &table, s->err)) {
		rc = keep_pairs(s, job, &table);
		lb_hint_table_clear(&table);
	}
	lb_hints_free(hints);
	free(token);
	free(indices);
	return rc;
}

typedef struct {
	uint32_t seen, chosen;
} lot_t;

static int offer_home(lb_stream_t *s, uint32_t node, void *arg)
{
	lot_t *lot = arg;

	if (!lb_random_below(&s->random, ++lot->seen))
		lot->chosen = node;
	return 0;
}

static int name_job(lb_stream_t *s, const lb_stream_line_t *line,
		    lb_workload_job_t *job, uint32_t number)
{
	const char *name = line->of[LB_STREAM_JOB].text;
	const char *user = line->of[LB_STREAM_USER].text;

	if (!number)
		job->name = strdup(name);
	else if (asprintf(&job->name, "%.200s.%u", name, number) < 0)
		job->name = NULL;
	if (!job->name ||
	    (user && !(job->user = lb_workload_text(s->workload, user))))
		return lb_fail(s->err, "out of memory");
	return 0;
}

int lb_stream_add_job(lb_stream_t *s, const lb_stream_line_t *line,
		      uint32_t number, double submit_sec)
{
	lb_workload_job_t *job = lb_workload_add_job(s->workload, s->err);
	const char *homes = line->of[LB_STREAM_HOME].text;
	const char *comm = line->of[LB_STREAM_COMM].text;
	bool hinted = lb_stream_draw(s, line, LB_STREAM_HINTS, 1);
	lot_t home = {0, LB_NO_NODE};

	if (!job || name_job(s, line, job, number) || add_tasks(s, line) ||
	    (comm && add_pairs(s, job, comm)) ||
	    (homes && lb_stream_each_node(s, homes, offer_home, &home)))
		return -1;
	job->submit_sec = submit_sec;
	job->limit_sec =
		lb_stream_draw(s, line, LB_STREAM_TIME_LIMIT, INFINITY);
	job->node_count =
		(uint32_t) lb_stream_draw(s, line, LB_STREAM_NODES, 0);
	job->cpus = (uint32_t) lb_stream_draw(s, line, LB_STREAM_CPUS,
					      fmax(job->node_count, 1));
	job->memory_mb = ceil(lb_stream_draw(s, line, LB_STREAM_MEMORY, 0));
	if (hinted)
		job->type = (lb_job_type_t) lb_stream_draw(
			s, line, LB_STREAM_TYPE, LB_TYPE_NONE);
	job->is_array = line->of[LB_STREAM_TASKS].text != NULL;
	job->tells_work = hinted && job->is_array;
	job->tells_pairs = hinted && job->pair_count;
	job->movable = lb_stream_draw(s, line, LB_STREAM_MOVE, 0);
	job->throttle =
		(uint32_t) lb_stream_draw(s, line, LB_STREAM_THROTTLE, 0);
	job->home = home.chosen;
	job->threads = (uint32_t) lb_stream_draw(s, line, LB_STREAM_THREADS, 0);
	job->uses_mb = lb_stream_draw(s, line, LB_STREAM_USES, 0);
	job->transfer_bytes =
		1e6 * lb_stream_draw(s, line, LB_STREAM_TRANSFER, 0);
	if (job->cpus < job->node_count)
		return lb_fail(s->err, "CPUs counts over all Nodes, so it "
				       "cannot be fewer");
	if (!(job->limit_sec > 0))
		job->limit_sec = INFINITY;
	return 0;
}
