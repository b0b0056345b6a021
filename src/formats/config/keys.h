/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The keys of lbhoa.conf. A new one needs a field, a default and a row. */

#ifndef LBHOA_FORMATS_CONFIG_KEYS_H
#define LBHOA_FORMATS_CONFIG_KEYS_H

#include "formats/config/config.h"

typedef enum {
	LB_KEY_MODE,
	LB_KEY_LOAD_SOURCES,
	LB_KEY_MAX_PLAN_WAIT,
	LB_KEY_MAX_LOAD_DELAY,
	LB_KEY_HEURISTIC,
	LB_KEY_SKIP_ABOVE_JOBS,
	LB_KEY_WEIGHT_FIRST,
	LB_KEY_PREFER_FASTER,
	LB_KEY_CPU_LIGHT,
	LB_KEY_CPU_HEAVY,
	LB_KEY_NET_LIGHT,
	LB_KEY_NET_HEAVY,
	LB_KEY_AGENT_USER,
	LB_KEY_DAEMON_PORT,
	LB_KEY_HTTP_ADDRESS,
	LB_KEY_HTTP_PORT,
	LB_KEY_HTTP_HOSTS,
	LB_KEY_SLURMRESTD,
	LB_KEY_SWITCH_RATE,
	LB_KEY_LEARN,
	LB_KEY_HISTORY_FILE,
	LB_KEY_HISTORY_JOBS,
	LB_KEY_MOVES,
	LB_KEY_MOVE_ABOVE,
	LB_KEY_MOVE_BELOW,
	LB_KEY_MOVE_AFTER,
	LB_KEY_MOVE_COOL_DOWN,
	LB_KEY_PROBE_PERIOD,
	LB_KEY_PROBE_TIMEOUT,
	LB_KEY_PROBE_RETIRE,
	LB_KEY_PROBE_DIR,
	LB_KEY_SPEED,
	LB_KEY_BANDWIDTH,
	LB_KEY_GROUP,
	LB_KEY_BUSY,
	LB_KEY_COUNT
} lb_key_id_t;

typedef struct {
	const char *name;
	bool per_node; /* a field of lb_node_config_t, not of lb_config_t */
	size_t offset, size; /* plain data: copied and compared as bytes */
	bool (*read)(const char *text, void *field); /* NULL: Group, Busy */
	const char *expected;
} lb_config_key_t;

extern const lb_config_key_t lb_config_keys[LB_KEY_COUNT];

extern const lb_config_t lb_config_defaults;
extern const lb_node_config_t lb_node_config_defaults;

/* In any letter case. Returns NULL, with err set, for an unknown key. */
const lb_config_key_t *lb_config_key(const char *name, lb_error_t *err);

#endif
