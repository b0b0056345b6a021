/* SPDX-License-Identifier: GPL-2.0-or-later */
/* lbhoa.conf: doc/configuration.md. A loaded configuration never changes. */

#ifndef LBHOA_FORMATS_CONFIG_H
#define LBHOA_FORMATS_CONFIG_H

#include <stdbool.h>
#include <stddef.h>

#include "core/error.h"
#include "core/knowledge/calendar.h"
#include "core/knowledge/load.h"
#include "core/moves/moves.h"
#include "core/policy/rules.h"
#include "formats/note.h"

typedef enum {
	LB_MODE_ENFORCE,
	LB_MODE_ADVISE
} lb_mode_t;

/* What is taken from the history. */
enum {
	LB_LEARN_WORK = 1,
	LB_LEARN_SPEED = 2,
	LB_LEARN_TYPE = 4
};

typedef struct {
	char *name; /* NULL for a node that the file does not name */
	double speed;
	bool speed_given;
	double bandwidth_bps; /* 0 if it is not given */
	uint32_t calendar;    /* 0 for none, or its place in calendars plus 1 */
	uint32_t group;	      /* 0 for none */
} lb_node_config_t;

/* lbhoad's HTTP server: doc/http.md. */
typedef struct {
	char address[46];     /* numeric */
	uint16_t port;	      /* 0 for none */
	char hosts[256];      /* names between commas */
	char slurmrestd[256]; /* a URL with no final '/'; empty for none */
} lb_http_config_t;

/* doc/probes.md */
typedef struct {
	double period_sec, timeout_sec;
	double retire_sec; /* the longest wait for a retry */
	char dir[201];
} lb_probe_rules_t;

typedef struct lb_type_rules lb_type_rules_t;

typedef struct {
	lb_mode_t mode;
	double max_plan_wait_sec; /* INFINITY for UNLIMITED */
	lb_node_config_t *nodes;  /* in strcmp() order, each once */
	size_t node_count;
	lb_load_sources_t load_sources;
	lb_policy_t policy;
	lb_calendar_t **calendars; /* nodes with equal ones share one */
	uint32_t calendar_count;
	lb_type_rules_t *type_rules; /* NULL without a DefaultType line */
	char agent_user[64];	     /* a name or a uid; empty if not given */
	uint16_t daemon_port;
	lb_http_config_t http;
	uint32_t group_count; /* the nodes with no Group count as one */
	double *link_scale;   /* 1 / Rate, as in lb_links_t */
	double switch_rate;
	unsigned learn;
	char history_file[1001]; /* empty for the default */
	uint32_t history_jobs; /* 0 leaves the history the limit that it has */
	lb_move_rules_t moves;
	lb_probe_rules_t probes;
} lb_config_t;

static inline bool lb_config_moves_jobs(const lb_config_t *config)
{
	return config->mode == LB_MODE_ENFORCE &&
	       config->moves.mode == LB_MOVES_YES;
}

/*
 * What the rules for default types match on. Any may be NULL. partition is the
 * one being tried, not the list that the job asked for.
 */
typedef struct {
	const char *partition, *qos, *name, *comment;
} lb_job_facts_t;

/*
 * A file that does not exist gives the defaults. Returns NULL with err set to
 * "FILE:LINE: cause" for a bad one.
 */
lb_config_t *lb_config_load(const char *path, lb_error_t *err);

/*
 * The DaemonPort of the lbhoa.conf beside slurm_conf, which may be NULL. A bad
 * file gives the default: its fault is the controller's to report.
 */
unsigned lb_config_port_beside(const char *slurm_conf);

/*
 * As lb_config_load(), and keeps a copy of each good file at keep_path. For a
 * bad file it sets err and returns the kept copy, or NULL if there is none.
 * Otherwise err's text is empty, unless the copy could not be written.
 */
lb_config_t *lb_config_load_or_last_good(const char *path,
					 const char *keep_path,
					 lb_error_t *err);

void lb_config_free(lb_config_t *config);

/* Never NULL: a node that the file does not name gets the defaults. */
const lb_node_config_t *lb_config_node(const lb_config_t *config,
				       const char *name);

/* The first rule that matches, which sets *origin; or LB_TYPE_NONE. */
lb_job_type_t lb_config_default_type(const lb_config_t *config,
				     const lb_job_facts_t *job,
				     lb_origin_t *origin);

#endif
