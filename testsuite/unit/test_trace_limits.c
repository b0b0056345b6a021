/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Traces that are long, packed, cut short or garbled. */

#include "core/solver/random.h"
#include "formats/trace/lines.h"
#include "trace_fixture.h"

#define HEAD "JobID|Start|ElapsedRaw|JobName\r\n"
#define JOBS 100000

static char text[8 * LB_MAX_LINE_BYTES];
static uint64_t next_id;

static int check_order(const lb_run_t *run, void *arg)
{
	(void) arg;
	return run->id == next_id++ && run->elapsed_sec == run->id % 1000 ? 0
									  : -1;
}

static size_t write_jobs(void)
{
	char *end = stpcpy(text, HEAD);

	for (int j = 0; j < JOBS; j++)
		end += sprintf(end, "%d|1704067200|%d|a\r\n", j, j % 1000);
	next_id = 0;
	return end - text;
}

/* Replaces the text. */
static size_t gzip(size_t len)
{
	int fd = memfd_create("packed", 0);
	gzFile file = gzdopen(dup(fd), "wb1");

	ck_assert(gzwrite(file, text, len) > 0 && gzclose(file) == Z_OK);
	len = pread(fd, text, sizeof(text), 0);
	close(fd);
	return len;
}

START_TEST(a_long_file_is_read_whole_and_in_order)
{
	size_t len = write_jobs();

	read_with(text, _i ? gzip(len) : len, NULL, check_order);
	ck_assert_msg(!trace.rc, "%s", trace.err.text);
	ck_assert_uint_eq(trace.summary.runs, JOBS);
}
END_TEST

START_TEST(a_broken_file_is_refused)
{
	size_t len = gzip(write_jobs());

	read_with(text, len / 2, NULL, check_order);
	expect("!cut short", trace.rc, "", &trace.err);
	text[len - 6] ^= 1;
	next_id = 0;
	read_with(text, len, NULL, check_order);
	expect("!damaged", trace.rc, "", &trace.err);
	read_with("J\0o\0b\0", 6, NULL, describe);
	expect("!UTF-8", trace.rc, "", &trace.err);
}
END_TEST

START_TEST(a_visitor_stops_the_reading)
{
	size_t len = write_jobs();

	next_id = 1;
	read_with(text, len, NULL, check_order);
	expect("!stopped", trace.rc, "", &trace.err);
	ck_assert_uint_eq(next_id, 2);
}
END_TEST

START_TEST(a_line_may_be_as_long_as_the_limit)
{
	char *row = stpcpy(text, HEAD), *end = row + LB_MAX_LINE_BYTES + _i;
	char *name = stpcpy(row, "0|1704067200|0|");

	memset(name, 'x', end - name);
	end = stpcpy(end, "\r\n1|1704067200|1|a\r\n");
	next_id = 0;
	read_with(text, end - text, NULL, check_order);
	if (_i)
		expect("!line 2 is longer than 1 MiB", trace.rc, "",
		       &trace.err);
	ck_assert_uint_eq(next_id, _i ? 0 : 2);
}
END_TEST

START_TEST(a_file_of_bad_rows_is_given_up_early)
{
	char *end = stpcpy(text, HEAD);

	for (int j = 0; j < JOBS; j++)
		end = stpcpy(end, "1|soon|5|a\n");
	expect_trace(text, NULL, "!most rows cannot be read; line 2");
	ck_assert_uint_le(trace.summary.skipped[LB_SKIP_DAMAGED], 1000);
}
END_TEST

static const char *const samples[] = {
	"JobID|User|JobName|State|Submit|Start|End|Elapsed|ReqMem|AllocTRES|"
	"MaxRSS\n"
	"7_1|ann|a|COMPLETED|1704067100|2024-01-01T00:00:00|2024-01-01T00:01:"
	"00|"
	"00:01:00|1Gc|cpu=2,mem=2G|\n"
	"7_1.0||b|FAILED|||2024-01-01T00:01:00+01:00|1-00:01:00||cpu=2|5K\n",
	"JobID=7,Start=1704067200,ElapsedRaw=5,\"AllocTRES=cpu=1,mem=1G\"\n",
	"; UnixStartTime: 1704067200\n"
	"1 10 5 60 4 30.5 2048 4 600 1024 2 3 1 9 1 1 -1 -1\n"
	"1 -1 5 60 4 30 2048 4 600 1024 3 3 1 9 1 1 -1 -1\n"};

/* describe() fails on a run that breaks a promise. */
START_TEST(garbled_text_gives_sound_runs_or_a_reason)
{
	static const char marks[] = "|,;\"\n\r\t :.-_=[019eKT";
	uint64_t seed = _i + 1, runs = 0;

	for (int round = 0; round < 500; round++) {
		size_t len = stpcpy(text, samples[_i]) - text;

		for (int edit = 0; edit <= round % 4; edit++)
			text[lb_random_below(&seed, len)] =
				marks[lb_random_below(&seed, strlen(marks))];
		read_with(text, len, NULL, describe);
		ck_assert(!trace.rc || !strstr(trace.err.text, "stopped"));
		runs += trace.summary.runs;
	}
	ck_assert_uint_gt(runs, 0);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_loop_test(cases, a_long_file_is_read_whole_and_in_order, 0,
			    2);
	tcase_add_test(cases, a_broken_file_is_refused);
	tcase_add_test(cases, a_visitor_stops_the_reading);
	tcase_add_loop_test(cases, a_line_may_be_as_long_as_the_limit, 0, 2);
	tcase_add_test(cases, a_file_of_bad_rows_is_given_up_early);
	tcase_add_loop_test(cases, garbled_text_gives_sound_runs_or_a_reason, 0,
			    COUNT(samples));
	return run_suite("trace limits", cases);
}
