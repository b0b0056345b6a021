/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counts in a TRES string that has names: cpu=4,mem=1.5G,fs/disk=20M. */

#ifndef LBHOA_FORMATS_TRACE_TRES_H
#define LBHOA_FORMATS_TRACE_TRES_H

/*
 * The count for name, or NAN. A name that ends in '/' sums all of that type.
 * Units are multiplied out, so mem is in bytes; a time is in seconds.
 */
double lb_tres_count(const char *tres, const char *name);

#endif
