/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/slurm_conf.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/config/config.h"
#include "formats/config/lines.h"

static const char *find_file(void)
{
	/* The second is where a configless slurmd keeps its copy. */
	static const char *const places[] = {
		"/etc/slurm/slurm.conf",
		"/run/slurm/conf/slurm.conf",
		"/usr/local/etc/slurm.conf",
	};
	const char *named = getenv("SLURM_CONF");

	if (named && *named)
		return named;
	for (size_t i = 0; i < sizeof(places) / sizeof(*places); i++)
		if (!access(places[i], F_OK))
			return places[i];
	return NULL;
}

/* Each is NAME or NAME(ADDRESS). */
static int add_controllers(lb_options_t *options, char *list, lb_error_t *err)
{
	char *host;

	while ((host = strsep(&list, ","))) {
		char *address = strchr(host, '(');

		if (address) {
			host = address + 1;
			*strchrnul(host, ')') = '\0';
		}
		if (lb_options_add_server(options, host, err))
			return -1;
	}
	return 0;
}

/* AuthInfo is a list with socket=PATH in it, or only the path. */
static int take_socket(lb_options_t *options, char *list, lb_error_t *err)
{
	char *path = *list == '/' ? list : strstr(list, "socket=");

	if (!path || *options->munge_socket)
		return 0;
	if (*path != '/')
		path += strlen("socket=");
	*strchrnul(path, ',') = '\0';
	return lb_options_set_munge_socket(options, path, err);
}

/* Faults in lines that are not ours are Slurm's to report. */
static int read_line(lb_options_t *options, const lb_line_t *line,
		     lb_error_t *err)
{
	char *text = line->text, *key, *value;
	lb_error_t cause;

	while (lb_line_next_pair(&text, &key, &value, &cause) > 0)
		if ((!strcasecmp(key, "SlurmctldHost") &&
		     add_controllers(options, value, &cause)) ||
		    (!strcasecmp(key, "SlurmUser") &&
		     lb_options_set_slurm_user(options, value, &cause)) ||
		    (!strcasecmp(key, "AuthInfo") &&
		     take_socket(options, value, &cause)))
			return lb_line_fail(line, err, "%s", cause.text);
	return 0;
}

int lb_slurm_conf_read(lb_options_t *options, lb_error_t *err)
{
	const char *path = find_file();
	lb_lines_t lines = {0};
	int rc;

	if (!path)
		return lb_fail(
			err, "found no slurm.conf, and SLURM_CONF is not set");
	options->default_port = lb_config_port_beside(path);
	rc = lb_lines_read(&lines, path, err);
	for (size_t i = 0; !rc && i < lines.count; i++)
		rc = read_line(options, &lines.items[i], err);
	lb_lines_clear(&lines);
	if (!rc && !options->server_count)
		return lb_fail(err, "%s has no SlurmctldHost", path);
	return rc;
}
