/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The nodes that a workload runs on: doc/workloads.md. */

#ifndef LBHOA_FORMATS_WORKLOAD_FLEET_H
#define LBHOA_FORMATS_WORKLOAD_FLEET_H

#include "formats/config/config.h"
#include "formats/config/lines.h"
#include "formats/vector.h"

#define LB_MAX_FLEET_NODES 100000
#define LB_MAX_FLEET_NODE_CPUS 100000

typedef struct {
	char *name;
	double speed;
	bool speed_given;
	uint32_t cpus, weight;
	double memory_mb;	       /* INFINITY if it is not counted */
	double bandwidth_bps;	       /* 0 if transfers take no time */
	const lb_calendar_t *calendar; /* or NULL */
	double *ready_sec;	       /* for each CPU, or NULL for all 0 */
	uint32_t group;		       /* for the links */
} lb_fleet_node_t;

/* Start from {0}, add nodes, finish. Clear it after a failure too. */
typedef struct {
	lb_fleet_node_t *nodes;
	uint32_t count;
	lb_links_t links;
	lb_config_t *config; /* the site's lbhoa.conf, or the defaults */

	lb_vector_t node_store, calendars, names;
	uint32_t *groups;
	double *scales;
	bool asks_for_lln;  /* its slurm.conf does, for some partition */
	lb_error_t warning; /* empty, or a likely misspelling */
} lb_fleet_t;

/* Loads lbhoa.conf; NULL gives the defaults. It precedes all other calls. */
int lb_fleet_configure(lb_fleet_t *fleet, const char *path, lb_error_t *err);

/* Whether the file is JSON, and so not a slurm.conf. */
bool lb_fleet_file_is_json(const char *path);

/* Adds the nodes of JSON or of a slurm.conf. The error names the file. */
int lb_fleet_read(lb_fleet_t *fleet, const char *path, lb_error_t *err);

/* Adds those of the NodeName lines. Strict, it refuses keys that it ignores. */
int lb_fleet_read_lines(lb_fleet_t *fleet, const lb_lines_t *lines, bool strict,
			lb_error_t *err);

/* Drops the nodes that are in no partition, if the lines tell which. */
int lb_fleet_keep_partitions(lb_fleet_t *fleet, const lb_lines_t *lines,
			     lb_error_t *err);

int lb_fleet_read_json(lb_fleet_t *fleet, const char *json, lb_error_t *err);

/* A copy of node, under a copy of name. It takes over ready_sec. */
int lb_fleet_add(lb_fleet_t *fleet, const char *name,
		 const lb_fleet_node_t *node, lb_error_t *err);

/* From the value of Busy=. The fleet owns it. */
const lb_calendar_t *lb_fleet_calendar(lb_fleet_t *fleet, const char *busy,
				       lb_error_t *err);

/* Checks the names, and applies what lbhoa.conf says of the nodes. */
int lb_fleet_finish(lb_fleet_t *fleet, lb_error_t *err);

/* The node's position, or LB_NO_NODE. */
uint32_t lb_fleet_find(const lb_fleet_t *fleet, const char *name);

bool lb_fleet_speeds_differ(const lb_fleet_t *fleet);

void lb_fleet_clear(lb_fleet_t *fleet);

/* Whether a line's first key is this one, which is in lower case. */
bool lb_line_opens_with(const char *text, const char *key);

#endif
