/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loads lbhoa.conf, and keeps the last good one across restarts. */

#include "formats/config/config.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/agent_report.h"
#include "formats/config/file.h"
#include "formats/config/parse.h"

/* The kept copy is this line, then the settings in lbhoa.conf's own syntax. */
#define KEPT_HEADER "# The last good lbhoa.conf, format 1\n"

/* A link that leads nowhere is a fault, not a wish for the defaults. */
static bool is_absent(const char *path)
{
	struct stat status;

	return lstat(path, &status) && errno == ENOENT;
}

static char *flatten(const lb_lines_t *lines)
{
	size_t size = sizeof(KEPT_HEADER);
	char *text, *end;

	for (size_t i = 0; i < lines->count; i++)
		size += strlen(lines->items[i].text) + 1;
	if (!(text = malloc(size)))
		return NULL;
	end = stpcpy(text, KEPT_HEADER);
	for (size_t i = 0; i < lines->count; i++)
		end = stpcpy(stpcpy(end, lines->items[i].text), "\n");
	return text;
}

/* flat may be NULL; the caller frees *flat whatever the result. */
static lb_config_t *load_file(const char *path, char **flat, lb_error_t *err)
{
	lb_lines_t lines = {0};
	lb_config_t *config = NULL;

	if (!lb_lines_read(&lines, path, err)) {
		if (flat)
			*flat = flatten(&lines);
		config = lb_config_parse(&lines, err);
	}
	lb_lines_clear(&lines);
	return config;
}

static lb_config_t *load_defaults(lb_error_t *err)
{
	return lb_config_parse(&(lb_lines_t){0}, err);
}

lb_config_t *lb_config_load(const char *path, lb_error_t *err)
{
	return is_absent(path) ? load_defaults(err)
			       : load_file(path, NULL, err);
}

unsigned lb_config_port_beside(const char *slurm_conf)
{
	const char *slash = slurm_conf ? strrchr(slurm_conf, '/') : NULL;
	char path[PATH_MAX];
	lb_config_t *config;
	unsigned port;

	snprintf(path, sizeof(path), "%.*slbhoa.conf",
		 slash ? (int) (slash + 1 - slurm_conf) : 0,
		 slash ? slurm_conf : "");
	config = lb_config_load(path, NULL);
	port = config ? config->daemon_port : LB_DEFAULT_PORT;
	lb_config_free(config);
	return port;
}

/* Empty files and other formats do not count as a kept copy. */
static lb_config_t *load_kept(const char *keep_path)
{
	size_t len;
	char *text = lb_file_read(keep_path, LB_MAX_CONFIG_BYTES, &len);
	bool known = text && !strncmp(text, KEPT_HEADER, strlen(KEPT_HEADER));

	free(text);
	return known ? load_file(keep_path, NULL, NULL) : NULL;
}

static int keep(const char *keep_path, const char *flat)
{
	size_t len;
	char *text = lb_file_read(keep_path, LB_MAX_CONFIG_BYTES, &len);
	bool same = text && len == strlen(flat) && !strcmp(text, flat);

	free(text);
	return same ? 0 : lb_file_replace(keep_path, flat);
}

lb_config_t *lb_config_load_or_last_good(const char *path,
					 const char *keep_path, lb_error_t *err)
{
	lb_config_t *config;
	char *flat = NULL;

	if (err)
		err->text[0] = '\0';
	if (is_absent(path)) {
		if (unlink(keep_path) && errno != ENOENT)
			lb_fail(err, "%s: cannot remove the kept copy: %m",
				keep_path);
		return load_defaults(err);
	}
	if (!(config = load_file(path, &flat, err)))
		config = load_kept(keep_path);
	else if (!flat || keep(keep_path, flat))
		lb_fail(err, "%s: cannot keep a copy of %s: %m", keep_path,
			path);
	free(flat);
	return config;
}
