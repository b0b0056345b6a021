/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times ranking and capping one job, beside sorting. See doc/benchmarks.md. */

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/knowledge/charges.h"
#include "core/policy/table.h"
#include "support.h"

#define WINDOW 10
#define CALENDARS 50
#define RUNNING_JOBS 64
#define PEER_EVERY 20
#define MAX_ARGUMENT 1000000
#define NOW_SEC 1.8e9
#define HOUR_SEC 3600.0
#define JOB_MB 1000

static const char usage[] =
	"Usage: contribs/bench/placement [NODES [JOBS]]\n"
	"Prints the CPU microseconds that ranking and capping one job take.\n"
	"The defaults are 5000 nodes, and 4000 jobs for each row.\n";

typedef struct {
	const char *name;
	double loaded, full, with_calendar; /* shares of the nodes */
} scene_t;

static const scene_t scenes[] = {{"idle", 0, 0, 0},
				 {"mixed", 0.3, 0.3, 0.2},
				 {"nearly full", 0.3, 0.98, 0.2},
				 {"all calendars", 0, 0, 1}};

typedef struct {
	lb_policy_t policy;
	uint32_t node_count;
	lb_table_t *table;
	lb_outlook_t outlooks[CALENDARS];
	lb_node_state_t *before; /* without the jobs that we start */
	lb_charges_t *charges;
	unsigned char *offer; /* a bit for each node */
	lb_candidate_t *sorted;
} cluster_t;

/* Slurm's bit_test() and bit_clear() are calls too. */
__attribute__((noinline)) static bool _has(const void *bits, uint32_t node)
{
	return ((const unsigned char *) bits)[node / CHAR_BIT] >>
		       node % CHAR_BIT &
	       1;
}

__attribute__((noinline)) static void _clear(unsigned char *bits, uint32_t node)
{
	bits[node / CHAR_BIT] &= ~(1U << node % CHAR_BIT);
}

static lb_node_state_t _random_node(const cluster_t *cluster,
				    const scene_t *scene)
{
	lb_node_state_t node = {.cpus = 16U << bench_below(3)};
	lb_figure_t *figures = node.figures;

	if (scene->full > 0)
		node.held_cpus = drand48() < scene->full
					 ? node.cpus
					 : bench_below(node.cpus);
	node.unallocated_mb = 4ULL * JOB_MB * (node.cpus - node.held_cpus);
	figures[LB_SPEED].value = 1 + bench_below(8) / 4.0;
	figures[LB_BANDWIDTH_BPS].value = bench_below(2) ? 1e9 : 1e10;
	figures[LB_AVAIL_MB].value =
		(double) node.unallocated_mb - bench_below(999);
	if (drand48() < scene->loaded) {
		figures[LB_BUSY].value = drand48();
		figures[LB_NET_USED].value = drand48();
	}
	if (drand48() < scene->with_calendar)
		node.outlook = &cluster->outlooks[bench_below(CALENDARS)];
	return node;
}

static void _set_up(cluster_t *cluster, const scene_t *scene)
{
	uint32_t count = cluster->node_count;

	srand48(1);
	cluster->table =
		bench_allocated(lb_table_create(count, &cluster->policy));
	cluster->before =
		bench_allocated(calloc(count, sizeof(lb_node_state_t)));
	cluster->charges = bench_allocated(calloc(count, sizeof(lb_charges_t)));
	cluster->sorted =
		bench_allocated(calloc(count, sizeof(lb_candidate_t)));
	cluster->offer = bench_allocated(malloc(count / CHAR_BIT + 1));
	/* Owners come within two hours, and get busier two hours later. */
	for (int c = 0; c < CALENDARS; c++) {
		double at_sec = NOW_SEC + 2 * HOUR_SEC * drand48();
		double busy = 0.3 + 0.5 * drand48();

		cluster->outlooks[c] =
			(lb_outlook_t){.rises = {{at_sec, busy, 60 * HOUR_SEC},
						 {at_sec + 2 * HOUR_SEC,
						  busy + 0.2, 62 * HOUR_SEC}},
				       .rise_count = 2};
	}
	for (uint32_t i = 0; i < count; i++) {
		cluster->before[i] = _random_node(cluster, scene);
		lb_table_set(cluster->table, i, &cluster->before[i]);
	}
}

static void _tear_down(cluster_t *cluster)
{
	for (uint32_t i = 0; i < cluster->node_count; i++)
		lb_charges_clear(&cluster->charges[i]);
	lb_table_free(cluster->table);
	free(cluster->before);
	free(cluster->charges);
	free(cluster->sorted);
	free(cluster->offer);
}

static void _apply_charges(cluster_t *cluster, uint32_t node)
{
	lb_charged_t charged = lb_charges_sum(&cluster->charges[node], 0, 0);
	lb_node_state_t state = cluster->before[node];

	state.job_count = cluster->charges[node].count;
	state.held_cpus += charged.cpus;
	state.unallocated_mb -= charged.allocated_mb;
	state.charged_mb = charged.unseen_mb;
	state.charged_net_jobs = charged.unseen_net_jobs;
	lb_table_set(cluster->table, node, &state);
}

static bool _fits(const cluster_t *cluster, const lb_query_t *query,
		  uint32_t node)
{
	const lb_node_state_t *state = lb_table_node(cluster->table, node);

	return _has(cluster->offer, node) &&
	       state->held_cpus + query->cpus <= state->cpus &&
	       query->memory_mb <= state->unallocated_mb;
}

/* Each of these two returns the node, or node_count for none. */
static uint32_t _choose(cluster_t *cluster, const lb_query_t *query)
{
	lb_offer_t offer = {_has, cluster->offer};
	lb_candidate_t best[WINDOW];
	const uint32_t *closed;
	uint32_t count, node = 0;

	if (query->heuristic)
		return lb_table_best(cluster->table, query, &offer, best,
				     WINDOW)
			       ? best[0].node
			       : cluster->node_count;
	closed = lb_table_closed(cluster->table, query, &count);
	for (uint32_t c = 0; c < count; c++)
		_clear(cluster->offer, closed[c]);
	while (node < cluster->node_count && !_fits(cluster, query, node))
		node++;
	return node;
}

static int _compare_candidates(const void *left, const void *right)
{
	const lb_candidate_t *a = left, *b = right;
	int order = lb_compare_ranks(&a->rank, &b->rank);

	return order ? order : (a->node > b->node) - (a->node < b->node);
}

static uint32_t _choose_by_sorting(cluster_t *cluster, const lb_query_t *query)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < cluster->node_count; i++) {
		const lb_node_state_t *node = lb_table_node(cluster->table, i);
		lb_candidate_t *next = &cluster->sorted[count];

		if (!_fits(cluster, query, i) || !lb_node_admits(node, query))
			continue;
		next->node = i;
		if (query->heuristic)
			next->rank = lb_node_rank(node, query);
		if (query->heuristic == LB_HEURISTIC_RANDOM)
			next->rank.cost = (double) random();
		count++;
	}
	if (query->heuristic)
		qsort(cluster->sorted, count, sizeof(lb_candidate_t),
		      _compare_candidates);
	return count ? cluster->sorted[0].node : cluster->node_count;
}

static lb_query_t _ask(const cluster_t *cluster, const char *comment,
		       uint32_t job)
{
	static const double hours[] = {0.1, 1, 4, 24, 100};
	lb_job_type_t type;
	lb_error_t error;

	if (lb_hints_comment_type(comment, &type, &error))
		errx(1, "%s", error.text);
	return (lb_query_t){.policy = &cluster->policy,
			    .heuristic =
				    lb_heuristic_for(&cluster->policy, type),
			    .now_sec = NOW_SEC,
			    .duration_sec = HOUR_SEC * hours[job % 5],
			    .cpus = 1U << job % 4,
			    .memory_mb = (uint64_t) JOB_MB << job % 4,
			    .seed = job};
}

/* Returns the node, as _choose() does. */
static uint32_t _start(cluster_t *cluster, const char *comment, uint32_t job)
{
	lb_query_t query = _ask(cluster, comment, job);
	uint32_t node = _choose(cluster, &query);

	if (node == cluster->node_count)
		return node;
	lb_charge(&cluster->charges[node],
		  &(lb_charge_t){job, query.cpus, query.memory_mb,
				 query.memory_mb, NOW_SEC,
				 query.heuristic == LB_HEURISTIC_NET});
	_apply_charges(cluster, node);
	return node;
}

static void _print_cells(double *usec, uint32_t count)
{
	printf(" %.1f |", bench_mean(usec, count));
	printf(" %.1f |", bench_percentile(usec, count, 99));
}

static void _measure(cluster_t *cluster, lb_heuristic_t heuristic,
		     uint32_t job_count)
{
	double *usec = bench_allocated(calloc(job_count, sizeof(double)));
	double *peer_usec = bench_allocated(calloc(job_count, sizeof(double)));
	uint32_t nodes[RUNNING_JOBS], peer_count = 0;
	bool typed = heuristic && heuristic != LB_HEURISTIC_RANDOM;
	char comment[64];

	snprintf(comment, sizeof(comment), "rule_align sample=A17 %s%s",
		 typed ? "type:" : "", lb_heuristic_name(heuristic));
	for (uint32_t job = 0; job < job_count; job++) {
		uint32_t *node = &nodes[job % RUNNING_JOBS];
		bool compared =
			job % PEER_EVERY == job / PEER_EVERY % PEER_EVERY;
		uint32_t expected = 0;
		double start_usec;

		if (job >= RUNNING_JOBS && *node < cluster->node_count) {
			lb_charges_release(&cluster->charges[*node],
					   job - RUNNING_JOBS);
			_apply_charges(cluster, *node);
		}
		memset(cluster->offer, 0xff,
		       cluster->node_count / CHAR_BIT + 1);
		if (compared) {
			lb_query_t query = _ask(cluster, comment, job);

			start_usec = bench_cpu_usec();
			expected = _choose_by_sorting(cluster, &query);
			peer_usec[peer_count++] = bench_cpu_usec() - start_usec;
		}
		start_usec = bench_cpu_usec();
		*node = _start(cluster, comment, job);
		usec[job] = bench_cpu_usec() - start_usec;
		if (compared && heuristic != LB_HEURISTIC_RANDOM &&
		    *node != expected)
			errx(1, "sorting gives job %u another node", job);
	}
	_print_cells(usec, job_count);
	_print_cells(peer_usec, peer_count);
	free(usec);
	free(peer_usec);
}

int main(int argc, char **argv)
{
	cluster_t cluster = {.policy = LB_DEFAULT_POLICY};
	uint32_t job_count;

	bench_check_usage(argc, argv, 2, usage);
	cluster.node_count =
		argc > 1 ? bench_number(argv[1], MAX_ARGUMENT) : 5000;
	job_count = argc > 2 ? bench_number(argv[2], MAX_ARGUMENT) : 4000;
	puts("| Cluster | Heuristic | Mean | 99% | Peer's mean | Peer's 99% |\n"
	     "|---|---|---|---|---|---|");
	for (size_t s = 0; s < sizeof(scenes) / sizeof(*scenes); s++)
		for (lb_heuristic_t h = 0; h <= LB_HEURISTIC_RANDOM; h++) {
			cluster.policy.forced = h == LB_HEURISTIC_RANDOM
							? h
							: LB_HEURISTIC_NONE;
			printf("| %s | %s |", scenes[s].name,
			       lb_heuristic_name(h));
			_set_up(&cluster, &scenes[s]);
			_measure(&cluster, h, job_count);
			_tear_down(&cluster);
			putchar('\n');
		}
	return 0;
}
