/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Users' text in SVG and HTML. */

#ifndef LBHOA_FORMATS_MARKUP_H
#define LBHOA_FORMATS_MARKUP_H

#include <stdio.h>

#include "formats/label.h"

/* Stays text between tags, and in an attribute within double quotes. */
void lb_markup_write(FILE *out, lb_label_t label);

#endif
