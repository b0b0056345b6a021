/* SPDX-License-Identifier: GPL-2.0-or-later */
/* lbhoa.conf, and slurm.conf as the agent reads it. */

#include "formats/config/config.h"

#include "agent/slurm_conf.h"
#include "fuzz.h"

/* 2026-12-24, which the seeds' dates are near. */
#define NOW_SEC 1798100000
#define MAX_CALENDARS 3

static int32_t offset_with_a_change(int64_t time_sec)
{
	return time_sec < NOW_SEC + 200000 ? 3600 : 7200;
}

static void check_calendar(const lb_calendar_t *calendar)
{
	lb_outlook_t outlook =
		lb_calendar_outlook(calendar, NOW_SEC, offset_with_a_change);

	assert(isnan(outlook.busy) || (outlook.busy >= 0 && outlook.busy <= 1));
	assert(outlook.until_sec > NOW_SEC);
	assert(lb_calendar_opens_sec(calendar, NOW_SEC, 0.3, 7200,
				     offset_with_a_change) >= NOW_SEC);
}

static void check_config(const lb_config_t *config)
{
	const lb_job_facts_t job = {"main", "normal", "hmmsearch", NULL};
	lb_origin_t origin;

	for (size_t n = 0; n < config->node_count; n++) {
		const lb_node_config_t *node = &config->nodes[n];

		assert(!n || strcmp(node[-1].name, node->name) < 0);
		assert(isfinite(node->speed) && node->speed > 0);
		assert(node->calendar <= config->calendar_count);
		assert(!node->group || node->group < config->group_count);
	}
	for (uint32_t c = 0; c < config->calendar_count && c < MAX_CALENDARS;
	     c++)
		check_calendar(config->calendars[c]);
	assert(lb_config_default_type(config, &job, &origin) <= LB_TYPE_NET);
}

void fuzz_config(fuzz_input_t *input)
{
	const char *path = fuzz_file(input->text, strlen(input->text));
	lb_options_t options = {0};
	lb_error_t err = {""};
	lb_config_t *config = lb_config_load(path, &err);

	if (config)
		check_config(config);
	else
		fuzz_refused(&err);
	lb_config_free(config);

	setenv("SLURM_CONF", path, 0);
	if (!lb_slurm_conf_read(&options, &err))
		assert(options.server_count &&
		       options.server_count <= LB_MAX_SERVERS);
}
