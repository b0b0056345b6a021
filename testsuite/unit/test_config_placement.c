/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The keys of lbhoa.conf that steer placement. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "config_fixture.h"
#include "core/knowledge/calendar_windows.h"
#include "suite.h"

#define BUSY "NodeName=a Busy="

/* Forced heuristic, delay, jobs, weight, and the four thresholds. */
static const example_t policies[] = {
	{"", "0 3600 -1 0 0.1 0.6 0.15 0.81"},
	{"Heuristic=cpu_speed MaxLoadDelay=0:30\nSkipAboveJobs=0 "
	 "WeightFirst=YES",
	 "1 30 0 1 0.1 0.6 0.15 0.81"},
	{"heuristic=Parallel MaxLoadDelay=UNLIMITED "
	 "CpuLight=70\nCpuHeavy=99.5%",
	 "2 inf -1 0 0.7 0.995 0.15 0.81"},
	{"Heuristic=free_mem NetLight=0 NetHeavy=0.5%",
	 "3 3600 -1 0 0.1 0.6 0 0.005"},
	{"Heuristic=BAND SkipAboveJobs=4 SkipAboveJobs=unlimited",
	 "4 3600 -1 0 0.1 0.6 0.15 0.81"},
	{"Heuristic=random WeightFirst=yes WeightFirst=no",
	 "5 3600 -1 0 0.1 0.6 0.15 0.81"},
	{"Heuristic=mem Heuristic=adaptive", "0 3600 -1 0 0.1 0.6 0.15 0.81"},
};

START_TEST(test_policy)
{
	const lb_policy_t *policy;
	char text[128];

	load(policies[_i].text);
	policy = &config->policy;
	snprintf(text, sizeof(text), "%d %g %d %d %g %g %g %g", policy->forced,
		 policy->max_delay_sec, (int) policy->skip_above_jobs,
		 policy->weight_first, policy->cpu.light, policy->cpu.heavy,
		 policy->net.light, policy->net.heavy);
	ck_assert_str_eq(text, policies[_i].expected);
}
END_TEST

START_TEST(test_bandwidth)
{
	static const char *const same[] = {
		"2.5G",		  "2.5g",    "2.5Gb",	 "2.5Gbit",
		"2.5GBit/s",	  "2.5Gbps", "2.5Gb/s",	 "2.5GbE",
		"\"2.5 Gbit/s\"", "2500M",   "2500000k", "0.0025T",
		"2500000000",	  "2.5e9"};
	static const char *const refused[] = {
		"10GB",	 "10GBps", "10GB/s", "10Gbyte", "10Gi",
		"10GiB", "10",	   "10000",  "2,5G",	"0G",
		"-1G",	 "G",	   "2000T",  "\"\""};
	char text[64];

	for (size_t i = 0; i < COUNT(same); i++) {
		snprintf(text, sizeof(text), "NodeName=a Bandwidth=%s",
			 same[i]);
		load(text);
		ck_assert_double_eq_tol(config->nodes->bandwidth_bps, 2.5e9, 1);
	}
	for (size_t i = 0; i < COUNT(refused); i++) {
		snprintf(text, sizeof(text), "NodeName=a Bandwidth=%s",
			 refused[i]);
		expect_error(text, ":1: bad Bandwidth");
	}
}
END_TEST

START_TEST(test_speed_given)
{
	load("NodeName=a Bandwidth=1G\nNodeName=b Speed=1\nNodeName=DEFAULT "
	     "Speed=2\nNodeName=c");
	ck_assert(!lb_config_node(config, "a")->speed_given);
	ck_assert(lb_config_node(config, "b")->speed_given);
	ck_assert(lb_config_node(config, "c")->speed_given);
	ck_assert(!lb_config_node(config, "d")->speed_given);
}
END_TEST

/* Each change of level for node a, in the week from Monday 2026-12-21. */
static const char *describe_week(void)
{
	static char text[512];
	const lb_node_config_t *node = lb_config_node(config, "a");
	struct tm monday = {.tm_year = 126, .tm_mon = 11, .tm_mday = 21};
	int64_t monday_min = timegm(&monday) / 60, until_min;
	FILE *out = fmemopen(text, sizeof(text), "w");
	double before = -1;

	for (int at = 0; node->calendar && at < LB_WEEK_MIN; at++) {
		double busy =
			lb_calendar_level(config->calendars[node->calendar - 1],
					  monday_min + at, &until_min);
		double percent = isnan(busy) ? -1 : 100 * busy;

		if (percent != before)
			fprintf(out,
				percent < 0 ? "%.2s%02d%02d "
					    : "%.2s%02d%02d=%g ",
				&"MoTuWeThFrSaSu"[at / LB_DAY_MIN * 2],
				at % LB_DAY_MIN / 60, at % 60, percent);
		before = percent;
	}
	fputc('.', out);
	fclose(out);
	return text;
}

static const example_t weeks[] = {
	{BUSY "Mon-Tue/09:00-18:00/70,Sat/00:00-24:00/20",
	 "Mo0900=70 Mo1800 Tu0900=70 Tu1800 Sa0000=20 Su0000 ."},
	{BUSY "fri-MONDAY/0:00-24:00/12.5%",
	 "Mo0000=12.5 Tu0000 Fr0000=12.5 ."},
	{BUSY "Tues,Thurs/9:30-10:00:00/100",
	 "Tu0930=100 Tu1000 Th0930=100 Th1000 ."},
	{BUSY "\"We / 9:00 - 10:00 / 5 %; Wed/10:00-00:00/0\"",
	 "We0900=5 We1000=0 Th0000 ."},
	{BUSY "Fri/22:00-06:00/50", "Fr2200=50 Sa0600 ."},
	{BUSY "Sun/22:00-06:00/50", "Mo0000=50 Mo0600 Su2200=50 ."},
	{BUSY "Mon/09:00-12:00/70,Mon/10:00-18:00/70", "Mo0900=70 Mo1800 ."},
	{BUSY "2026-12-25/00:00-24:00/0,Thu-Fri/22:00-06:00/70",
	 "Th2200=70 Fr0000=0 Sa0000=70 Sa0600 ."},
	{BUSY "2026-12-24..2999-1-6/00:00-24:00/0", "Th0000=0 ."},
	{BUSY "2026-12-20-2026-12-21,2026-12-27/23:00-01:00/9",
	 "Mo0000=9 Mo0100 Mo2300=9 Tu0100 Su2300=9 ."},
	{"NodeName=a,b Busy=Mon/09:00-18:00/70\n" BUSY
	 "2026-12-21/12:00-13:00/0",
	 "Mo0900=70 Mo1200=0 Mo1300=70 Mo1800 ."},
	{"NodeName=DEFAULT Busy=Mon/09:00-18:00/70\nNodeName=a\nNodeName=a",
	 "Mo0900=70 Mo1800 ."},
	{"NodeName=DEFAULT Busy=Mon/09:00-18:00/70\nNodeName=a\n" BUSY
	 "Mon/10:00-11:00/5",
	 "Mo1000=5 Mo1100 ."},
	{"NodeName=DEFAULT Busy=Mon/09:00-18:00/70\n" BUSY "None", "."},
};

START_TEST(test_week)
{
	load(weeks[_i].text);
	ck_assert_str_eq(describe_week(), weeks[_i].expected);
}
END_TEST

START_TEST(test_equal_calendars_are_shared)
{
	load("NodeName=n[1-5000] Busy=Mon-Tue/00:00-24:00/70\n"
	     "NodeName=x Busy=Tue/0:00-24:00/70,Mon/0:00-24:00/70\n"
	     "NodeName=n7 Busy=Wed/00:00-24:00/70\nNodeName=y");
	ck_assert_uint_eq(config->calendar_count, 2);
	ck_assert_uint_eq(lb_config_node(config, "x")->calendar,
			  lb_config_node(config, "n4999")->calendar);
	ck_assert_uint_ne(lb_config_node(config, "x")->calendar,
			  lb_config_node(config, "n7")->calendar);
	ck_assert_uint_eq(lb_config_node(config, "y")->calendar, 0);
}
END_TEST

static const example_t bad[] = {
	{"Heuristic=fastest", "expected adaptive, cpu"},
	{"SkipAboveJobs=1.5", "bad SkipAboveJobs"},
	{"WeightFirst=maybe", "yes or no"},
	{"MaxLoadDelay=1h", "bad MaxLoadDelay"},
	{"CpuHeavy=100", "below 100"},
	{"CpuLight=0.1", "add %"},
	{"CpuLight=60",
	 ":1: CpuLight=60 must be below CpuHeavy=60, its default"},
	{"NetHeavy=5", ":1: NetHeavy=5 must be above NetLight=15, its default"},
	{"NetLight=50\n\nNetHeavy=40",
	 ":3: NetHeavy=40 must be above NetLight=50, from " CONF ":1"},
	{"NodeName=a Bandwidth=1G\nNodeName=a Bandwidth=2G",
	 ":2: node a already has another Bandwidth"},
	{BUSY, "DAYS/FROM-TO/PERCENT"},
	{BUSY "Mon/09:00-18:00", "DAYS/FROM-TO/PERCENT"},
	{BUSY "Mon/09:00-18:00/70,5", "bad Busy \"5\""},
	{BUSY "Mon/09:00-18:00/70, Tue/09:00-18:00/70", "no spaces"},
	{BUSY "\"Mon/09:00-18:00/70 Tue/09:00-18:00/70\"", "with commas"},
	{BUSY "Mon/09:00-18:00/0.7", "add %"},
	{BUSY "Mon/09:00-18:00/101", "0 to 100"},
	{BUSY "T/09:00-18:00/70", "the days are"},
	{BUSY "Mondays/09:00-18:00/70", "the days are"},
	{BUSY "Mon-Mon/09:00-18:00/70", "Mon-Sun"},
	{BUSY "Mon/9-5/70", "24-hour clock"},
	{BUSY "Mon/9:00am-5:00pm/70", "24-hour clock"},
	{BUSY "Mon/09:60-18:00/70", "24-hour clock"},
	{BUSY "Mon/09:00-24:01/70", "24-hour clock"},
	{BUSY "Mon/24:00-06:00/70", "only an end"},
	{BUSY "Mon/00:00-00:00/70", "whole day"},
	{BUSY "01/02/2027/00:00-24:00/0", "YYYY-MM-DD"},
	{BUSY "01.02.2027/00:00-24:00/0", "YYYY-MM-DD"},
	{BUSY "27-01-02/00:00-24:00/0", "YYYY-MM-DD"},
	{BUSY "2027-01-02..05/00:00-24:00/0", "YYYY-MM-DD"},
	{BUSY "2027-02-29/00:00-24:00/0", "no such date"},
	{BUSY "2026-25-12/00:00-24:00/0", "no such date"},
	{BUSY "2027-01-02..2027-01-01/00:00-24:00/0", "earlier date first"},
	{BUSY "2027-01-01..9999-01-01/09:00-18:00/0", "more than 1000 windows"},
	{BUSY "2027-01-01..2028-12-31/09:00-10:00/0\n" BUSY
	      "2027-01-01..2028-12-31/11:00-12:00/0",
	 ":2: node a: Busy has more than 1000"},
	{"NodeName=a,b Busy=Sun/22:00-06:00/50\n\nNodeName=b "
	 "Busy=Tue/1:00-2:00/5,Mon/05:00-18:00/70",
	 ":3: node b: Busy \"Mon/05:00-18:00/70\" overlaps "
	 "\"Sun/22:00-06:00/50\", from " CONF ":1"},
	{BUSY "2026-12-24..2026-12-26/00:00-24:00/0,2026-12-25/9:00-10:00/5",
	 "overlaps"},
	{"DefaultType=gpu", "expected cpu, parallel, mem, net or none"},
	{"DefaultType=mem Account=x", "unknown condition \"Account\""},
	{"DefaultType=mem QOS=a QOS=b", "twice"},
	{"DefaultType=mem Partition=a, b", "empty pattern"},
	{"DefaultType=mem JobName= qos=a", "JobName lacks its value"},
	{"DefaultType=mem Comment='rule_*'", "double quotes"},
	{"Partition=big DefaultType=mem", "starts with DefaultType="},
	{"NodeName=a DefaultType=mem", "must start a line"},
};

START_TEST(test_bad)
{
	expect_error(bad[_i].text, bad[_i].expected);
}
END_TEST

static const char rules[] =
	"DefaultType=none JobName=interactive\n"
	"DefaultType=mem Partition=bigmem,fat[1,2]\n"
	"defaulttype=CPU_SPEED jobname=hmm* qos=\"normal, long\"\n"
	"DefaultType=net Comment=\"rule_download*\"\n"
	"DefaultType=net QOS=io Comment=\"a, b=?\"\n"
	"DefaultType=parallel\n";

static const struct {
	lb_job_facts_t job;
	lb_job_type_t type;
	lb_origin_t origin;
} jobs[] = {
	{{"bigmem", NULL, "interactive", NULL},
	 LB_TYPE_NONE,
	 LB_ORIGIN_JOB_NAME},
	{{"bigmem", "normal", "hmmer", NULL}, LB_TYPE_MEM, LB_ORIGIN_PARTITION},
	{{"fat2", NULL, NULL, NULL}, LB_TYPE_MEM, LB_ORIGIN_PARTITION},
	{{"bigmem2", "Long", "hmmer", NULL}, LB_TYPE_CPU, LB_ORIGIN_JOB_NAME},
	{{"p", "high", "hmmer", "rule_download_wildcards_a/.b\xff\n"},
	 LB_TYPE_NET,
	 LB_ORIGIN_COMMENT_RULE},
	{{"p", "io", "x", "a, b=1"}, LB_TYPE_NET, LB_ORIGIN_QOS},
	{{"p", "normal", "HMMER", "my rule_download"},
	 LB_TYPE_PARALLEL,
	 LB_ORIGIN_PARTITION},
	{{NULL, NULL, NULL, NULL}, LB_TYPE_PARALLEL, LB_ORIGIN_PARTITION},
};

START_TEST(test_default_type)
{
	lb_origin_t origin = LB_ORIGIN_FORCED;

	load("");
	ck_assert(!lb_config_default_type(config, &jobs[_i].job, &origin));
	ck_assert_int_eq(origin, LB_ORIGIN_FORCED);
	load(rules);
	ck_assert_int_eq(lb_config_default_type(config, &jobs[_i].job, &origin),
			 jobs[_i].type);
	ck_assert_int_eq(origin, jobs[_i].origin);
}
END_TEST

/* A matcher that backtracks at each star would never finish. */
START_TEST(test_many_stars_and_a_long_comment)
{
	static char comment[1 << 16];
	lb_job_facts_t job = {.comment = comment};
	lb_origin_t origin;

	load("DefaultType=mem Comment=*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b*");
	memset(comment, 'a', sizeof(comment) - 1);
	comment[1024] = 'b';
	ck_assert(!lb_config_default_type(config, &job, &origin));
	comment[1023] = 'b';
	ck_assert(lb_config_default_type(config, &job, &origin));
}
END_TEST

static const char *repeat(const char *head, const char *piece, int count)
{
	static char text[4096];
	char *end = stpcpy(text, head);

	while (count--)
		end = stpcpy(end, piece);
	return text;
}

START_TEST(test_limits_of_rules)
{
	load(repeat("", "DefaultType=mem\n", 100));
	expect_error(repeat("", "DefaultType=mem\n", 101),
		     ":101: more than 100");
	load(repeat("DefaultType=mem QOS=a", ",a", 255));
	expect_error(repeat("DefaultType=mem QOS=a", ",a", 256),
		     "256 patterns");
	load(repeat("DefaultType=mem JobName=", "a", 128));
	expect_error(repeat("DefaultType=mem JobName=", "a", 129), "128 bytes");
}
END_TEST

/* A damaged file loads, or its error names a line. */
START_TEST(test_damaged_files)
{
	static const char marks[] = "/-,.:;%0129 \"=*[\n";
	unsigned seed = 1;

	for (int round = 0; round < 1000; round++) {
		char text[256];
		int len = snprintf(
			text, sizeof(text), "%s",
			round % 8 ? weeks[rand_r(&seed) % COUNT(weeks)].text
				  : rules);
		FILE *file = fopen(CONF, "w");

		for (int left = 1 + rand_r(&seed) % 2; left; left--)
			text[rand_r(&seed) % len] =
				marks[rand_r(&seed) % sizeof(marks)];
		ck_assert(file && fputs(text, file) >= 0 && !fclose(file));
		lb_config_free(config);
		config = lb_config_load(CONF, &err);
		ck_assert(config || strstr(err.text, CONF ":") == err.text);
	}
}
END_TEST

START_TEST(test_daemon_keys)
{
	load("");
	ck_assert(!*config->agent_user && config->daemon_port == 6837);
	load("agentuser=a-longer-name\nAgentUser = \"lbhoa\" DAEMONPORT=65535");
	ck_assert_str_eq(config->agent_user, "lbhoa");
	ck_assert_int_eq(config->daemon_port, 65535);
	expect_error("DaemonPort=0", "a port from 1 to 65535");
	expect_error("DaemonPort=65536", "a port from 1 to 65535");
	expect_error("AgentUser=a,b", "one user's name or uid");
	expect_error("AgentUser=-1", "one user's name or uid");
	expect_error("NodeName=a AgentUser=b", "for the whole cluster");
	expect_error("Mood=1", ", Speed, Bandwidth, Group, Busy");
}
END_TEST

START_TEST(test_http_keys)
{
	static const char *const urls[][2] = {
		{"Slurmrestd=ctl:6820", "http://ctl:6820"},
		{"slurmrestd=\"https://rest.example.org/a/\"",
		 "https://rest.example.org/a"},
		{"Slurmrestd=[::1]:6820", "http://[::1]:6820"},
		{"Slurmrestd=a:1\nSlurmrestd=NONE", ""}};

	load("");
	ck_assert_str_eq(config->http.address, "127.0.0.1");
	ck_assert(config->http.port == 6838 && !*config->http.slurmrestd);
	load("HttpAddress=:: HttpPort=None HttpHosts=a,b.example.org");
	ck_assert(!strcmp(config->http.address, "::") && !config->http.port);
	ck_assert_str_eq(config->http.hosts, "a,b.example.org");
	for (size_t u = 0; u < COUNT(urls); u++) {
		load(urls[u][0]);
		ck_assert_str_eq(config->http.slurmrestd, urls[u][1]);
	}
	expect_error("HttpAddress=0.0.0.0:80", "one IP address with no port");
	expect_error("HttpHosts=a:80", "with no ports");
	expect_error("Slurmrestd=unix:/run/rest", "not a Unix socket");
	expect_error("Slurmrestd=/run/rest", "not a Unix socket");
	expect_error("Slurmrestd=file:///rest", "such as 127.0.0.1:6820");
	expect_error("Slurmrestd=http://", "such as 127.0.0.1:6820");
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("placement");

	tcase_add_checked_fixture(cases, enter_folder, remove_folder);
	tcase_add_loop_test(cases, test_policy, 0, COUNT(policies));
	tcase_add_test(cases, test_bandwidth);
	tcase_add_test(cases, test_speed_given);
	tcase_add_test(cases, test_daemon_keys);
	tcase_add_test(cases, test_http_keys);
	tcase_add_loop_test(cases, test_week, 0, COUNT(weeks));
	tcase_add_test(cases, test_equal_calendars_are_shared);
	tcase_add_loop_test(cases, test_bad, 0, COUNT(bad));
	tcase_add_loop_test(cases, test_default_type, 0, COUNT(jobs));
	tcase_add_test(cases, test_many_stars_and_a_long_comment);
	tcase_add_test(cases, test_limits_of_rules);
	tcase_add_test(cases, test_damaged_files);
	return run_suite("config", cases);
}
