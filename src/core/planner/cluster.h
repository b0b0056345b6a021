/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The nodes, and who holds their resources until when. Arrays are planned one
 * after another on the same cluster, each around what the earlier ones hold.
 *
 * Times here are seconds from now.
 */

#ifndef LBHOA_CORE_PLANNER_CLUSTER_H
#define LBHOA_CORE_PLANNER_CLUSTER_H

#include <stdbool.h>
#include <stdint.h>

/* Stands for a job with no time limit. */
#define LB_FOREVER_SEC 1e20

enum {
	LB_CPUS,
	LB_MEMORY_MB,
	LB_FIRST_GRES, /* the caller chooses the kinds */
	LB_RESOURCE_COUNT = LB_FIRST_GRES + 6
};

typedef struct {
	uint64_t amount[LB_RESOURCE_COUNT];
} lb_resources_t;

typedef struct {
	double speed;
	lb_resources_t capacity;
	uint32_t cpu_step; /* CPUs are handed out in multiples of this */
	uint32_t weight;   /* among equal nodes, the lightest is used first */
	bool net_heavy;
	bool completing; /* it takes no job for the moment */
} lb_host_t;

/* What one task asks for. */
typedef struct {
	lb_resources_t resources;
	bool memory_per_cpu;
	bool all_memory;
	bool all_cpus;
} lb_demand_t;

typedef struct {
	lb_resources_t use;
	double start_sec, end_sec;
	uint32_t owner; /* the array's or the job's id */
} lb_holding_t;

/* Room for one task at a time, from ready_sec on. */
typedef struct {
	double ready_sec;
	bool behind_others; /* another job or array holds it until then */
} lb_lane_t;

typedef struct lb_cluster lb_cluster_t;

/* hosts must outlive the cluster. Returns NULL without memory. */
lb_cluster_t *lb_cluster_create(const lb_host_t *hosts, uint32_t count);

void lb_cluster_free(lb_cluster_t *cluster);

uint32_t lb_cluster_size(const lb_cluster_t *cluster);

const lb_host_t *lb_cluster_host(const lb_cluster_t *cluster, uint32_t node);

/* Returns 0, or -1 without memory. */
int lb_cluster_hold(lb_cluster_t *cluster, uint32_t node,
		    const lb_holding_t *holding);

/* A number that changes when the jobs now on the node do. */
uint64_t lb_cluster_occupants(const lb_cluster_t *cluster, uint32_t node);

/* What one task takes on this host. */
lb_resources_t lb_task_use(const lb_host_t *host, const lb_demand_t *demand);

/* How many tasks fit on the host when it is empty. */
uint32_t lb_slots(const lb_host_t *host, const lb_demand_t *demand);

/*
 * The node's first count lanes for owner's tasks, earliest first; count is at
 * most lb_slots(). A lane is ready once nothing held or planned needs it again.
 */
void lb_cluster_lanes(lb_cluster_t *cluster, uint32_t node,
		      const lb_demand_t *demand, uint32_t owner,
		      lb_lane_t *lanes, uint32_t count);

#endif
