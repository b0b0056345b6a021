/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Simulated annealing of one graph's partition.
 *
 * The energy is the sum over nodes of rate * (end - level)^2 / (2 * depth),
 * with the level one depth below the usual end. Near that end, it changes by
 * the work that a move spends or saves on ties; the depth says how much
 * imbalance that is worth. The depth shrinks to nothing on the finest graph.
 */

#include <string.h>

#include "core/solver/multilevel/cooling.h"
#include "core/solver/random.h"
#include "core/solver/record.h"

#define TICKS_PER_TRIAL 12
#define MAX_TRADE 128
#define MIN_BATCH 128
/* A vertex can have any number of ties, so a batch can take any time. */
#define MAX_UNMETERED_TICKS 32768

/* Odds, in 1024. */
#define STRAY_ODDS 164	/* that a vertex with its partner tries elsewhere */
#define ONWARD_ODDS 388 /* that a chain leads on to a third node */
#define SECOND_CHAIN_ODDS 590
#define URGENT_ODDS 920 /* that a trial is of a late node, at the end */

typedef struct {
	lb_parts_t *parts;
	lb_graph_t *graph;
	lb_record_t record;
	lb_cooling_t cooling;
	uint64_t random, ticks;
	uint32_t chains; /* to try after a move is refused */
} refine_t;

static inline bool happens(refine_t *r, uint32_t odds)
{
	return lb_random_below(&r->random, 1024) < odds;
}

static inline bool accepts(refine_t *r, double energy)
{
	return lb_metropolis(&r->random, energy, r->cooling.temperature);
}

static inline uint32_t shift_ticks(const refine_t *r, uint32_t v)
{
	return TICKS_PER_TRIAL + lb_tie_count(&r->graph->pairs, v) +
	       (r->parts->plain ? 0 : 2 * lb_tie_count(&r->graph->anchors, v));
}

static inline double rise(const refine_t *r, uint32_t node, double added_sec)
{
	const lb_part_t *part = &r->parts->parts[node];
	double was_sec = part->end_sec - part->level_sec;
	double is_sec = was_sec + added_sec;

	/* x + |x| is twice its positive part, without a branch. */
	was_sec += fabs(was_sec);
	is_sec += fabs(is_sec);
	return (is_sec - was_sec) * r->cooling.per_depth * 0.125 *
	       (is_sec + was_sec) * part->rate;
}

static inline void note_end(refine_t *r, uint32_t node)
{
	const lb_part_t *part = &r->parts->parts[node];

	lb_record_end(&r->record, node,
		      part->count ? part->end_sec : -INFINITY);
}

static void record_best(refine_t *r)
{
	uint32_t nodes = r->parts->model->node_count;
	double makespan_sec = 0;

	for (uint32_t i = 0; i < nodes; i++)
		if (r->parts->parts[i].count)
			makespan_sec = lb_max(makespan_sec,
					      r->parts->parts[i].end_sec);
	lb_record_take(&r->record, r->graph->node_of, makespan_sec);
	for (uint32_t i = 0; i < nodes; i++)
		note_end(r, i);
	r->ticks += nodes;
}

static void move(refine_t *r, uint32_t v, uint32_t to, lb_shift_t shift)
{
	uint32_t from = r->graph->node_of[v];

	lb_parts_move(r->parts, v, to, shift);
	lb_record_move(&r->record, v);
	note_end(r, from);
	note_end(r, to);
	if (r->parts->model->links.group_count) {
		LB_EACH_TIE (pair, &r->graph->pairs, v)
			note_end(r, r->graph->node_of[pair->to]);
	}
	r->ticks += TICKS_PER_TRIAL;
}

static inline bool admits(const refine_t *r, uint32_t v, uint32_t node)
{
	return r->parts->plain ? r->parts->parts[node].rate > 0
			       : lb_parts_admit(r->parts, v, node);
}

static inline uint32_t partner(refine_t *r, uint32_t v)
{
	uint32_t count = lb_tie_count(&r->graph->pairs, v);

	return count ? lb_ties_begin(&r->graph->pairs,
				     v)[lb_random_below(&r->random, count)]
			       .to
		     : v;
}

static uint32_t open_node(refine_t *r)
{
	return r->parts
		->open[lb_random_below(&r->random, r->parts->open_count)];
}

/* An anchor's node, or the emptier of two. */
static uint32_t any_node(refine_t *r, uint32_t v)
{
	const lb_parts_t *p = r->parts;
	uint32_t anchors = lb_tie_count(&r->graph->anchors, v);
	uint32_t a = lb_random_below(&r->random, 2 * anchors), b;

	if (a < anchors)
		return lb_ties_begin(&r->graph->anchors, v)[a].to;
	a = open_node(r);
	b = open_node(r);
	return p->parts[a].end_sec < p->parts[b].end_sec ? a : b;
}

/* Makes room for v: a vertex of its new node goes back, or on to a third. */
static void try_chain(refine_t *r, uint32_t v, uint32_t near, uint32_t to,
		      lb_shift_t first)
{
	uint32_t *node_of = r->graph->node_of, from = node_of[v];
	uint32_t kind = lb_random_below(&r->random, 1024), last = from;
	uint32_t u = kind % 2 ? partner(r, near) : v;
	lb_shift_t second;
	double energy;

	if (node_of[u] != to)
		u = lb_parts_next(r->parts, to);
	if (u == LB_NONE)
		return;
	if (kind < ONWARD_ODDS)
		last = node_of[partner(r, u)];
	if (last == to)
		last = from;
	if (!admits(r, u, last))
		return;
	node_of[v] = to;
	second = lb_parts_shift(r->parts, u, last);
	node_of[v] = from;
	r->ticks += shift_ticks(r, u);
	energy = first.others_sec + second.others_sec +
		 rise(r, to, first.to_sec + second.from_sec);
	if (last == from)
		energy += rise(r, from, first.from_sec + second.to_sec);
	else
		energy += rise(r, from, first.from_sec) +
			  rise(r, last, second.to_sec);
	if (!accepts(r, energy))
		return;
	move(r, v, to, first);
	move(r, u, last, second);
}

static inline void try_moving(refine_t *r, uint32_t v, bool urgent)
{
	const lb_part_t *parts = r->parts->parts;
	uint32_t near = partner(r, v), from = r->graph->node_of[v];
	uint32_t to = r->graph->node_of[near];
	lb_shift_t shift;
	double spent_sec;

	r->ticks += 4;
	if (to == from) {
		if (near != v && !happens(r, STRAY_ODDS))
			return;
		to = any_node(r, v);
	}
	if (to == from || !admits(r, v, to))
		return;
	shift = lb_parts_shift(r->parts, v, to);
	r->ticks += shift_ticks(r, v);
	if (accepts(r, rise(r, from, shift.from_sec) +
			       rise(r, to, shift.to_sec) + shift.others_sec)) {
		move(r, v, to, shift);
		return;
	}
	spent_sec = shift.from_sec * parts[from].rate +
		    shift.to_sec * parts[to].rate;
	if (urgent || spent_sec < r->cooling.hopeless_sec)
		for (uint32_t i = 0;
		     i < r->chains && r->graph->node_of[v] == from; i++)
			try_chain(r, v, near, to, shift);
}

/* What a node's vertices would add to the end of the other, over its own. */
static bool weigh_trade(const refine_t *r, uint32_t node, uint32_t other,
			double *end_sec)
{
	const lb_parts_t *p = r->parts;
	const lb_part_t *part = &p->parts[node];
	double cut_sec = part->end_sec - part->ready_sec;

	*end_sec = p->parts[other].ready_sec;
	for (uint32_t i = 0, v = part->head; i < part->count;
	     i++, v = p->next[v]) {
		if (!admits(r, v, other))
			return false;
		cut_sec -= lb_parts_alone_sec(p, v, node);
		*end_sec += lb_parts_alone_sec(p, v, other);
	}
	*end_sec += cut_sec / part->per_lane * p->parts[other].per_lane;
	return true;
}

/* Two nodes trade all their vertices, which cuts no pair. */
static void try_trade(refine_t *r, uint32_t a, uint32_t b)
{
	lb_parts_t *p = r->parts;
	const lb_links_t *links = &p->model->links;
	uint32_t a_count = p->parts[a].count, b_count = p->parts[b].count;
	uint32_t u = p->parts[a].head, v = p->parts[b].head;
	double a_sec, b_sec;

	if (a_count + b_count > MAX_TRADE ||
	    !lb_compare_nodes(p->model, a, b) ||
	    (links->group_count && links->group[a] != links->group[b]))
		return;
	r->ticks += 4 * (uint64_t) (a_count + b_count);
	if (!weigh_trade(r, a, b, &b_sec) || !weigh_trade(r, b, a, &a_sec) ||
	    !accepts(r, rise(r, a, a_sec - p->parts[a].end_sec) +
				rise(r, b, b_sec - p->parts[b].end_sec)))
		return;
	for (uint32_t i = 0; i < a_count + b_count; i++) {
		uint32_t *head = i < a_count ? &u : &v, vertex = *head;
		uint32_t to = i < a_count ? b : a;

		*head = p->next[vertex];
		move(r, vertex, to, lb_parts_shift(p, vertex, to));
	}
}

static uint32_t late_vertex(refine_t *r)
{
	return lb_parts_next(r->parts,
			     lb_record_pick_late(&r->record, &r->random));
}

static bool spend(refine_t *r, lb_meter_t *meter)
{
	uint64_t ticks = r->ticks;

	r->ticks = 0;
	return lb_meter_spend(meter, ticks);
}

static void anneal(refine_t *r, const lb_effort_t *effort)
{
	lb_record_t *record = &r->record;
	uint32_t batch = MIN_BATCH + r->parts->open_count, v = 0;
	double trials = 0;

	do {
		double done = lb_meter_progress(effort->meter);
		uint32_t urgent_odds =
			r->graph->finer ? 0 : (uint32_t) (URGENT_ODDS * done);
		uint32_t trader = open_node(r);

		lb_cool(&r->cooling, r->parts, effort, trials,
			record->limit_sec);
		r->chains = 1 + happens(r, SECOND_CHAIN_ODDS);
		r->ticks = r->parts->open_count;
		for (uint32_t i = 0; i < batch && record->late_count; i++) {
			bool urgent = happens(r, urgent_odds);

			if (!urgent && ++v == r->graph->count)
				v = 0;
			try_moving(r, urgent ? late_vertex(r) : v, urgent);
			if (!record->late_count)
				record_best(r);
			if (r->ticks > MAX_UNMETERED_TICKS &&
			    !spend(r, effort->meter))
				return;
		}
		trials += batch;
		try_trade(r, trader, open_node(r));
		if (!record->late_count)
			record_best(r);
	} while (spend(r, effort->meter) &&
		 record->limit_sec > effort->bound_sec);
}

int lb_refine(lb_parts_t *parts, lb_graph_t *graph, const lb_effort_t *effort)
{
	refine_t r = {
		.parts = parts, .graph = graph, .random = *effort->random};
	int rc = lb_record_init(&r.record, graph->node_of, graph->count,
				parts->model->node_count);

	if (!rc) {
		lb_parts_load(parts, graph);
		lb_cooling_init(&r.cooling, parts);
		record_best(&r);
		anneal(&r, effort);
		if (!graph->finer)
			memcpy(graph->node_of, r.record.best,
			       graph->count * sizeof(uint32_t));
		*effort->random = r.random;
	}
	lb_record_free(&r.record);
	return rc;
}
