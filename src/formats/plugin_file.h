/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a Slurm plugin's file says of itself. dlopen() cannot tell: a plugin
 * needs the symbols of the program that it is for.
 */

#ifndef LBHOA_FORMATS_PLUGIN_FILE_H
#define LBHOA_FORMATS_PLUGIN_FILE_H

#include <stddef.h>
#include <stdint.h>

#include "core/error.h"

typedef struct {
	uint32_t slurm_version; /* plugin_version, as in SLURM_VERSION_NUMBER */
	unsigned machine;	/* ELF's number for the processor */
	/* Of the interface between our two plugins; 0 in any other plugin. */
	unsigned board_version;
} lb_plugin_file_t;

/* Returns 0, or -1 with err set to the bare cause. */
int lb_plugin_file_parse(const char *data, size_t len, lb_plugin_file_t *plugin,
			 lb_error_t *err);

#endif
