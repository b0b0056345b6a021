/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives the lines of lbhoa.conf their meaning. */

#ifndef LBHOA_FORMATS_CONFIG_PARSE_H
#define LBHOA_FORMATS_CONFIG_PARSE_H

#include "formats/config/config.h"
#include "formats/config/lines.h"

/* Cuts up the lines' texts. Returns NULL with err set for a bad one. */
lb_config_t *lb_config_parse(lb_lines_t *lines, lb_error_t *err);

#endif
