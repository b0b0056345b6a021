/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The load table: every node's load, and the jobs that it holds. It is
 * rebuilt from Slurm's own records whenever those are renumbered, and keeps
 * only what former.h describes.
 *
 * Slurm holds the job or the node lock for writing when it calls the plugin.
 * Our threads hold both for reading, and exclude each other with
 * lb_nodes_lock().
 */

#ifndef LBHOA_SELECT_NODES_H
#define LBHOA_SELECT_NODES_H

#include "controller/job.h"
#include "controller/settings.h"
#include "controller/spell.h"
#include "core/policy/table.h"
#include "formats/load_file.h"

void lb_nodes_lock(void);
void lb_nodes_unlock(void);

/* Read lbhoa.conf. The table is gone until it is rebuilt. */
void lb_nodes_configure(void);

void lb_nodes_forget(void);
void lb_nodes_rebuild(void);

/* Forget the table and the settings. */
void lb_nodes_finish(void);

/* NULL if there are no good ones. */
lb_settings_t *lb_nodes_settings(void);

/* NULL while there is none, or nobody has updated it for long. */
lb_table_t *lb_nodes_table(void);

typedef struct {
	bool changed; /* since the last update, by jobs too */
	bool eased;   /* load may now allow a job that it did not */
} lb_update_t;

/* Takes what the agents have measured, in place of what it had. */
void lb_nodes_measure(lb_load_file_t *file);

/* Takes the lessons that are in force; lb_nodes_update() must follow. */
void lb_nodes_learn(void);

/* Read the sources again. Needs the federation read lock too. */
lb_update_t lb_nodes_update(lb_spell_t *spell);

/*
 * For a walk through the nodes, under lb_nodes_lock(): may give up all locks
 * for a moment. Returns false if the table is then gone or another one, or
 * slurmctld is stopping.
 */
#define LB_NODES_PER_PAUSE 500
bool lb_nodes_pause(lb_spell_t *spell);

/* A job has started, or its allocation has changed. */
void lb_nodes_charge(const job_record_t *job);

/* A running job now has at most this much memory on each node. */
void lb_nodes_reduce_memory(const job_record_t *job, uint64_t most_mb);

/* A job gives up all its nodes, or one. */
void lb_nodes_release(const job_record_t *job);
void lb_nodes_release_node(const job_record_t *job, const node_record_t *node);

/* The rest need a table. NULL with no calendar that is trusted. */
const lb_calendar_t *lb_nodes_calendar(uint32_t node);

/* The nodes' speeds without load. */
typedef struct {
	bool differ, any_slow;
	bitstr_t *slow; /* those that history has flagged */
} lb_speeds_t;

const lb_speeds_t *lb_nodes_speeds(void);

/* Whether the node is down, drained or failing. */
bool lb_nodes_offline(uint32_t node);

/* Since when present load has capped the node without a break, or 0. */
double lb_nodes_capped_since_sec(uint32_t node);

/* When a job last ended on the node, since the epoch; 0 if that is unknown. */
double lb_nodes_job_ended_sec(uint32_t node);

#endif
