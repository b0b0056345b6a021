/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The agent's report and the load file: round trips, and damage. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/agent_report.h"
#include "formats/load_file.h"
#include "suite.h"

#define NODES 6
#define REPORT "lbhoa report format 1 node=n1 sent=5 next=10"
#define HEAD "lbhoa load format 1 nodes="

static double random_value(lb_measure_t measure)
{
	return measure <= LB_JOBS_SHARE ? drand48() : 1 + 1e6 * drand48();
}

static void assert_in_range(lb_measure_t measure, double value)
{
	ck_assert(isfinite(value) && value >= 0);
	ck_assert(measure > LB_JOBS_SHARE || value <= 1);
	ck_assert(measure < LB_LINK_BPS || value > 0);
}

static lb_agent_report_t random_report(void)
{
	lb_agent_report_t report = {.sent_usec = (uint64_t) mrand48() << 32 |
						 (uint64_t) lrand48(),
				    .next_sec = (double) (1 + lrand48() % 60),
				    .speed_confidence = drand48(),
				    .urgent = lrand48() % 2};

	snprintf(report.node, sizeof(report.node), "n-%ld.x", lrand48());
	for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
		report.values[m] = lrand48() % 4 ? random_value(m) : NAN;
	return report;
}

static char *random_file(lb_measured_node_t nodes[NODES])
{
	static const char *const names[NODES] = {"a",	"end", "n1",
						 "n10", "n2",  "z-1.b"};

	for (size_t n = 0; n < NODES; n++) {
		nodes[n] = (lb_measured_node_t){
			.name = names[n],
			.bench_speed = random_value(LB_CORE_SPEED),
			.bench_confidence = drand48(),
			.sent_sec = 1.8e9 + drand48()};
		for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
			if (lrand48() % 4)
				nodes[n].of[m] = (lb_sample_t){
					random_value(m), 1.8e9 + drand48(),
					1 + 100 * drand48()};
		for (lb_usage_kind_t u = 0; u < LB_USAGE_COUNT; u++)
			if (lrand48() % 2)
				nodes[n].usage.of[u] = (lb_sample_t){
					(double) lrand48() / 8, 1.8e9, 15};
	}
	return lb_load_file_format(&(lb_load_file_t){nodes, NODES});
}

static void damage(char *text, size_t len)
{
	static const char bytes[] = "0919 -.,=\nxe\xff";

	text[(size_t) lrand48() % len] = bytes[lrand48() % sizeof(bytes)];
}

START_TEST(reports_round_trip)
{
	srand48(1);
	for (int i = 0; i < 300; i++) {
		lb_agent_report_t in = random_report(), out;
		char text[LB_MAX_REPORT_BYTES];
		size_t len = lb_agent_report_format(&in, text);

		ck_assert(!lb_agent_report_parse(text, len, &out, NULL));
		ck_assert_str_eq(out.node, in.node);
		ck_assert(out.sent_usec == in.sent_usec);
		ck_assert(out.next_sec == in.next_sec);
		ck_assert(out.urgent == in.urgent);
		ck_assert_double_eq_tol(out.speed_confidence,
					in.speed_confidence, 1e-6);
		for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
			ck_assert(isnan(in.values[m])
					  ? isnan(out.values[m])
					  : fabs(out.values[m] - in.values[m]) <
						    1e-6);
	}
}
END_TEST

START_TEST(any_report_fits_and_reads_back)
{
	static const double odd[] = {-1,   0,	     1e-30, 1.5,    1e14 / 3,
				     1e99, INFINITY, NAN,   1e9 / 7};

	for (size_t i = 0; i < COUNT(odd); i++) {
		lb_agent_report_t in = {.sent_usec = UINT64_MAX,
					.next_sec = odd[i],
					.speed_confidence = odd[i],
					.urgent = true},
				  out;
		char text[LB_MAX_REPORT_BYTES];
		size_t len;

		memset(in.node, i % 2 ? '\n' : 'n', sizeof(in.node));
		for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
			in.values[m] = odd[i];
		len = lb_agent_report_format(&in, text);
		ck_assert_uint_lt(len, LB_MAX_REPORT_BYTES - 64);
		ck_assert(!lb_agent_report_parse(text, len, &out, NULL));
	}
}
END_TEST

START_TEST(reports_skip_new_keys_and_name_faults)
{
	static const char *const bad[][2] = {
		{"hello\n", "not a report"},
		{"lbhoa report format 2 node=n1\n", "format 2"},
		{REPORT " other=1.01\n", "out of range"},
		{REPORT " speed=0\n", "out of range"},
		{REPORT " mb=nan\n", "damaged"},
		{REPORT " mb=1e3\n", "damaged"},
		{REPORT "\nmore", "damaged"},
		{"lbhoa report format 1 node=n sent=18446744073709551616 "
		 "next=1\n",
		 "damaged"}};
	const char *newer = REPORT " watts=3,x jobs=0.5\n";
	lb_agent_report_t report;
	lb_error_t err;

	ck_assert(!lb_agent_report_parse(newer, strlen(newer), &report, NULL));
	ck_assert(report.values[LB_JOBS_SHARE] == 0.5);
	for (size_t i = 0; i < COUNT(bad); i++) {
		ck_assert(lb_agent_report_parse(bad[i][0], strlen(bad[i][0]),
						&report, &err));
		ck_assert_msg(strstr(err.text, bad[i][1]), "%s", err.text);
	}
}
END_TEST

START_TEST(damaged_reports_are_refused_or_in_range)
{
	srand48(2);
	for (int i = 0; i < 3000; i++) {
		lb_agent_report_t report = random_report();
		char text[LB_MAX_REPORT_BYTES];
		size_t len = lb_agent_report_format(&report, text);

		ck_assert(lb_agent_report_parse(text, (size_t) lrand48() % len,
						&report, NULL));
		damage(text, len);
		if (lb_agent_report_parse(text, len, &report, NULL))
			continue;
		for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
			if (!isnan(report.values[m]))
				assert_in_range(m, report.values[m]);
	}
}
END_TEST

static void assert_same_sample(lb_sample_t a, lb_sample_t b)
{
	ck_assert(fabs(a.value - b.value) < 1e-6 &&
		  fabs(a.at_sec - b.at_sec) < 1e-3 &&
		  fabs(a.life_sec - b.life_sec) < 1e-3);
}

START_TEST(load_files_round_trip)
{
	srand48(3);
	for (int i = 0; i < 50; i++) {
		lb_measured_node_t nodes[NODES];
		char *text = random_file(nodes);
		lb_load_file_t *file =
			lb_load_file_parse(text, strlen(text), NULL);

		free(text);
		ck_assert(file && file->node_count == NODES);
		for (const lb_measured_node_t *in = nodes; in < nodes + NODES;
		     in++) {
			const lb_measured_node_t *out =
				lb_load_file_node(file, in->name);

			ck_assert(fabs(out->bench_speed - in->bench_speed) +
					  fabs(out->bench_confidence -
					       in->bench_confidence) +
					  fabs(out->sent_sec - in->sent_sec) <
				  3e-6);
			for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
				assert_same_sample(in->of[m], out->of[m]);
			for (lb_usage_kind_t u = 0; u < LB_USAGE_COUNT; u++)
				assert_same_sample(in->usage.of[u],
						   out->usage.of[u]);
		}
		ck_assert(!lb_load_file_node(file, "n3"));
		free(file);
	}
	ck_assert(!lb_load_file_node(NULL, "n1"));
}
END_TEST

START_TEST(load_files_skip_new_fields_and_name_faults)
{
	static const char *const bad[][2] = {
		{"", "not a load file"},
		{"lbhoa load format 2 nodes=0\nend\n", "format 2"},
		{HEAD "1\nn1 jobs=1,2,3\n", "cut short"},
		{HEAD "1\nn1 speed=0,2,3\nend\n", "line 2"},
		{HEAD "1\nn1 used_mb=-1,2,3\nend\n", "line 2"},
		{HEAD "1\nn1 used_net=1,2\nend\n", "line 2"},
		{HEAD "2\nn1\nn1\nend\n", "line 3 is out of order"},
		{HEAD "1\nn1\nn2\nend\n", "more nodes"},
		{HEAD "4000000000\nn1\nend\n", "too many"}};
	const char *newer = HEAD "1 x=1\nn1 watts=3,4 jobs=1,2,3\nend\n";
	lb_load_file_t *file = lb_load_file_parse(newer, strlen(newer), NULL);
	char *empty = lb_load_file_format(&(lb_load_file_t){0});
	lb_error_t err;

	ck_assert(file->nodes[0].of[LB_JOBS_SHARE].life_sec == 3);
	free(file);
	file = lb_load_file_parse(empty, strlen(empty), NULL);
	ck_assert(file && !lb_load_file_node(file, "n1"));
	free(file);
	free(empty);
	for (size_t i = 0; i < COUNT(bad); i++) {
		ck_assert(!lb_load_file_parse(bad[i][0], strlen(bad[i][0]),
					      &err));
		ck_assert_msg(strstr(err.text, bad[i][1]), "%s", err.text);
	}
}
END_TEST

START_TEST(damaged_load_files_are_refused_or_in_range)
{
	srand48(4);
	for (int i = 0; i < 1000; i++) {
		lb_measured_node_t nodes[NODES];
		char *text = random_file(nodes);
		size_t len = strlen(text);
		lb_load_file_t *file;

		ck_assert(!lb_load_file_parse(text, (size_t) lrand48() % len,
					      NULL));
		damage(text, len);
		file = lb_load_file_parse(text, len, NULL);
		for (size_t n = 0; file && n < file->node_count; n++)
			for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
				if (file->nodes[n].of[m].life_sec > 0)
					assert_in_range(
						m, file->nodes[n].of[m].value);
		free(file);
		free(text);
	}
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_test(cases, reports_round_trip);
	tcase_add_test(cases, any_report_fits_and_reads_back);
	tcase_add_test(cases, reports_skip_new_keys_and_name_faults);
	tcase_add_test(cases, damaged_reports_are_refused_or_in_range);
	tcase_add_test(cases, load_files_round_trip);
	tcase_add_test(cases, load_files_skip_new_fields_and_name_faults);
	tcase_add_test(cases, damaged_load_files_are_refused_or_in_range);
	return run_suite("agent formats", cases);
}
