/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opens the stock plugin that one of ours has inside. */

#ifndef LBHOA_CONTROLLER_STOCK_H
#define LBHOA_CONTROLLER_STOCK_H

#include <stddef.h>

typedef struct {
	const char *name;
	void *address; /* of the pointer that receives the symbol */
} lb_symbol_t;

/*
 * Find file_name along PluginDir and look up every symbol. Returns a handle
 * for dlclose(), or NULL after logging the cause.
 */
void *lb_stock_open(const char *file_name, const lb_symbol_t *symbols,
		    size_t count);

#endif
