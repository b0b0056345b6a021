/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/compat.h"

#include "controller/stock.h"

#include <dlfcn.h>
#include <unistd.h>

static char *_find(const char *file_name)
{
	char *dirs = xstrdup(slurm_conf.plugindir ? slurm_conf.plugindir : "");
	char *path = NULL, *rest = NULL;

	for (char *dir = strtok_r(dirs, ":", &rest); dir && !path;
	     dir = strtok_r(NULL, ":", &rest)) {
		xstrfmtcat(path, "%s/%s", dir, file_name);
		if (access(path, R_OK))
			xfree(path);
	}
	xfree(dirs);
	return path;
}

void *lb_stock_open(const char *file_name, const lb_symbol_t *symbols,
		    size_t count)
{
	char *path = _find(file_name);
	void *handle;

	if (!path) {
		error("lbhoa: no %s in PluginDir=%s: list Slurm's own plugin "
		      "folder there too",
		      file_name, slurm_conf.plugindir);
		return NULL;
	}
	handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
	xfree(path);
	if (!handle) {
		error("lbhoa: %s", dlerror());
		return NULL;
	}
	for (size_t s = 0; s < count; s++) {
		void *symbol = dlsym(handle, symbols[s].name);

		if (!symbol) {
			error("lbhoa: %s lacks %s: rebuild against the "
			      "installed Slurm",
			      file_name, symbols[s].name);
			dlclose(handle);
			return NULL;
		}
		memcpy(symbols[s].address, &symbol, sizeof(symbol));
	}
	return handle;
}
