/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tells jobs where each application is on this node: the file
 * ProbeDir/NODE/NAME@VERSION has its path, on one line.
 */

#ifndef LBHOA_PROBE_PATHS_H
#define LBHOA_PROBE_PATHS_H

#include "catalogue/fields.h"

/*
 * Makes the files those of lbhoad's answer. An order whose file cannot be
 * written gets a "fault".
 */
void lb_paths_keep(json_object *answer);

#endif
