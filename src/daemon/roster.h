/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cluster's nodes, and what lbhoad knows of each. */

#ifndef LBHOA_DAEMON_ROSTER_H
#define LBHOA_DAEMON_ROSTER_H

#include <stddef.h>

#include "core/knowledge/facts.h"
#include "core/knowledge/stamps.h"
#include "daemon/address.h"
#include "formats/config/config.h"
#include "formats/load_file.h"
#include "history/outside.h"

typedef struct {
	lb_addresses_t addresses;
	double done_sec; /* steady; 0 if never */
	bool wanted;	 /* a report has come from another address */
} lb_lookup_t;

/* What its running steps have said. */
typedef struct {
	lb_steps_t steps; /* at the last visit; the member owns them */
	lb_usage_t usage;
	double rest_until_sec; /* steady; INFINITY during a visit */
} lb_polled_t;

typedef struct {
	char *name, *node_addr, *hostname;
	lb_lookup_t lookup;
	lb_stamps_t stamps;
	lb_facts_t facts;
	double speed; /* as last published, or 0 */
	lb_polled_t polled;
	lb_outside_t outside;
	bool recalled; /* the stored diary has been put beneath that */
	uint32_t cpus;
	double memory_mb;
	bool absent;	   /* Slurm has it as down, silent or powered down */
	bool asleep;	   /* powered down, or on its way there or back */
	double prober_sec; /* when lbhoa-probe last asked; 0 if never */
} lb_member_t;

/* Starts as all zero. */
typedef struct {
	lb_member_t **members; /* in strcmp() order once sorted */
	size_t count;
} lb_roster_t;

/* Asks no name server. Returns 0, or -1 without memory. */
int lb_roster_add(lb_roster_t *roster, const char *name, const char *node_addr,
		  const char *hostname);
void lb_roster_sort(lb_roster_t *roster);
void lb_roster_clear(lb_roster_t *roster);

/* NULL if there is none. */
lb_member_t *lb_roster_find(const lb_roster_t *roster, const char *name);

/*
 * Takes the nodes of fresh, keeping what is known of those that stay, and
 * leaves the former ones there to be cleared.
 */
void lb_roster_renew(lb_roster_t *roster, lb_roster_t *fresh);

/* The load file's content, to free(); NULL without memory. */
char *lb_roster_format(lb_roster_t *roster, const lb_config_t *config,
		       double now_sec);

/* Takes back what an earlier lbhoad published. */
void lb_roster_resume(lb_roster_t *roster, const lb_load_file_t *file);

#endif
