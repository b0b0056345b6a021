/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/learn/work.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/learn/median.h"
#include "core/learn/timing.h"

#define MOST_RUNS 4
#define LEAST_COMMON 4
/* Two runs are of the same work if they differ less than tasks do, or this. */
#define AGREEMENT 0.2
#define SHARE_OF_SPREAD 0.7
/* What a task that hit its time limit is taken to need, of what it had. */
#define TIMEOUT_FACTOR 1.25

/* How far a figure is believed. A better one replaces it; equal ones merge. */
typedef enum {
	ROUGH,
	AT_LEAST,
	EXACT
} grade_t;

typedef struct {
	uint32_t index;
	grade_t grade;
	double work, rounding, weight; /* a logarithm, its variance, its say */
} entry_t;

typedef struct {
	entry_t *entries;
	size_t count;
} table_t;

/* The latest array first, and in it a task's last attempt. */
static int _compare_runs(const void *left, const void *right)
{
	const lb_past_t *a = left, *b = right;

	if ((a->index == LB_NO_TASK) != (b->index == LB_NO_TASK))
		return a->index == LB_NO_TASK ? 1 : -1;
	if (a->id != b->id)
		return LB_COMPARE(b->id, a->id);
	if (a->index != b->index)
		return LB_COMPARE(a->index, b->index);
	return LB_COMPARE(b->end_sec, a->end_sec);
}

/* runs are those of one array; seconds has their times. */
static void _tabulate(table_t *table, const lb_past_t *runs, size_t count,
		      const double *seconds, const lb_paces_t *paces)
{
	for (size_t r = 0; r < count; r++) {
		const lb_past_t *run = &runs[r];
		bool timed_out = run->outcome == LB_RUN_TIMED_OUT;
		entry_t entry = {run->index, timed_out ? AT_LEAST : EXACT,
				 log(seconds[r] * lb_paces_speed(paces, run) *
				     (timed_out ? TIMEOUT_FACTOR : 1)),
				 lb_rounding_variance(seconds[r]), 1};

		if ((!timed_out && run->outcome != LB_RUN_COMPLETED) ||
		    (table->count &&
		     table->entries[table->count - 1].index == run->index))
			continue;
		if (run->disturbed || run->resumed)
			entry.grade = ROUGH;
		table->entries[table->count++] = entry;
	}
}

/* Whether both are of the same work, and by what log the later has grown. */
static bool _agree(const table_t *later, const table_t *earlier, double *growth,
		   double *scratch)
{
	double *changes = scratch, *sizes = scratch + later->count,
	       rounding = 0;
	size_t e = 0, count = 0;

	for (const entry_t *entry = later->entries;
	     entry < later->entries + later->count; entry++) {
		while (e < earlier->count &&
		       earlier->entries[e].index < entry->index)
			e++;
		if (e == earlier->count ||
		    earlier->entries[e].index != entry->index ||
		    entry->grade != EXACT || earlier->entries[e].grade != EXACT)
			continue;
		changes[count] = entry->work - earlier->entries[e].work;
		sizes[count++] = entry->work;
		rounding += entry->rounding + earlier->entries[e].rounding;
	}
	*growth = count ? lb_median(changes, count) : 0;
	return count < LEAST_COMMON ||
	       lb_robust_sigma(changes, count) <
		       fmax(AGREEMENT + sqrt(rounding / (double) count),
			    SHARE_OF_SPREAD * lb_robust_sigma(sizes, count));
}

static entry_t _merge(entry_t later, entry_t earlier)
{
	double weight = later.weight + earlier.weight;

	if (later.grade == AT_LEAST && earlier.grade != ROUGH) {
		later.work = fmax(later.work, earlier.work);
	} else if (earlier.grade > later.grade) {
		later = earlier;
	} else if (earlier.grade == later.grade &&
		   fabs(later.work - earlier.work) <
			   2 * (AGREEMENT +
				sqrt(later.rounding + earlier.rounding))) {
		later.work +=
			(earlier.work - later.work) * earlier.weight / weight;
		later.weight = weight;
	}
	return later;
}

/* known has room for both. */
static void _blend(table_t *known, const table_t *earlier, double growth,
		   double weight)
{
	size_t k = known->count, e = earlier->count, total = k + e, to = total;

	while (e) {
		entry_t entry = earlier->entries[e - 1];

		if (k && known->entries[k - 1].index > entry.index) {
			known->entries[--to] = known->entries[--k];
			continue;
		}
		entry.work += growth;
		entry.weight = weight;
		if (k && known->entries[k - 1].index == entry.index)
			entry = _merge(known->entries[--k], entry);
		known->entries[--to] = entry;
		e--;
	}
	memmove(known->entries + k, known->entries + to,
		(total - to) * sizeof(entry_t));
	known->count = k + total - to;
}

/* Returns how many of the array's runs gave a table. */
static uint32_t _read_runs(table_t *tables, entry_t *room,
			   const lb_past_t *runs, size_t count,
			   const lb_paces_t *paces, double *scratch)
{
	uint32_t found = 0;

	for (size_t first = 0, end = 1;
	     first < count && runs[first].index != LB_NO_TASK &&
	     found < MOST_RUNS;
	     end++) {
		if (end < count && runs[end].id == runs[first].id &&
		    runs[end].index != LB_NO_TASK)
			continue;
		tables[found] = (table_t){room + first, 0};
		lb_steady_times(runs + first, end - first, scratch);
		_tabulate(&tables[found], runs + first, end - first, scratch,
			  paces);
		found += tables[found].count > 0;
		first = end;
	}
	return found;
}

static void _combine(lb_work_t *work, table_t *known, const table_t *tables,
		     uint32_t table_count, double *scratch)
{
	double growth = 0;

	for (uint32_t t = 0; t < table_count; t++) {
		if (!_agree(known, &tables[t], &growth, scratch)) {
			work->erratic = t == 1 && table_count > 2 &&
					!_agree(&tables[1], &tables[2], &growth,
						scratch);
			break;
		}
		_blend(known, &tables[t], growth, ldexp(1, -(int) t));
		work->run_count++;
	}
	for (size_t k = 0; k < known->count && !work->erratic; k++)
		work->tasks[work->count++] = (lb_task_work_t){
			known->entries[k].index, exp(known->entries[k].work)};
}

int lb_work_learn(lb_work_t *work, lb_past_t *runs, size_t count,
		  const lb_paces_t *paces)
{
	entry_t *room = calloc(2 * count + 1, sizeof(*room));
	double *scratch = calloc(2 * count + 1, sizeof(double));
	table_t tables[MOST_RUNS];
	int rc = -1;

	*work = (lb_work_t){.tasks = calloc(count + 1, sizeof(lb_task_work_t))};
	if (room && scratch && work->tasks) {
		qsort(runs, count, sizeof(*runs), _compare_runs);
		_combine(work, &(table_t){room + count, 0}, tables,
			 _read_runs(tables, room, runs, count, paces, scratch),
			 scratch);
		rc = 0;
	}
	free(room);
	free(scratch);
	return rc;
}

bool lb_work_apply(const lb_work_t *work, const uint32_t *indices,
		   uint32_t count, double *work_sec)
{
	uint32_t known = 0;
	double median = 0;

	/* The first pass gathers the known tasks, and the second places them.
	 */
	for (int pass = 0; pass < 2; pass++) {
		size_t w = 0;

		for (uint32_t k = 0; k < count; k++) {
			bool found;

			while (w < work->count &&
			       work->tasks[w].index < indices[k])
				w++;
			found = w < work->count &&
				work->tasks[w].index == indices[k];
			if (pass)
				work_sec[k] = found ? work->tasks[w].work_sec
						    : median;
			else if (found)
				work_sec[known++] = work->tasks[w].work_sec;
		}
		if (!known || 2 * known < count)
			return false;
		if (!pass)
			median = lb_median(work_sec, known);
	}
	return true;
}
