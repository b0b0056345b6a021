/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs arrays on imagined nodes, and records them as accounting would. */

#ifndef LBHOA_TEST_PAST_FIXTURE_H
#define LBHOA_TEST_PAST_FIXTURE_H

#include <string.h>

#include "core/learn/paces.h"
#include "core/solver/random.h"
#include "suite.h"

#define MOST_NODES 40
#define MOST_RUNS 20000

static struct {
	uint64_t seed;
	uint32_t node_count, lanes;
	double speeds[MOST_NODES]; /* the true ones */
	double noise;		   /* of the log of a run time */
	lb_machine_t machines[MOST_NODES];
	lb_past_t runs[MOST_RUNS];
	size_t count;
	uint64_t last_id;
	double now_sec;
	lb_paces_t paces;
} world;

static inline double normal(void)
{
	return sqrt(-2 * log(1 - lb_random_share(&world.seed))) *
	       cos(2 * M_PI * lb_random_share(&world.seed));
}

/* The nodes have speed 1, and are believed to. */
static inline void begin(int seed, uint32_t node_count, uint32_t lanes)
{
	lb_paces_clear(&world.paces);
	memset(&world, 0, sizeof(world));
	world.seed = 977 * (uint64_t) seed + 5;
	world.node_count = node_count;
	world.lanes = lanes;
	world.noise = 0.04;
	world.now_sec = 1e9;
	for (uint32_t n = 0; n < node_count; n++)
		world.speeds[n] = world.machines[n].speed = 1;
}

/* Returns the record; the run ends at its end_sec, to the second. */
static inline lb_past_t *record(uint64_t name, uint32_t index, uint32_t node,
				double start_sec, double work_sec)
{
	double end_sec = start_sec + work_sec / world.speeds[node] *
					     exp(world.noise * normal());
	lb_past_t *run = &world.runs[world.count++];

	ck_assert_uint_le(world.count, MOST_RUNS);
	*run = (lb_past_t){.name = name,
			   .app = name,
			   .id = world.last_id,
			   .index = index,
			   .node = node,
			   .cpus = 1,
			   .node_count = 1,
			   .submit_sec = floor(world.now_sec),
			   .end_sec = floor(end_sec),
			   .elapsed_sec =
				   (float) (floor(end_sec) - floor(start_sec)),
			   .limit_sec = NAN,
			   .memory_mb = NAN,
			   .cpu_sec = NAN,
			   .peak_mb = NAN,
			   .traffic_bytes = NAN,
			   .base_speed = (float) world.machines[node].speed};
	return run;
}

/* In index order on the first free lane, as stock does. Returns its records. */
static inline lb_past_t *run_array(uint64_t name, const double *work,
				   uint32_t count)
{
	static double free_sec[MOST_NODES * 16];
	uint32_t lane_count = world.node_count * world.lanes;
	lb_past_t *first = &world.runs[world.count];
	double last_sec = world.now_sec;

	world.last_id++;
	for (uint32_t l = 0; l < lane_count; l++)
		free_sec[l] = world.now_sec + 0.01 * l;
	for (uint32_t k = 0; k < count; k++) {
		uint32_t lane = 0;

		for (uint32_t l = 1; l < lane_count; l++)
			if (free_sec[l] < free_sec[lane])
				lane = l;
		free_sec[lane] = record(name, k, lane / world.lanes,
					free_sec[lane], work[k])
					 ->end_sec +
				 lb_random_share(&world.seed);
		last_sec = fmax(last_sec, free_sec[lane]);
	}
	world.now_sec = last_sec + 60;
	return first;
}

static inline const double *log_normal(double *work, uint32_t count,
				       double median_sec, double sigma)
{
	for (uint32_t k = 0; k < count; k++)
		work[k] = median_sec * exp(sigma * normal());
	return work;
}

/* From the runs that have ended by then. */
static inline const lb_pace_t *learn_at(double now_sec)
{
	static lb_past_t ended[MOST_RUNS];
	size_t count = 0;

	for (size_t r = 0; r < world.count; r++)
		if (world.runs[r].end_sec <= now_sec)
			ended[count++] = world.runs[r];
	lb_paces_clear(&world.paces);
	ck_assert(!lb_paces_learn(&world.paces, ended, count, world.machines,
				  world.node_count, now_sec));
	return world.paces.nodes;
}

static inline const lb_pace_t *learn(void)
{
	return learn_at(world.now_sec);
}

#define assert_near(value, truth, share)                                       \
	ck_assert_msg(fabs(log((value) / (truth))) < (share),                  \
		      "%s is %g, not %g", #value, (double) (value),            \
		      (double) (truth))

#endif
