/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/compat.h"

#include "controller/settings.h"

lb_settings_paths_t lb_settings_paths(void)
{
	return (lb_settings_paths_t){
		get_extra_conf_path("lbhoa.conf"),
		xstrdup_printf("%s/lbhoa.conf.last",
			       slurm_conf.state_save_location)};
}

lb_settings_t *lb_settings_read(lb_settings_t *old, lb_settings_paths_t paths)
{
	lb_settings_t *settings = old;
	lb_error_t err;
	lb_config_t *config =
		lb_config_load_or_last_good(paths.file, paths.kept_copy, &err);

	if (*err.text)
		error("lbhoa: %s", err.text);
	if (config) {
		lb_settings_release(old);
		settings = xmalloc(sizeof(*settings));
		settings->config = config;
		settings->holders = 1;
	}
	if (!settings)
		error("lbhoa: there is no earlier good configuration: "
		      "scheduling as stock until this is mended and the "
		      "controller reconfigured");
	else
		info("lbhoa: %s: Mode=%s, %zu nodes configured",
		     *err.text ? "using the last good configuration"
			       : paths.file,
		     settings->config->mode == LB_MODE_ADVISE ? "advise"
							      : "enforce",
		     settings->config->node_count);
	xfree(paths.file);
	xfree(paths.kept_copy);
	return settings;
}

lb_settings_t *lb_settings_hold(lb_settings_t *settings)
{
	if (settings)
		settings->holders++;
	return settings;
}

void lb_settings_release(lb_settings_t *settings)
{
	if (!settings || --settings->holders)
		return;
	lb_config_free(settings->config);
	xfree(settings);
}
