/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/keys.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "core/number.h"

#define MIN_SPEED 1e-3
#define MAX_SPEED 1e6

const lb_config_t lb_config_defaults = {
	.mode = LB_MODE_ENFORCE,
	.max_plan_wait_sec = 60 * 60,
	.policy = LB_DEFAULT_POLICY,
	.load_sources = {{LB_LOAD_AGENT, LB_LOAD_CALENDAR, LB_LOAD_SLURM}, 3},
};

const lb_node_config_t lb_node_config_defaults = {.speed = 1};

/* The place of text[0..len) in words, which ends with NULL; or -1. */
static int find_word(const char *const *words, const char *text, size_t len)
{
	for (int i = 0; words[i]; i++)
		if (strlen(words[i]) == len &&
		    !strncasecmp(text, words[i], len))
			return i;
	return -1;
}

static bool read_mode(const char *text, void *field)
{
	static const char *const words[] = {[LB_MODE_ENFORCE] = "enforce",
					    [LB_MODE_ADVISE] = "advise",
					    NULL};
	int mode = find_word(words, text, strlen(text));

	if (mode >= 0)
		*(lb_mode_t *) field = (lb_mode_t) mode;
	return mode >= 0;
}

static bool read_load_sources(const char *text, void *field)
{
	static const char *const words[] = {[LB_LOAD_AGENT] = "agent",
					    [LB_LOAD_CALENDAR] = "calendar",
					    [LB_LOAD_SLURM] = "slurm",
					    NULL};
	lb_load_sources_t sources = {0};
	bool seen[LB_LOAD_SOURCE_COUNT] = {false};
	bool more = strcasecmp(text, "none") != 0;

	while (more) {
		size_t len = strcspn(text, ",");
		int source = find_word(words, text, len);

		if (source < 0 || seen[source])
			return false;
		seen[source] = true;
		sources.order[sources.count++] = (lb_load_source_t) source;
		more = text[len] == ',';
		if (more)
			text += len + 1 + strspn(text + len + 1, " \t");
	}
	*(lb_load_sources_t *) field = sources;
	return true;
}

/* Up to three numbers between colons. Returns how many, or 0. */
static size_t read_clock(const char *text, uint32_t parts[3])
{
	for (size_t count = 0; count < 3; count++) {
		size_t len = strcspn(text, ":");

		if (!lb_read_uint32(text, len, &parts[count]))
			return 0;
		if (!text[len])
			return count + 1;
		text += len + 1;
	}
	return 0;
}

/* As Slurm's time limits: m, m:s, h:m:s, d-h, d-h:m or d-h:m:s. */
static bool read_duration_sec(const char *text, void *field)
{
	static const char *const endless[] = {"unlimited", "infinite", "-1",
					      NULL};
	const char *dash = strchr(text, '-');
	uint32_t days = 0, parts[3] = {0};
	double *sec = field;
	size_t count;

	if (find_word(endless, text, strlen(text)) >= 0) {
		*sec = INFINITY;
		return true;
	}
	if (dash && !lb_read_uint32(text, (size_t) (dash - text), &days))
		return false;
	if (!(count = read_clock(dash ? dash + 1 : text, parts)))
		return false;
	if (dash || count == 3)
		*sec = days * 86400.0 + parts[0] * 3600.0 + parts[1] * 60.0 +
		       parts[2];
	else
		*sec = parts[0] * 60.0 + parts[1];
	return true;
}

static bool read_speed(const char *text, void *field)
{
	double *speed = field;

	return lb_read_decimal(text, strlen(text), MAX_SPEED, speed) &&
	       *speed >= MIN_SPEED;
}

#define FIELD(type, name) offsetof(type, name), sizeof(((type *) NULL)->name)
#define GLOBAL(name) false, FIELD(lb_config_t, name)
#define PER_NODE(name) true, FIELD(lb_node_config_t, name)

const lb_config_key_t lb_config_keys[] = {
	{"Mode", GLOBAL(mode), read_mode, "enforce or advise"},
	{"LoadSources", GLOBAL(load_sources), read_load_sources,
	 "none, or some of agent,calendar,slurm, each once and with no spaces"},
	{"MaxPlanWait", GLOBAL(max_plan_wait_sec), read_duration_sec,
	 "whole minutes, m:s, h:m:s, d-h, d-h:m, d-h:m:s or UNLIMITED"},
	{"Speed", PER_NODE(speed), read_speed,
	 "a number from 0.001 to 1000000, such as 2 or 1.5"},
	{0},
};

_Static_assert(sizeof(lb_config_keys) <=
		       LB_MAX_CONFIG_KEYS * sizeof(lb_config_key_t),
	       "raise LB_MAX_CONFIG_KEYS");

const lb_config_key_t *lb_config_key(const char *name, lb_error_t *err)
{
	char known[256] = "NodeName";
	const lb_config_key_t *key;

	for (key = lb_config_keys; key->name; key++)
		if (!strcasecmp(name, key->name))
			return key;
	for (key = lb_config_keys; key->name; key++) {
		size_t len = strlen(known);

		snprintf(known + len, sizeof(known) - len, ", %s", key->name);
	}
	lb_fail(err, "unknown key \"%.60s\": the keys are %s", name, known);
	return NULL;
}
