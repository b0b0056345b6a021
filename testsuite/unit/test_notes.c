/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What select/adaptive writes for people and for `lbhoa`: notes and nodes. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "formats/note.h"
#include "formats/status.h"
#include "suite.h"

#define CHRISTMAS_SEC 1798192800 /* 2026-12-25T10:00:00Z */

static unsigned short seed[3] = {3, 7, 11};

static uint32_t below(uint32_t limit)
{
	return (uint32_t) nrand48(seed) % limit;
}

static void set_zone(const char *zone)
{
	setenv("TZ", zone, 1);
	tzset();
}

static bool read_text(const char *text, lb_note_t *note)
{
	char comment[512];

	snprintf(comment, sizeof(comment), "a; b lbhoa: %s; c, d;", text);
	return lb_note_read(comment, note);
}

static bool same_age(double a, double b)
{
	return a == b || (isnan(a) && isnan(b));
}

static void assert_same_note(const lb_note_t *a, const lb_note_t *b)
{
	ck_assert(a->advice == b->advice && a->topology == b->topology);
	ck_assert(a->heuristic == b->heuristic && a->origin == b->origin);
	ck_assert(!strcmp(a->chosen, b->chosen) && a->merit == b->merit &&
		  a->merit_source == b->merit_source &&
		  same_age(a->merit_age_sec, b->merit_age_sec));
	ck_assert(!strcmp(a->runner_up, b->runner_up) &&
		  a->runner_up_merit == b->runner_up_merit);
	ck_assert(a->hold == b->hold && a->since_sec == b->since_sec &&
		  a->until_sec == b->until_sec);
	ck_assert(!strcmp(a->loaded, b->loaded) && a->busy == b->busy &&
		  a->busy_source == b->busy_source &&
		  same_age(a->busy_age_sec, b->busy_age_sec) &&
		  a->allowed_cpus == b->allowed_cpus && a->cpus == b->cpus);
	ck_assert_str_eq(a->problem, b->problem);
}

/* Accounting holds such texts: they must be read for ever. */
static const struct {
	const char *text;
	lb_note_t note;
} stored[] = {
	{"type mem from comment, chose n3 with 7800 MB available by slurm 12 s "
	 "old, next n1 with 3900 MB",
	 {.heuristic = LB_HEURISTIC_MEM,
	  .chosen = "n3",
	  .merit = 7800,
	  .merit_source = LB_LOAD_SLURM,
	  .merit_age_sec = 12,
	  .runner_up = "n1",
	  .runner_up_merit = 3900}},
	{"held by load since 2026-12-25T11:00:00+0100 until "
	 "2026-12-25T12:00:00+0100 at most, n5 is 61% busy by calendar and "
	 "allows 0 of 2 CPUs",
	 {.hold = LB_HOLD_NOW,
	  .since_sec = CHRISTMAS_SEC,
	  .until_sec = CHRISTMAS_SEC + 3600,
	  .loaded = "n5",
	  .busy = 0.61,
	  .busy_source = LB_LOAD_CALENDAR,
	  .busy_age_sec = NAN,
	  .cpus = 2}},
	{"advice only, type net by QOS rule, chose a with 2.5 Mbit/s free, was "
	 "held by load from 2026-12-25T11:00:00+0100 and started despite it",
	 {.advice = true,
	  .heuristic = LB_HEURISTIC_NET,
	  .origin = LB_ORIGIN_QOS,
	  .chosen = "a",
	  .merit = 2.5e6,
	  .merit_source = LB_FROM_NOWHERE,
	  .merit_age_sec = NAN,
	  .hold = LB_HOLD_EXPIRED,
	  .since_sec = CHRISTMAS_SEC}},
	{"type cpu forced by the site, placed by topology, ignored: a, b",
	 {.heuristic = LB_HEURISTIC_CPU,
	  .origin = LB_ORIGIN_FORCED,
	  .topology = true,
	  .problem = "a, b"}},
};

START_TEST(stored_wording_stays)
{
	char text[LB_NOTE_TEXT_BYTES + 1];
	lb_note_t note;

	set_zone("CET-1");
	lb_note_write(&stored[_i].note, text);
	ck_assert_str_eq(text, stored[_i].text);
	set_zone("EST5");
	ck_assert(read_text(text, &note));
	assert_same_note(&note, &stored[_i].note);
}
END_TEST

/* Some are words of the grammar. */
static void random_name(char *name, size_t size, bool long_names)
{
	static const char *const names[] = {"n1",   "gpu-07.a", "type", "chose",
					    "next", "held",	"is",	"12"};

	if (long_names && below(2))
		memset(name, 'x', 1 + below(size - 1));
	else
		snprintf(name, size, "%s", names[below(COUNT(names))]);
}

static double random_merit(lb_heuristic_t heuristic)
{
	if (heuristic == LB_HEURISTIC_MEM)
		return (double) below(100000) - 1000;
	if (heuristic == LB_HEURISTIC_NET)
		return below(100000000) * 1000.0;
	return below(100000) / 1000.0;
}

static lb_note_t random_note(bool long_names)
{
	lb_note_t note = {.advice = !below(4), .topology = !below(8)};
	bool ranks;

	if ((note.heuristic = below(LB_HEURISTIC_RANDOM + 1)))
		note.origin = below(LB_ORIGIN_FORCED + 1);
	ranks = note.heuristic && note.heuristic != LB_HEURISTIC_RANDOM;
	if (below(2)) {
		random_name(note.chosen, sizeof(note.chosen), long_names);
		note.merit = ranks ? random_merit(note.heuristic) : 0;
		note.merit_source =
			ranks ? below(LB_FROM_NOWHERE + 1) : LB_FROM_NOWHERE;
		note.merit_age_sec =
			ranks && below(2) ? (double) below(900) : NAN;
	}
	if (*note.chosen && below(2)) {
		random_name(note.runner_up, sizeof(note.runner_up), long_names);
		note.runner_up_merit = ranks ? random_merit(note.heuristic) : 0;
	}
	if ((note.hold = below(LB_HOLD_EXPIRED + 1)))
		note.since_sec = CHRISTMAS_SEC + below(40000000);
	if (note.hold == LB_HOLD_NOW)
		note.until_sec =
			below(4) ? note.since_sec + below(9999999) : INFINITY;
	if (below(2)) {
		random_name(note.loaded, sizeof(note.loaded), long_names);
		note.busy = below(1001) / 1000.0;
		note.busy_source = below(LB_FROM_NOWHERE + 1);
		note.busy_age_sec = below(2) ? (double) below(900) : NAN;
		note.allowed_cpus = below(300);
		note.cpus = below(300);
	}
	return note;
}

/* What a reader should get, given which groups were kept. */
static void drop_like(lb_note_t *note, const lb_note_t *kept)
{
	if (!*kept->chosen) {
		*note->chosen = '\0';
		note->merit = note->merit_age_sec = 0;
		note->merit_source = 0;
	}
	if (!*kept->runner_up) {
		*note->runner_up = '\0';
		note->runner_up_merit = 0;
	}
	if (!*kept->loaded) {
		*note->loaded = '\0';
		note->busy = note->busy_age_sec = 0;
		note->busy_source = 0;
		note->allowed_cpus = note->cpus = 0;
	}
}

START_TEST(notes_read_back)
{
	static const char *const zones[] = {"UTC0", "NPT-5:45",
					    "NST3:30NDT,M3.2.0,M11.1.0"};

	set_zone(zones[_i]);
	for (int round = 0; round < 3000; round++) {
		bool long_names = round % 2;
		lb_note_t note = random_note(long_names), read;
		char text[LB_NOTE_TEXT_BYTES + 1];

		lb_note_write(&note, text);
		if (!note.heuristic && !*note.chosen && !note.topology &&
		    !note.hold && !*note.loaded) {
			ck_assert_str_eq(text, "");
			continue;
		}
		ck_assert_msg(read_text(text, &read), "%s", text);
		/* No clause with a short name is longer than this. */
		if (long_names || strlen(text) + 80 > LB_NOTE_TEXT_BYTES)
			drop_like(&note, &read);
		assert_same_note(&read, &note);
	}
}
END_TEST

START_TEST(hold_and_problem_survive_any_bytes)
{
	for (int round = 0; round < 2000; round++) {
		lb_note_t note = random_note(true), read;
		char text[LB_NOTE_TEXT_BYTES + 1];
		size_t len = 1 + below(sizeof(note.problem) - 1);

		for (size_t i = 0; i < len; i++)
			note.problem[i] = (char) (1 + below(255));
		note.chosen[0] = note.loaded[0] = (char) below(256);
		note.merit = round % 2 ? INFINITY : NAN;
		lb_note_write(&note, text);
		for (const char *c = text; *c; c++)
			if (*c < ' ' || *c > '~' || strchr("|;", *c))
				ck_abort_msg("%s", text);
		ck_assert_msg(read_text(text, &read), "%s", text);
		ck_assert(read.hold == note.hold &&
			  read.since_sec == note.since_sec);
		ck_assert(strlen(read.problem) == len ||
			  !strcmp(text + LB_NOTE_TEXT_BYTES - 3, "..."));
	}
}
END_TEST

START_TEST(other_texts_are_not_notes)
{
	static const char *const texts[] = {
		"",
		"plan puts 4 tasks on 2 nodes, next 0>n1",
		"advice, not enforced: plan waits for a node",
		"not planned: comment: bad hint",
		"format 2, type mem from comment",
		"type mem from comment, ",
		"type mem from comment, and more",
		"type idlest from comment",
		"type cpu from comment, chose n1 with 5 MB available",
		"next n1",
		"was held by load from 2026-13-25T10:00:00+0000",
		"was held by load from 2026-12-25T10:00:00"};
	const lb_note_t nothing = {0};
	lb_note_t note;

	for (size_t t = 0; t < COUNT(texts); t++) {
		note = stored[0].note;
		ck_assert_msg(!read_text(texts[t], &note), "%s", texts[t]);
		assert_same_note(&note, &nothing);
	}
	ck_assert(!lb_note_read(NULL, &note));
	ck_assert(!lb_note_read("lbhoa: type mem from comment", &note));
}
END_TEST

static char *random_table(lb_status_t *status, size_t node_count)
{
	*status = (lb_status_t){CHRISTMAS_SEC + 0.25, below(2),
				calloc(node_count + 1, sizeof(*status->nodes)),
				node_count};
	for (size_t n = 0; n < node_count; n++) {
		lb_node_status_t *node = &status->nodes[n];

		random_name(node->name, sizeof(node->name), true);
		node->cpus = below(512);
		node->allowed_cpus = below(512);
		node->held_cpus = below(512);
		node->job_count = UINT32_MAX - below(2);
		node->asleep = below(2);
		node->offline = below(2);
		for (size_t q = 0; q < LB_QUANTITY_COUNT; q++) {
			node->figures[q].value =
				q == LB_BANDWIDTH_BPS
					? below(800) * 1e9
					: (below(9000000) - 1e6) / 1e6;
			node->figures[q].at_sec = below(2) * CHRISTMAS_SEC;
			node->figures[q].source = below(LB_FROM_NOWHERE + 1);
		}
		node->effective_speed = below(4000) / 1e3;
		node->cpu_class = below(LB_HEAVY + 1);
		node->net_class = below(LB_HEAVY + 1);
		node->rise_sec = CHRISTMAS_SEC + below(9999);
		node->rise_busy = below(101) / 100.0;
		if (below(2))
			node->watts =
				(lb_sample_t){below(900), CHRISTMAS_SEC, 0};
		if (below(2))
			node->file_bps =
				(lb_sample_t){below(9) * 1e9, CHRISTMAS_SEC, 0};
	}
	return lb_status_format(status);
}

START_TEST(tables_read_back)
{
	lb_status_t status, read;
	char *text = random_table(&status, _i * _i * 10);
	lb_error_t err;

	ck_assert_msg(!lb_status_parse(text, strlen(text), &read, &err), "%s",
		      err.text);
	ck_assert(read.written_sec == status.written_sec &&
		  read.enforce == status.enforce &&
		  read.node_count == status.node_count);
	/* Both come from calloc(), so their padding is equal. */
	ck_assert_mem_eq(read.nodes, status.nodes,
			 status.node_count * sizeof(*read.nodes));
	free(read.nodes);
	free(status.nodes);
	free(text);
}
END_TEST

START_TEST(cut_tables_are_refused)
{
	lb_status_t status, read;
	char *text = random_table(&status, 3);
	lb_error_t err;

	for (size_t len = 0; text[len]; len++) {
		ck_assert(lb_status_parse(text, len, &read, &err));
		ck_assert(strstr(err.text, len < strcspn(text, "\n")
						   ? "not a table"
						   : "cut short"));
	}
	free(status.nodes);
	free(text);
}
END_TEST

#define HEAD "lbhoa nodes format 1\nwritten=5 mode=advise nodes="
#define NODE                                                                   \
	"n1 awake cpus=2 allowed=1 held=0 jobs=0 busy=0.5,calendar,0 "         \
	"mb=9,slurm,4 net=0,none,0 speed=1,config,0 bps=0,none,0 "             \
	"effective=0.5 classes=medium,light rise=0,0"

START_TEST(foreign_tables_are_refused)
{
	static const char *const cases[][2] = {
		{"{\"nodes\": []}", "not a table of nodes"},
		{"lbhoa nodes format 2\nend\n", "has format 2"},
		{"lbhoa nodes format 1\nend\n", "line 2"},
		{HEAD "4000000000\nend\n", "too short"},
		{HEAD "2\n" NODE "\nend\n", "line 4"},
		{HEAD "0\n" NODE "\nend\n", "line 3"},
		{HEAD "1\n" NODE "x\nend\n", "line 3"}};
	static const char later[] = HEAD "1 new=1\n" NODE " gpus=2\nend\n";
	lb_status_t read;
	lb_error_t err;

	for (size_t c = 0; c < COUNT(cases); c++) {
		ck_assert(lb_status_parse(cases[c][0], strlen(cases[c][0]),
					  &read, &err));
		ck_assert_msg(strstr(err.text, cases[c][1]), "%s", err.text);
	}
	ck_assert(!lb_status_parse(later, strlen(later), &read, &err));
	ck_assert(read.nodes[0].figures[LB_AVAIL_MB].value == 9);
	free(read.nodes);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("notes");

	tcase_add_loop_test(cases, stored_wording_stays, 0, COUNT(stored));
	tcase_add_loop_test(cases, notes_read_back, 0, 3);
	tcase_add_test(cases, hold_and_problem_survive_any_bytes);
	tcase_add_test(cases, other_texts_are_not_notes);
	tcase_add_loop_test(cases, tables_read_back, 0, 4);
	tcase_add_test(cases, cut_tables_are_refused);
	tcase_add_test(cases, foreign_tables_are_refused);
	return run_suite("notes", cases);
}
