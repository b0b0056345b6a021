/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the load from outside Slurm in a node's 5-minute load average.
 *
 * The average holds an echo of Slurm's own jobs, ended ones too, and that is
 * subtracted. A job may also run more threads than it has CPUs. So what rises
 * beside jobs counts only until one of them ends; only what is seen on a node
 * with no job is certain to be someone else's.
 */

#ifndef LBHOA_CORE_KNOWLEDGE_LOADAVG_H
#define LBHOA_CORE_KNOWLEDGE_LOADAVG_H

#include <stdbool.h>
#include <stdint.h>

/* All zero to begin with. Loads are in CPUs. */
typedef struct {
	double updated_sec;
	double echo;   /* the average that the allocations alone would give */
	double blamed; /* more that is put down to jobs; it fades like echo */
	uint32_t held_cpus;
	double released_sec; /* when held_cpus last fell */

	/* Since the last sample. */
	uint32_t peak_cpus;
	bool job_ended;

	double sample_sec, sample_excess;
	double certain, outside;
} lb_loadavg_t;

/* Slurm holds this many CPUs from now on. */
void lb_loadavg_hold(lb_loadavg_t *avg, uint32_t cpus, double now_sec);

/* A job that ran before we began to watch; end_sec is at most now_sec. */
void lb_loadavg_recall(lb_loadavg_t *avg, double cpus, double start_sec,
		       double end_sec, double now_sec);

void lb_loadavg_job_ended(lb_loadavg_t *avg);

/* Ignores a sample that it has seen. */
void lb_loadavg_sample(lb_loadavg_t *avg, double load, double at_sec,
		       double now_sec);

/* The share of the node's CPUs, 0 to 1; 0 unless the excess is clear. */
double lb_loadavg_busy(const lb_loadavg_t *avg, uint32_t cpus);

#endif
