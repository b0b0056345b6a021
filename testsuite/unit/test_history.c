/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The store and its filling, from a model of slurmctld and slurmdbd. */

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "history/harvest.h"
#include "history/outside.h"
#include "formats/config/keys.h"
#include "history/inquiry.h"
#include "history/sql.h"
#include "suite.h"

#define EPOCH_SEC 1700000000L
#define MOST_JOBS 20000

/* Job j has the id j + 1. Accounting has the first `delivered`. */
static struct {
	int64_t end_sec[MOST_JOBS];
	size_t count, delivered;
	bool down, is_stub[MOST_JOBS];
} site;

static char dir[] = "/tmp/lbhoa-history-XXXXXX", path[64];
static lb_store_t *store;
static lb_error_t err;

static void reopen(void)
{
	lb_store_close(store);
	store = lb_store_open(path, true, &err);
	ck_assert_msg(store, "%s", err.text);
	lb_sql_do(store, "PRAGMA synchronous = OFF", NULL);
}

static void set_up(void)
{
	ck_assert(mkdtemp(dir));
	snprintf(path, sizeof(path), "%s/db", dir);
	reopen();
}

static void tear_down(void)
{
	lb_store_close(store);
	unlink(path);
	rmdir(dir);
}

static int64_t ask(const char *sql)
{
	int64_t value = lb_sql_whole(store, sql, NULL);

	ck_assert_msg(!lb_sql_end(store, &err), "%s", err.text);
	return value;
}

static lb_entry_t entry_of(uint64_t id, const char *user, int64_t end_sec)
{
	return lb_entry_of(&(lb_run_t){.id = id,
				       .index = LB_NO_TASK,
				       .user = user,
				       .name = "job",
				       .comment = "",
				       .admin_comment = "",
				       .nodes = "n[1-2]",
				       .submit_sec = (double) end_sec - 10,
				       .start_sec = (double) end_sec - 10,
				       .end_sec = (double) end_sec,
				       .elapsed_sec = 10,
				       .cpu_sec = NAN});
}

static lb_additions_t add(lb_entry_t entry)
{
	lb_additions_t sum = {0};

	ck_assert_msg(!lb_store_add(store, &entry, 1, NULL, &sum, &err), "%s",
		      err.text);
	return sum;
}

static int read_site(void *arg, lb_cursor_span_t span, lb_vector_t *entries,
		     lb_error_t *fault)
{
	(void) arg;
	if (site.down)
		return lb_fail(fault, "down");
	for (size_t j = 0; j < site.delivered; j++) {
		lb_entry_t *entry;

		if (site.end_sec[j] < span.from_sec ||
		    site.end_sec[j] > span.until_sec)
			continue;
		entry = lb_vector_grow(entries, 1, sizeof(*entry), fault);
		*entry = entry_of(j + 1, "7001", site.end_sec[j]);
		/* A task's stub has another id than the task will. */
		entry->is_stub = site.is_stub[j];
		entry->run.id += site.is_stub[j] ? MOST_JOBS : 0;
	}
	return 0;
}

static bool is_complete(void *arg)
{
	(void) arg;
	return site.delivered == site.count;
}

static const lb_harvest_t new_harvest = {.source = {read_site, is_complete, 0}};

/* Returns -1 after a failure. */
static int catch_up(lb_harvest_t *harvest, int64_t now_sec)
{
	int rc;

	while ((rc = lb_harvest_new(harvest, store, now_sec, &err)) > 0)
		continue;
	while (rc >= 0 &&
	       (rc = lb_harvest_old(harvest, store, now_sec, &err)) > 0)
		continue;
	return rc;
}

static void expect_each_job_once(void)
{
	ck_assert_int_eq(ask("SELECT count(*) FROM runs"), site.count);
	ck_assert_int_eq(ask("SELECT count(DISTINCT job) FROM runs"),
			 site.count);
	ck_assert_int_eq(ask("SELECT sum(run_count) FROM users"), site.count);
	ck_assert(ask(
		"SELECT integrity_check = 'ok' FROM pragma_integrity_check"));
}

static void end_jobs(size_t count, int64_t from_sec, int64_t step_sec)
{
	for (size_t j = 0; j < count; j++)
		site.end_sec[site.count++] = from_sec + (int64_t) j * step_sec;
}

START_TEST(outages_backlogs_and_restarts_lose_nothing)
{
	lb_harvest_t harvest = new_harvest;
	int64_t now_sec = EPOCH_SEC;
	uint64_t added = 0;
	bool stuck = _i % 2;

	srandom((unsigned) _i);
	end_jobs(100, now_sec - 100000, 1000);
	site.delivered = stuck ? 50 : 100;
	for (int turn = 0; turn < 300; turn++) {
		now_sec += random() % 20 ? random() % 30 : random() % 20000;
		end_jobs((size_t) random() % 3, now_sec, 0);
		site.down ^= !(random() % (site.down ? 5 : 30));
		stuck ^= !(random() % 15);
		/* A backlog drains between any two windows. */
		if (!site.down && !stuck)
			site.delivered += (size_t) random() %
					  (site.count - site.delivered + 1);
		if (lb_harvest_new(&harvest, store, now_sec, &err) < 0)
			ck_assert(site.down);
		lb_harvest_old(&harvest, store, now_sec, &err);
		if (!(random() % 40)) {
			added += harvest.sum.added;
			harvest = new_harvest;
			reopen();
		}
	}
	site.down = false;
	site.delivered = site.count;
	ck_assert_int_eq(catch_up(&harvest, now_sec), 0);
	ck_assert_int_eq(catch_up(&harvest, now_sec), 0);
	expect_each_job_once();
	ck_assert_uint_eq(added + harvest.sum.added, site.count);
}
END_TEST

START_TEST(the_cursor_moves_though_the_queue_is_never_empty)
{
	lb_harvest_t harvest = new_harvest;

	end_jobs(1, EPOCH_SEC, 0);
	for (int64_t sec = 15; sec <= 3000; sec += 15) {
		site.delivered = site.count;
		end_jobs(1, EPOCH_SEC + sec, 0);
		lb_harvest_new(&harvest, store, EPOCH_SEC + sec, &err);
	}
	ck_assert_int_eq(ask("SELECT read_until FROM state"), EPOCH_SEC + 2985);
}
END_TEST

/* They ended in an outage, and are filled in one by one, but for two. */
START_TEST(stubs_are_awaited_for_a_while_and_never_stored)
{
	lb_harvest_t harvest = new_harvest;
	int64_t now_sec = EPOCH_SEC + 5000;

	catch_up(&harvest, EPOCH_SEC);
	end_jobs(10, EPOCH_SEC + 1, 450);
	site.delivered = site.count;
	memset(site.is_stub, true, site.count);
	for (size_t j = 0; j < 8; j++) {
		catch_up(&harvest, now_sec);
		site.down = true;
		catch_up(&harvest, now_sec += 1000);
		site.down = false;
		catch_up(&harvest, now_sec);
		catch_up(&harvest, now_sec += 60);
		site.is_stub[j] = false;
	}
	for (int turn = 0; turn < 30; turn++)
		ck_assert_int_eq(catch_up(&harvest, now_sec += 15), 0);
	ck_assert_int_gt(ask("SELECT read_until FROM state"), now_sec - 400);
	site.count -= 2;
	expect_each_job_once();
}
END_TEST

static void die(int number)
{
	(void) number;
	raise(SIGKILL);
}

/* The write that passes a seeded size kills it or, in odd rounds, fails. */
START_TEST(a_kill_or_a_failure_in_any_write_loses_nothing)
{
	lb_harvest_t harvest = new_harvest;
	int64_t kept = 0;

	srandom((unsigned) _i);
	end_jobs(6000, EPOCH_SEC - 6000, 1);
	site.delivered = site.count;
	for (rlim_t bytes = 0;
	     (bytes += 1 + (rlim_t) random() % 80000) < 500000;) {
		int status;

		lb_store_close(store);
		store = NULL;
		if (!fork()) {
			signal(SIGXFSZ, _i % 2 ? SIG_IGN : die);
			store = lb_store_open(path, true, &err);
			setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
			_exit(store && catch_up(&harvest, EPOCH_SEC) ? 3 : 0);
		}
		wait(&status);
		ck_assert_int_eq(status, _i % 2 ? W_EXITCODE(3, 0) : SIGKILL);
		reopen();
		ck_assert_int_ge(ask("SELECT count(*) FROM runs"), kept);
		kept = ask("SELECT count(*) FROM runs");
	}
	ck_assert_int_gt(kept, 0);
	ck_assert_int_eq(catch_up(&harvest, EPOCH_SEC), 0);
	expect_each_job_once();
}
END_TEST

START_TEST(what_is_forgotten_does_not_come_back)
{
	const lb_selection_t all = {.uid = LB_NO_UID};
	lb_harvest_t harvest = new_harvest;
	uint64_t count;

	end_jobs(100, EPOCH_SEC - 9900, 100);
	site.delivered = site.count;
	ck_assert_int_eq(lb_harvest_new(&harvest, store, EPOCH_SEC, &err), 0);
	ck_assert(!lb_store_forget(store, &all, EPOCH_SEC, &count, &err));
	ck_assert_uint_eq(count, 1);
	end_jobs(1, EPOCH_SEC + 1, 0);
	site.delivered = site.count;
	ck_assert_int_eq(catch_up(&harvest, EPOCH_SEC + 5), 0);
	ck_assert_int_eq(ask("SELECT min(job) FROM runs"), 101);
}
END_TEST

START_TEST(a_flood_pushes_out_only_its_own_runs)
{
	ck_assert(!lb_store_set_limit(store, 100, &err));
	for (int j = 1; j <= 400; j++) {
		add(entry_of(j, j <= 20 ? "7001" : "7002", EPOCH_SEC + j));
		ck_assert_int_le(ask("SELECT count(*) FROM runs"), 100);
	}
	ck_assert_int_eq(ask("SELECT count(*) FROM runs WHERE job <= 20"), 20);
	ck_assert_int_ge(ask("SELECT min(job) FROM runs WHERE job > 20"), 321);
	ck_assert_int_ge(ask("SELECT count(*) FROM runs"), 99);
}
END_TEST

START_TEST(a_flood_hides_nobody_from_the_study_of_speeds)
{
	lb_vector_t users = {0}, runs = {0};
	const lb_past_t *first;

	for (int j = 1; j <= 200; j++)
		add(entry_of(j, j <= 20 ? "7001" : "7002", EPOCH_SEC + j));
	ck_assert(!lb_store_users(store, &users, &err));
	ck_assert(!lb_store_runs(
		store, &(lb_machines_t){0},
		&(lb_run_filter_t){users.items, users.count, NULL, 40}, &runs,
		&err));
	first = runs.items;
	ck_assert_uint_eq(runs.count, 50);
	ck_assert_double_eq(first[0].end_sec, EPOCH_SEC + 11);
	ck_assert_double_eq(first[10].end_sec, EPOCH_SEC + 161);
	free(users.items);
	free(runs.items);
}
END_TEST

START_TEST(a_limit_that_is_no_longer_given_stands)
{
	ck_assert(!lb_store_set_limit(store, 5000000, &err));
	ck_assert(!lb_store_set_limit(store, lb_config_defaults.history_jobs,
				      &err));
	ck_assert_int_eq(ask("SELECT most_runs FROM state"), 5000000);
}
END_TEST

START_TEST(late_figures_complete_a_run)
{
	lb_entry_t entry = entry_of(1, "7001", EPOCH_SEC);

	ck_assert_uint_eq(add(entry).added, 1);
	entry.run.cpu_sec = 8;
	ck_assert_uint_eq(add(entry).completed, 1);
	entry.run.cpu_sec = NAN;
	ck_assert_uint_eq(add(entry).completed, 0);
	ck_assert_int_eq(ask("SELECT sum(cpu_sec) FROM runs"), 8);
}
END_TEST

START_TEST(a_second_attempt_is_resumed_in_either_order)
{
	lb_entry_t attempts[] = {entry_of(1, "7001", EPOCH_SEC),
				 entry_of(1, "7001", EPOCH_SEC + 200)};

	attempts[0].run.outcome = LB_RUN_INTERRUPTED;
	add(attempts[_i]);
	add(attempts[!_i]);
	ck_assert_int_eq(ask("SELECT sum(end_sec) FROM runs WHERE resumed"),
			 EPOCH_SEC + 200);
}
END_TEST

START_TEST(only_lasting_load_disturbs_a_run)
{
	lb_outside_t outside = {0};

	for (int sec = 0; sec < 4000; sec += 10)
		lb_outside_note(
			&outside,
			&(lb_sample_t){sec >= 100 && sec < 160 ? 0.9 : 0,
				       (double) (EPOCH_SEC + sec), 30});
	ck_assert(!lb_outside_disturbed(&outside, EPOCH_SEC, EPOCH_SEC + 90));
	ck_assert(lb_outside_disturbed(&outside, EPOCH_SEC, EPOCH_SEC + 130));
	ck_assert(!lb_outside_disturbed(&outside, EPOCH_SEC, EPOCH_SEC + 3900));
}
END_TEST

START_TEST(an_inquiry_arrives_whole_or_is_refused)
{
	const lb_inquiry_t sent = {.forget = true,
				   .selection = {.user = {"7001"},
						 .name = "a\nb",
						 .nodes = "n[1-2]"}};
	lb_inquiry_text_t text = lb_inquiry_format(&sent);
	lb_inquiry_t got;

	ck_assert(!lb_inquiry_parse(text.text, &got, &err));
	ck_assert_str_eq(lb_inquiry_format(&got).text, text.text);
	ck_assert(lb_inquiry_confine(&got, 7002, false, &err));
	ck_assert(lb_inquiry_confine(&got, 7001, true, &err));
	ck_assert(!lb_inquiry_confine(&got, 7001, false, &err));
	for (char *end = strstr(text.text, "]\n") + 1; end >= text.text;
	     end--) {
		*end = '\0';
		ck_assert(lb_inquiry_parse(text.text, &got, &err));
	}
}
END_TEST

int main(void)
{
	TCase *tests = tcase_create("history");

	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, outages_backlogs_and_restarts_lose_nothing,
			    0, 12);
	tcase_add_test(tests, the_cursor_moves_though_the_queue_is_never_empty);
	tcase_add_loop_test(
		tests, a_kill_or_a_failure_in_any_write_loses_nothing, 0, 4);
	tcase_add_test(tests, stubs_are_awaited_for_a_while_and_never_stored);
	tcase_add_test(tests, what_is_forgotten_does_not_come_back);
	tcase_add_test(tests, a_flood_pushes_out_only_its_own_runs);
	tcase_add_test(tests, a_flood_hides_nobody_from_the_study_of_speeds);
	tcase_add_test(tests, a_limit_that_is_no_longer_given_stands);
	tcase_add_test(tests, late_figures_complete_a_run);
	tcase_add_loop_test(tests, a_second_attempt_is_resumed_in_either_order,
			    0, 2);
	tcase_add_test(tests, only_lasting_load_disturbs_a_run);
	tcase_add_test(tests, an_inquiry_arrives_whole_or_is_refused);
	return run_suite("history", tests);
}
