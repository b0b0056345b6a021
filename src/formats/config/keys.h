/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The keys of lbhoa.conf. A new one needs a field, a default and a row. */

#ifndef LBHOA_FORMATS_CONFIG_KEYS_H
#define LBHOA_FORMATS_CONFIG_KEYS_H

#include "formats/config/config.h"

#define LB_MAX_CONFIG_KEYS 16

typedef struct {
	const char *name;
	bool per_node; /* a field of lb_node_config_t, not of lb_config_t */
	size_t offset, size; /* plain data: copied and compared as bytes */
	bool (*read)(const char *text, void *field);
	const char *expected;
} lb_config_key_t;

/* Ends with a row that has no name. */
extern const lb_config_key_t lb_config_keys[];

extern const lb_config_t lb_config_defaults;
extern const lb_node_config_t lb_node_config_defaults;

/* In any letter case. Returns NULL, with err set, for an unknown key. */
const lb_config_key_t *lb_config_key(const char *name, lb_error_t *err);

#endif
