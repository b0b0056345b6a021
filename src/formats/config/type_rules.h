/* SPDX-License-Identifier: GPL-2.0-or-later */
/* DefaultType lines: a type for jobs that give none. */

#ifndef LBHOA_FORMATS_CONFIG_TYPE_RULES_H
#define LBHOA_FORMATS_CONFIG_TYPE_RULES_H

#include "formats/config/config.h"

/*
 * Add a rule from DefaultType's value and the rest of its line, which is cut
 * up. Returns 0, or -1 with err set to the bare cause.
 */
int lb_type_rules_add(lb_config_t *config, const char *type, char *rest,
		      lb_error_t *err);

/* Whether a key, in any letter case, is a rule's condition. */
bool lb_is_rule_condition(const char *key);

#endif
