/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/policy/table.h"

#include <stdlib.h>
#include <string.h>

#define NOT_LISTED UINT32_MAX
#define MEMO_SIZE 128

typedef struct {
	lb_candidate_t *entries; /* ranked for a job of no length */
	uint32_t count;
	bool *is_stale; /* by node */
	uint32_t *stale;
	uint32_t stale_count;
} order_t;

/* Enough of a loaded node to judge most jobs without looking at the rest. */
typedef struct {
	uint32_t node;
	uint32_t room_cpus; /* under present load; UINT32_MAX with no cap */
	uint32_t cpus, held_cpus;
	const lb_outlook_t *outlook; /* NULL unless it rises */
	double speed;
} loaded_t;

/* What one job meets under a calendar, kept because many nodes share one. */
typedef struct {
	const lb_outlook_t *outlook;
	double busy;
	double share; /* of the CPUs, that the CPU rule allows */
	double pace;  /* the effective speed of a core of speed 1 */
} ahead_t;

struct lb_table {
	const lb_policy_t *policy;
	lb_node_state_t *nodes;
	order_t orders[LB_HEURISTIC_COUNT];
	lb_candidate_t *scratch;
	loaded_t *loaded;
	uint32_t *place_in_loaded, *closed;
	uint32_t loaded_count;
};

lb_table_t *lb_table_create(uint32_t node_count, const lb_policy_t *policy)
{
	lb_table_t *table = calloc(1, sizeof(*table));
	size_t count = (size_t) node_count + 1;
	bool whole;

	if (!table)
		return NULL;
	table->policy = policy;
	table->nodes = calloc(count, sizeof(lb_node_state_t));
	table->scratch = calloc(count, sizeof(lb_candidate_t));
	table->loaded = calloc(count, sizeof(loaded_t));
	table->closed = calloc(count, sizeof(uint32_t));
	table->place_in_loaded = calloc(count, sizeof(uint32_t));
	whole = table->nodes && table->scratch && table->loaded &&
		table->closed && table->place_in_loaded;
	for (int h = 1; h < LB_HEURISTIC_COUNT; h++) {
		order_t *order = &table->orders[h];

		order->entries = calloc(count, sizeof(lb_candidate_t));
		order->is_stale = calloc(count, sizeof(bool));
		order->stale = calloc(count, sizeof(uint32_t));
		whole &= order->entries && order->is_stale && order->stale;
	}
	if (!whole) {
		lb_table_free(table);
		return NULL;
	}
	memset(table->place_in_loaded, 0xff, count * sizeof(uint32_t));
	return table;
}

void lb_table_free(lb_table_t *table)
{
	if (!table)
		return;
	for (int h = 1; h < LB_HEURISTIC_COUNT; h++) {
		free(table->orders[h].entries);
		free(table->orders[h].is_stale);
		free(table->orders[h].stale);
	}
	free(table->nodes);
	free(table->scratch);
	free(table->loaded);
	free(table->closed);
	free(table->place_in_loaded);
	free(table);
}

const lb_node_state_t *lb_table_node(const lb_table_t *table, uint32_t node)
{
	return &table->nodes[node];
}

static void _list_if_loaded(lb_table_t *table, uint32_t node)
{
	const lb_node_state_t *state = &table->nodes[node];
	const lb_outlook_t *outlook = state->outlook;
	uint32_t allowed = lb_allowed_cpus(&table->policy->cpu, state->cpus,
					   state->figures[LB_BUSY].value);
	uint32_t *place = &table->place_in_loaded[node];
	loaded_t entry = {node,	       UINT32_MAX,
			  state->cpus, state->held_cpus,
			  NULL,	       state->figures[LB_SPEED].value};

	if (allowed < state->cpus)
		entry.room_cpus = allowed > state->held_cpus
					  ? allowed - state->held_cpus
					  : 0;
	if (outlook && outlook->rise_count)
		entry.outlook = outlook;
	if (allowed < state->cpus || entry.outlook) {
		if (*place == NOT_LISTED)
			*place = table->loaded_count++;
		table->loaded[*place] = entry;
	} else if (*place != NOT_LISTED) {
		table->loaded[*place] = table->loaded[--table->loaded_count];
		table->place_in_loaded[table->loaded[*place].node] = *place;
		*place = NOT_LISTED;
	}
}

void lb_table_set(lb_table_t *table, uint32_t node,
		  const lb_node_state_t *state)
{
	table->nodes[node] = *state;
	_list_if_loaded(table, node);
	for (int h = 1; h < LB_HEURISTIC_COUNT; h++) {
		order_t *order = &table->orders[h];

		if (!order->is_stale[node])
			order->stale[order->stale_count++] = node;
		order->is_stale[node] = true;
	}
}

bool lb_table_any_loaded(const lb_table_t *table)
{
	return table->loaded_count > 0;
}

/* memo is all zero for each new query. */
static inline const ahead_t *_ahead(ahead_t memo[MEMO_SIZE],
				    const lb_outlook_t *outlook,
				    const lb_query_t *query)
{
	ahead_t *ahead =
		&memo[(uintptr_t) outlook / sizeof(*outlook) % MEMO_SIZE];

	if (ahead->outlook != outlook) {
		ahead->outlook = outlook;
		ahead->busy = lb_busy_ahead(outlook, query);
		ahead->share =
			lb_allowed_share(&query->policy->cpu, ahead->busy);
		ahead->pace =
			lb_effective_speed(&query->policy->cpu, 1, ahead->busy);
	}
	return ahead;
}

static bool _closed_ahead(const loaded_t *entry, const ahead_t *ahead,
			  uint32_t needed)
{
	uint32_t allowed = (uint32_t) (entry->cpus * ahead->share);

	return (allowed < entry->cpus) &
	       ((uint64_t) entry->held_cpus + needed > allowed);
}

const uint32_t *lb_table_closed(lb_table_t *table, const lb_query_t *query,
				uint32_t *count)
{
	uint32_t needed = query->whole_node ? UINT32_MAX : query->cpus;
	uint32_t listed = query->cap == LB_CAP_NONE ? 0 : table->loaded_count;
	ahead_t memo[MEMO_SIZE] = {0};
	uint32_t found = 0;

	for (uint32_t n = 0; n < listed; n++) {
		const loaded_t *entry = &table->loaded[n];
		bool closed = entry->room_cpus < needed;

		if (entry->outlook)
			closed |= _closed_ahead(
				entry, _ahead(memo, entry->outlook, query),
				needed);
		table->closed[found] = entry->node;
		found += closed;
	}
	*count = found;
	return table->closed;
}

static inline int _compare(const void *left, const void *right)
{
	const lb_candidate_t *a = left, *b = right;
	int order = lb_compare_ranks(&a->rank, &b->rank);

	return order ? order : (a->node > b->node) - (a->node < b->node);
}

/* Where the candidate belongs among count sorted ones. */
static uint32_t _place(const lb_candidate_t *sorted, uint32_t count,
		       const lb_candidate_t *candidate)
{
	uint32_t low = 0;

	while (low < count) {
		uint32_t middle = low + (count - low) / 2;

		if (_compare(&sorted[middle], candidate) < 0)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/* Take the stale nodes out, rank them anew and merge them back in. */
static void _refresh(lb_table_t *table, lb_heuristic_t heuristic)
{
	lb_query_t query = {.policy = table->policy, .heuristic = heuristic};
	order_t *order = &table->orders[heuristic];
	lb_candidate_t *entries = order->entries, *fresh = table->scratch;
	uint32_t kept = 0;

	for (uint32_t e = 0; e < order->count; e++)
		if (!order->is_stale[entries[e].node])
			entries[kept++] = entries[e];
	for (uint32_t s = 0; s < order->stale_count; s++) {
		uint32_t node = order->stale[s];

		fresh[s] = (lb_candidate_t){
			lb_node_rank(&table->nodes[node], &query), node};
		order->is_stale[node] = false;
	}
	qsort(fresh, order->stale_count, sizeof(*fresh), _compare);
	order->count = kept + order->stale_count;
	for (uint32_t s = order->stale_count; s--;) {
		uint32_t place = _place(entries, kept, &fresh[s]);

		memmove(entries + place + s + 1, entries + place,
			(kept - place) * sizeof(*entries));
		entries[place + s] = fresh[s];
		kept = place;
	}
	order->stale_count = 0;
}

void lb_table_tidy(lb_table_t *table)
{
	for (int h = 1; h < LB_HEURISTIC_COUNT; h++)
		if (table->orders[h].count && table->orders[h].stale_count)
			_refresh(table, (lb_heuristic_t) h);
}

const lb_candidate_t *lb_table_order(lb_table_t *table,
				     lb_heuristic_t heuristic, uint32_t *count)
{
	const order_t *order = &table->orders[heuristic];

	if (order->stale_count)
		_refresh(table, heuristic);
	*count = order->count;
	return order->entries;
}

static uint64_t _scramble(uint64_t bits)
{
	bits *= 0x9e3779b97f4a7c15ULL;
	bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93ULL;
	return (bits ^ bits >> 32) * 0xd6e8feb86659fd93ULL;
}

/* Above 0, which is the cost in the ready order. */
static double _lot(uint64_t draw, uint32_t node)
{
	return 1 + (double) (uint32_t) (_scramble(draw + node) >> 32);
}

/*
 * Whether its calendar alone slows the node to less than this merit. That
 * spares a long job most of lb_node_rank() on a cluster of desktops.
 */
static inline bool _slowed_below(const lb_table_t *table, uint32_t node,
				 ahead_t memo[MEMO_SIZE],
				 const lb_query_t *query, double merit)
{
	uint32_t place = table->place_in_loaded[node];
	const loaded_t *entry;
	const ahead_t *ahead;
	double most;

	if (place == NOT_LISTED || !table->loaded[place].outlook)
		return false;
	entry = &table->loaded[place];
	ahead = _ahead(memo, entry->outlook, query);
	most = entry->speed * ahead->pace;
	if (query->heuristic == LB_HEURISTIC_PARALLEL)
		most *= (double) (uint32_t) (entry->cpus * ahead->share) -
			entry->held_cpus;
	return merit > 0 && most < merit;
}

/*
 * A calendar or a lot can make a node worse for this job than the ready order
 * says, but never better. So the walk ends at the first node that could not
 * make the list even at its ready rank.
 */
uint32_t lb_table_best(lb_table_t *table, const lb_query_t *query,
		       const lb_offer_t *offer, lb_candidate_t *best,
		       uint32_t most)
{
	const order_t *order = &table->orders[query->heuristic];
	bool by_speed = query->heuristic == LB_HEURISTIC_CPU ||
			query->heuristic == LB_HEURISTIC_PARALLEL;
	uint64_t draw = _scramble(query->seed);
	ahead_t memo[MEMO_SIZE] = {0};
	uint32_t count = 0;

	if (order->stale_count)
		_refresh(table, query->heuristic);
	for (uint32_t e = 0; e < order->count && most; e++) {
		lb_candidate_t next = order->entries[e];
		const lb_node_state_t *node = &table->nodes[next.node];
		uint32_t place;

		if (next.rank.tier >= LB_TIER_FULL ||
		    (count == most && _compare(&next, &best[most - 1]) > 0))
			break;
		if (by_speed && count == most &&
		    next.rank.tier == best[most - 1].rank.tier &&
		    _slowed_below(table, next.node, memo, query,
				  -best[most - 1].rank.cost))
			continue;
		if (query->heuristic == LB_HEURISTIC_RANDOM)
			next.rank.cost = _lot(draw, next.node);
		else if (node->outlook)
			next.rank = lb_node_rank_under(
				node, query,
				_ahead(memo, node->outlook, query)->busy);
		if ((count == most && _compare(&next, &best[most - 1]) > 0) ||
		    !offer->has(offer->nodes, next.node) ||
		    !lb_node_has_room(node, query))
			continue;
		count -= count == most;
		place = _place(best, count, &next);
		memmove(best + place + 1, best + place,
			(count++ - place) * sizeof(*best));
		best[place] = next;
	}
	return count;
}
