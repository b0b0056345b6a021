/* SPDX-License-Identifier: GPL-2.0-or-later */
/* lbhoa.conf: doc/configuration.md. A loaded configuration never changes. */

#ifndef LBHOA_FORMATS_CONFIG_H
#define LBHOA_FORMATS_CONFIG_H

#include <stdbool.h>
#include <stddef.h>

#include "core/error.h"

typedef enum {
	LB_MODE_ENFORCE,
	LB_MODE_ADVISE
} lb_mode_t;

typedef enum {
	LB_LOAD_AGENT,
	LB_LOAD_CALENDAR,
	LB_LOAD_SLURM,
	LB_LOAD_SOURCE_COUNT
} lb_load_source_t;

typedef struct {
	lb_load_source_t order[LB_LOAD_SOURCE_COUNT]; /* most trusted first */
	unsigned count;				      /* 0 for none */
} lb_load_sources_t;

typedef struct {
	char *name; /* NULL for a node that the file does not name */
	double speed;
} lb_node_config_t;

typedef struct {
	lb_mode_t mode;
	double max_plan_wait_sec; /* INFINITY for UNLIMITED */
	lb_node_config_t *nodes;  /* in strcmp() order, each once */
	size_t node_count;
	lb_load_sources_t load_sources;
} lb_config_t;

/*
 * A file that does not exist gives the defaults. Returns NULL with err set to
 * "FILE:LINE: cause" for a bad one.
 */
lb_config_t *lb_config_load(const char *path, lb_error_t *err);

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

#endif
