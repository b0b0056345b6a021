/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What each load source says of a node at this moment. */

#ifndef LBHOA_SELECT_SOURCES_H
#define LBHOA_SELECT_SOURCES_H

#include "controller/compat.h"
#include "core/knowledge/loadavg.h"
#include "core/policy/node.h"
#include "formats/config/config.h"
#include "formats/learned.h"
#include "formats/load_file.h"

/* What cannot be worked out again from Slurm's records. */
typedef struct {
	lb_loadavg_t loadavg;
	lb_reading_t slurm; /* the last that the node reported */
	double job_ended_sec;
	double empty_sec;  /* when it was last seen with no job */
	lb_sample_t watts; /* the last that the node reported */
	uint16_t power_level, file_level;
} lb_history_t;

/* What the sources remember of one node. */
typedef struct {
	const lb_node_config_t *config;
	const lb_outlook_t *outlook; /* NULL with no calendar that is trusted */
	uint64_t key;		     /* lb_key() of its name */
	lb_outlook_t week;	     /* counts only if it says learned */
	lb_learned_speed_t pace;     /* all zero if none is learned */
	const lb_measured_node_t *measured; /* NULL if lbhoad knows nothing */
	lb_history_t history;
	bool shares_host;
} lb_sources_t;

/* Copy what was learned of the node. Returns whether its week has changed. */
bool lb_sources_learn(lb_sources_t *sources, const lb_config_t *config);

/* Fill the state's figures, outlook and tie-breakers. Needs the node read lock.
 */
void lb_sources_read(lb_sources_t *sources, const lb_config_t *config,
		     const node_record_t *node, double now_sec,
		     lb_node_state_t *state);

/* The nodes whose host name or address is another's too. The caller frees it.
 */
bitstr_t *lb_nodes_sharing_hosts(void);

/* An lb_utc_offset_fn for the controller's time zone. */
int32_t lb_local_offset(int64_t time_sec);

#endif
