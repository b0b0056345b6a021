/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/keys.h"

#include <arpa/inet.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "core/hints/words.h"
#include "core/number.h"
#include "formats/agent_report.h"
#include "formats/config/values.h"

#define MIN_SPEED 1e-3
#define MAX_SPEED 1e6
#define HOST_LETTERS                                                           \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

const lb_config_t lb_config_defaults = {
	.mode = LB_MODE_ENFORCE,
	.max_plan_wait_sec = 60 * 60,
	.policy = LB_DEFAULT_POLICY,
	.load_sources = {{LB_LOAD_AGENT, LB_LOAD_CALENDAR, LB_LOAD_SLURM,
			  LB_LOAD_ACCOUNTING, LB_LOAD_WEEK},
			 LB_LOAD_SOURCE_COUNT},
	.learn = LB_LEARN_WORK | LB_LEARN_SPEED | LB_LEARN_TYPE,
	.daemon_port = LB_DEFAULT_PORT,
	.http = {.address = "127.0.0.1", .port = LB_DEFAULT_PORT + 1},
	.switch_rate = 0.5,
	.moves = {.above = 0.60,
		  .below = 0.10,
		  .after_sec = 2 * 60,
		  .cool_down_sec = 5 * 60},
	.probes = {.period_sec = 60,
		   .timeout_sec = 30,
		   .retire_sec = 4 * 3600,
		   .dir = "/var/lib/lbhoa-probe"},
};

const lb_node_config_t lb_node_config_defaults = {.speed = 1};

static const char *const endless[] = {"unlimited", "infinite", "-1", NULL};

static bool read_mode(const char *text, void *field)
{
	static const char *const words[] = {[LB_MODE_ENFORCE] = "enforce",
					    [LB_MODE_ADVISE] = "advise",
					    NULL};
	int mode = lb_find_word(words, span_of(text));

	if (mode >= 0)
		*(lb_mode_t *) field = (lb_mode_t) mode;
	return mode >= 0;
}

/* "none", or some of the words, each once. Returns how many, or -1. */
static int read_choices(const char *text, const char *const *words, int *chosen)
{
	bool more = strcasecmp(text, "none") != 0;
	unsigned seen = 0;
	int count = 0;

	while (more) {
		size_t len = strcspn(text, ",");
		int word = lb_find_word(words, (span_t){text, len});

		if (word < 0 || (seen & 1U << word))
			return -1;
		seen |= 1U << word;
		chosen[count++] = word;
		more = text[len] == ',';
		if (more)
			text += len + 1 + strspn(text + len + 1, " \t");
	}
	return count;
}

static bool read_load_sources(const char *text, void *field)
{
	const char *words[LB_LOAD_SOURCE_COUNT + 1] = {NULL};
	lb_load_sources_t sources = {0};
	int chosen[LB_LOAD_SOURCE_COUNT], count;

	for (lb_load_source_t s = 0; s < LB_LOAD_SOURCE_COUNT; s++)
		words[s] = lb_source_name(s);
	count = read_choices(text, words, chosen);
	for (int c = 0; c < count; c++)
		sources.order[sources.count++] = (lb_load_source_t) chosen[c];
	*(lb_load_sources_t *) field = sources;
	return count >= 0;
}

static bool read_learn(const char *text, void *field)
{
	static const char *const words[] = {"work", "speed", "type", NULL};
	int chosen[3], count = read_choices(text, words, chosen);
	unsigned *learn = field;

	*learn = 0;
	for (int c = 0; c < count; c++)
		*learn |= 1U << chosen[c];
	return count >= 0;
}

static bool read_history_file(const char *text, void *field)
{
	size_t size = sizeof(lb_config_defaults.history_file);

	return *text == '/' &&
	       (size_t) snprintf(field, size, "%s", text) < size;
}

static bool read_probe_dir(const char *text, void *field)
{
	size_t size = sizeof(lb_config_defaults.probes.dir);

	return *text == '/' &&
	       (size_t) snprintf(field, size, "%s", text) < size;
}

static bool read_history_jobs(const char *text, void *field)
{
	uint32_t *count = field;

	return lb_read_uint32(text, strlen(text), count) && *count >= 100 &&
	       *count <= 100000000;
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
	const char *dash = strchr(text, '-');
	uint32_t days = 0, parts[3] = {0};
	double *sec = field;
	size_t count;

	if (lb_find_word(endless, span_of(text)) >= 0) {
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

static bool read_switch_rate(const char *text, void *field)
{
	double *rate = field;

	return lb_read_decimal(text, strlen(text), 1, rate) &&
	       *rate >= LB_MIN_RATE;
}

static bool read_bandwidth_bps(const char *text, void *field)
{
	return lb_read_bandwidth_bps(span_of(text), field);
}

static bool read_heuristic(const char *text, void *field)
{
	static const lb_heuristic_t by_type[] = {
		[LB_TYPE_NONE] = LB_HEURISTIC_NONE,
		[LB_TYPE_CPU] = LB_HEURISTIC_CPU,
		[LB_TYPE_PARALLEL] = LB_HEURISTIC_PARALLEL,
		[LB_TYPE_MEM] = LB_HEURISTIC_MEM,
		[LB_TYPE_NET] = LB_HEURISTIC_NET};
	lb_heuristic_t *heuristic = field;
	span_t word = span_of(text);

	*heuristic = span_is(word, "random") ? LB_HEURISTIC_RANDOM
					     : by_type[lb_word_type(word)];
	return *heuristic != LB_HEURISTIC_NONE || span_is(word, "adaptive");
}

static bool read_job_count(const char *text, void *field)
{
	if (lb_find_word(endless, span_of(text)) < 0)
		return lb_read_uint32(text, strlen(text), field);
	*(uint32_t *) field = UINT32_MAX;
	return true;
}

static bool read_yes_or_no(const char *text, void *field)
{
	static const char *const words[] = {"no", "yes", "false", "true", "off",
					    "on", "0",	 "1",	  NULL};
	int place = lb_find_word(words, span_of(text));

	*(bool *) field = place % 2 == 1;
	return place >= 0;
}

static bool read_moves(const char *text, void *field)
{
	static const char *const dry[] = {"dry-run", "dry_run", "dryrun", NULL};
	lb_move_mode_t *mode = field;
	bool yes;

	if (read_yes_or_no(text, &yes)) {
		*mode = yes ? LB_MOVES_YES : LB_MOVES_NO;
		return true;
	}
	*mode = LB_MOVES_DRY_RUN;
	return lb_find_word(dry, span_of(text)) >= 0;
}

static bool read_pause_sec(const char *text, void *field)
{
	const double *sec = field;

	return read_duration_sec(text, field) && *sec > 0 && isfinite(*sec);
}

static bool read_threshold(const char *text, void *field)
{
	double *share = field;

	return lb_read_percent(span_of(text), share) && *share < 1;
}

/* Whether there is such a user is for lbhoad to ask: the answer may be slow. */
static bool read_user(const char *text, void *field)
{
	size_t size = sizeof(lb_config_defaults.agent_user);

	return *text && *text != '-' && !strpbrk(text, ",: \t") &&
	       (size_t) snprintf(field, size, "%s", text) < size;
}

static bool read_port(const char *text, void *field)
{
	uint32_t port;

	if (!lb_read_uint32(text, strlen(text), &port) || !port ||
	    port > UINT16_MAX)
		return false;
	*(uint16_t *) field = (uint16_t) port;
	return true;
}

static bool read_http_port(const char *text, void *field)
{
	*(uint16_t *) field = 0;
	return !strcasecmp(text, "none") || read_port(text, field);
}

static bool read_http_address(const char *text, void *field)
{
	size_t size = sizeof(lb_config_defaults.http.address);
	struct in6_addr address;

	if (!strcasecmp(text, "localhost"))
		text = lb_config_defaults.http.address;
	return inet_pton(strchr(text, ':') ? AF_INET6 : AF_INET, text,
			 &address) == 1 &&
	       (size_t) snprintf(field, size, "%s", text) < size;
}

static bool read_http_hosts(const char *text, void *field)
{
	size_t size = sizeof(lb_config_defaults.http.hosts);

	return *text && !text[strspn(text, HOST_LETTERS ",")] &&
	       (size_t) snprintf(field, size, "%s", text) < size;
}

static bool read_slurmrestd(const char *text, void *field)
{
	size_t size = sizeof(lb_config_defaults.http.slurmrestd);
	const char *scheme = strstr(text, "://") ? "" : "http://";
	const char *host = *scheme ? text : strstr(text, "://") + 3;
	int len = (int) strlen(text);

	*(char *) field = '\0';
	if (!strcasecmp(text, "none"))
		return true;
	if (*scheme ? !strncasecmp(text, "unix:", 5)
		    : strncasecmp(text, "http://", 7) != 0 &&
			      strncasecmp(text, "https://", 8) != 0)
		return false;
	if (!strspn(host, HOST_LETTERS "[") ||
	    host[strspn(host, HOST_LETTERS "[]:/")])
		return false;
	len -= text[len - 1] == '/';
	return (size_t) snprintf(field, size, "%s%.*s", scheme, len, text) <
	       size;
}

#define FIELD(type, name) offsetof(type, name), sizeof(((type *) NULL)->name)
#define GLOBAL(name) false, FIELD(lb_config_t, name)
#define PER_NODE(name) true, FIELD(lb_node_config_t, name)

#define DURATION "whole minutes, m:s, h:m:s, d-h, d-h:m, d-h:m:s or UNLIMITED"
#define PAUSE "a time above 0: whole minutes, m:s, h:m:s, d-h, d-h:m or d-h:m:s"
#define THRESHOLD "a percentage below 100, such as 15 or 12.5; below 1, add %"

const lb_config_key_t lb_config_keys[LB_KEY_COUNT] = {
	[LB_KEY_MODE] = {"Mode", GLOBAL(mode), read_mode, "enforce or advise"},
	[LB_KEY_LOAD_SOURCES] =
		{"LoadSources", GLOBAL(load_sources), read_load_sources,
		 "none, or some of agent,calendar,slurm,accounting,week, each "
		 "once and with no spaces"},
	[LB_KEY_MAX_PLAN_WAIT] = {"MaxPlanWait", GLOBAL(max_plan_wait_sec),
				  read_duration_sec, DURATION},
	[LB_KEY_MAX_LOAD_DELAY] = {"MaxLoadDelay", GLOBAL(policy.max_delay_sec),
				   read_duration_sec, DURATION},
	[LB_KEY_HEURISTIC] = {"Heuristic", GLOBAL(policy.forced),
			      read_heuristic,
			      "adaptive, cpu, parallel, mem, net or random"},
	[LB_KEY_SKIP_ABOVE_JOBS] = {"SkipAboveJobs",
				    GLOBAL(policy.skip_above_jobs),
				    read_job_count,
				    "a whole number or UNLIMITED"},
	[LB_KEY_WEIGHT_FIRST] = {"WeightFirst", GLOBAL(policy.weight_first),
				 read_yes_or_no, "yes or no"},
	[LB_KEY_PREFER_FASTER] = {"PreferFaster", GLOBAL(policy.prefer_faster),
				  read_yes_or_no, "yes or no"},
	[LB_KEY_CPU_LIGHT] = {"CpuLight", GLOBAL(policy.cpu.light),
			      read_threshold, THRESHOLD},
	[LB_KEY_CPU_HEAVY] = {"CpuHeavy", GLOBAL(policy.cpu.heavy),
			      read_threshold, THRESHOLD},
	[LB_KEY_NET_LIGHT] = {"NetLight", GLOBAL(policy.net.light),
			      read_threshold, THRESHOLD},
	[LB_KEY_NET_HEAVY] = {"NetHeavy", GLOBAL(policy.net.heavy),
			      read_threshold, THRESHOLD},
	[LB_KEY_AGENT_USER] = {"AgentUser", GLOBAL(agent_user), read_user,
			       "one user's name or uid"},
	[LB_KEY_DAEMON_PORT] = {"DaemonPort", GLOBAL(daemon_port), read_port,
				"a port from 1 to 65535"},
	[LB_KEY_HTTP_ADDRESS] = {"HttpAddress", GLOBAL(http.address),
				 read_http_address,
				 "one IP address with no port, such as "
				 "127.0.0.1, or 0.0.0.0 for all"},
	[LB_KEY_HTTP_PORT] = {"HttpPort", GLOBAL(http.port), read_http_port,
			      "a port from 1 to 65535, or none"},
	[LB_KEY_HTTP_HOSTS] = {"HttpHosts", GLOBAL(http.hosts), read_http_hosts,
			       "host names between commas, with no ports or "
			       "spaces, in up to 255 bytes"},
	[LB_KEY_SLURMRESTD] = {"Slurmrestd", GLOBAL(http.slurmrestd),
			       read_slurmrestd,
			       "none, or an address such as 127.0.0.1:6820 or "
			       "https://rest.example.org; not a Unix socket"},
	[LB_KEY_SWITCH_RATE] = {"SwitchRate", GLOBAL(switch_rate),
				read_switch_rate,
				"a number from 0.001 to 1, such as 0.5"},
	[LB_KEY_LEARN] = {"Learn", GLOBAL(learn), read_learn,
			  "none, or some of work,speed,type, each once and "
			  "with no spaces"},
	[LB_KEY_HISTORY_FILE] =
		{"HistoryFile", GLOBAL(history_file), read_history_file,
		 "a path that starts with /, of up to 1000 bytes"},
	[LB_KEY_HISTORY_JOBS] = {"HistoryJobs", GLOBAL(history_jobs),
				 read_history_jobs,
				 "a whole number from 100 to 100000000"},
	[LB_KEY_MOVES] = {"Moves", GLOBAL(moves.mode), read_moves,
			  "no, dry-run or yes"},
	[LB_KEY_MOVE_ABOVE] = {"MoveAbove", GLOBAL(moves.above), read_threshold,
			       THRESHOLD},
	[LB_KEY_MOVE_BELOW] = {"MoveBelow", GLOBAL(moves.below), read_threshold,
			       THRESHOLD},
	[LB_KEY_MOVE_AFTER] = {"MoveAfter", GLOBAL(moves.after_sec),
			       read_pause_sec, PAUSE},
	[LB_KEY_MOVE_COOL_DOWN] = {"MoveCoolDown", GLOBAL(moves.cool_down_sec),
				   read_pause_sec, PAUSE},
	[LB_KEY_PROBE_PERIOD] = {"ProbePeriod", GLOBAL(probes.period_sec),
				 read_pause_sec, PAUSE},
	[LB_KEY_PROBE_TIMEOUT] = {"ProbeTimeout", GLOBAL(probes.timeout_sec),
				  read_pause_sec, PAUSE},
	[LB_KEY_PROBE_RETIRE] = {"ProbeRetire", GLOBAL(probes.retire_sec),
				 read_duration_sec, DURATION},
	[LB_KEY_PROBE_DIR] = {"ProbeDir", GLOBAL(probes.dir), read_probe_dir,
			      "a path that starts with /, of up to 200 bytes"},
	[LB_KEY_SPEED] = {"Speed", PER_NODE(speed), read_speed,
			  "a number from 0.001 to 1000000, such as 2 or 1.5"},
	[LB_KEY_BANDWIDTH] =
		{"Bandwidth", PER_NODE(bandwidth_bps), read_bandwidth_bps,
		 "bits a second from 1K to 1000T, with a unit, such as 100M, "
		 "2.5G or 10Gbit; not bytes, as GB may be"},
	[LB_KEY_GROUP] = {"Group", PER_NODE(group), NULL, NULL},
	[LB_KEY_BUSY] = {"Busy", PER_NODE(calendar), NULL, NULL},
};

const lb_config_key_t *lb_config_key(const char *name, lb_error_t *err)
{
	const lb_config_key_t *key, *end = lb_config_keys + LB_KEY_COUNT;
	char known[sizeof(err->text)] = "NodeName, DefaultType, Link";

	for (key = lb_config_keys; key < end; key++)
		if (!strcasecmp(name, key->name))
			return key;
	for (key = lb_config_keys; key < end; key++) {
		size_t len = strlen(known);

		snprintf(known + len, sizeof(known) - len, ", %s", key->name);
	}
	lb_fail(err, "unknown key \"%.60s\": the keys are %s", name, known);
	return NULL;
}
