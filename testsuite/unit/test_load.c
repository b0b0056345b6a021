/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sources, charges, and the load average of a simulated kernel. */

#include <math.h>
#include <stdlib.h>

#include "core/knowledge/charges.h"
#include "core/knowledge/load.h"
#include "core/knowledge/loadavg.h"
#include "suite.h"

#define START_SEC 1800000000L
#define MAX_CPUS 128
#define TICK_SEC 5
/* Linux's EXP_5 / FIXED_1. */
#define KERNEL_FADE (2014.0 / 2048)
#define LONGEST_PING_SEC 400

static const uint32_t sizes[] = {1, 2, 4, 16, MAX_CPUS};

START_TEST(test_the_most_trusted_live_sample_is_believed)
{
	lb_load_sources_t trusted = {{LB_LOAD_AGENT, LB_LOAD_SLURM}, 2};
	lb_reading_t readings[LB_LOAD_SOURCE_COUNT] = {
		[LB_LOAD_AGENT].of[LB_BUSY] = {0.1, 1000, 30},
		[LB_LOAD_CALENDAR].of[LB_BUSY] = {0.2, 0, INFINITY},
		[LB_LOAD_SLURM].of = {{0.3, 900, 300}, {512, 900, 300}}};
	static const struct {
		double now_sec;
		lb_quantity_t quantity;
		lb_figure_t figure;
	} cases[] = {{1029, LB_BUSY, {0.1, 1000, LB_LOAD_AGENT}},
		     {1030, LB_BUSY, {0.3, 900, LB_LOAD_SLURM}},
		     {1200, LB_BUSY, {0, 0, LB_FROM_NOWHERE}},
		     {500, LB_BUSY, {0, 0, LB_FROM_NOWHERE}},
		     {1000, LB_AVAIL_MB, {512, 900, LB_LOAD_SLURM}},
		     {0, LB_NET_USED, {0, 0, LB_FROM_NOWHERE}}};

	for (size_t c = 0; c < COUNT(cases); c++) {
		lb_figure_t figure =
			lb_believe(&trusted, readings, cases[c].quantity,
				   cases[c].now_sec);

		ck_assert_int_eq(figure.source, cases[c].figure.source);
		ck_assert_double_eq(figure.value, cases[c].figure.value);
		ck_assert_double_eq(figure.at_sec, cases[c].figure.at_sec);
	}
	ck_assert(!lb_trusts(&trusted, LB_LOAD_CALENDAR));
	trusted.order[0] = LB_LOAD_CALENDAR;
	ck_assert(lb_trusts(&trusted, LB_LOAD_CALENDAR));
	ck_assert_double_eq(lb_believe(&trusted, readings, LB_BUSY, 1000).value,
			    0.2);
	trusted.count = 0;
	ck_assert_int_eq(lb_believe(&trusted, readings, LB_BUSY, 1000).source,
			 LB_FROM_NOWHERE);
}

START_TEST(test_a_charge_lasts_until_a_sample_covers_it_or_the_job_ends)
{
	lb_charges_t charges = {0};
	lb_charged_t sum;

	for (uint32_t job = 0; job < 100; job++)
		lb_charge(&charges,
			  &(lb_charge_t){job, 2, 30, 20, 1000 + job, job % 2});
	sum = lb_charges_sum(&charges, 0, 0);
	ck_assert_uint_eq(sum.unseen_mb, 2000);
	ck_assert_uint_eq(sum.unseen_net_jobs, 50);

	/* These cover the jobs up to 89, and up to 49. */
	sum = lb_charges_sum(&charges, 1099, 1059);
	ck_assert(sum.cpus == 200 && sum.allocated_mb == 3000);
	ck_assert(sum.unseen_mb == 200 && sum.unseen_net_jobs == 25);

	ck_assert(lb_charges_release(&charges, 0));
	ck_assert(lb_charges_release(&charges, 99));
	ck_assert(!lb_charges_release(&charges, 99));
	sum = lb_charges_sum(&charges, 1099, 1059);
	ck_assert(sum.cpus == 196 && sum.allocated_mb == 2940);
	ck_assert(sum.unseen_mb == 180 && sum.unseen_net_jobs == 24);
	lb_charges_clear(&charges);
	ck_assert_uint_eq(lb_charges_sum(&charges, 0, 0).cpus, 0);
}

/* A node, second by second. Each job holds one CPU. */
typedef struct {
	uint32_t cpus, held;
	long now_sec, ping_sec, end_sec[MAX_CPUS];
	double threads[MAX_CPUS], outside_threads;
	double kernel, reported;
	long reported_sec;
	lb_loadavg_t avg;
} host_t;

static host_t new_host(int seed)
{
	srand48(seed);
	return (host_t){.cpus = sizes[seed % COUNT(sizes)],
			.now_sec = START_SEC,
			.ping_sec = START_SEC + 1};
}

static void fill(host_t *host, uint32_t jobs, long length_sec, double threads)
{
	for (uint32_t c = 0; c < jobs; c++) {
		if (host->end_sec[c])
			continue;
		host->end_sec[c] = host->now_sec + length_sec;
		host->threads[c] = threads;
		lb_loadavg_hold(&host->avg, ++host->held,
				(double) host->now_sec);
	}
}

/*
 * Slurm asks every 200 to 400 s and keeps hundredths. The plugin learns of the
 * answer a second later. Returns the busy share that it then believes.
 */
static double step(host_t *host)
{
	double running = host->outside_threads;
	double now_sec = (double) ++host->now_sec;

	for (uint32_t c = 0; c < host->cpus; c++)
		running += host->end_sec[c] ? host->threads[c] : 0;
	if (host->now_sec % TICK_SEC == 0)
		host->kernel = host->kernel * KERNEL_FADE +
			       running * (1 - KERNEL_FADE);
	for (uint32_t c = 0; c < host->cpus; c++) {
		if (host->end_sec[c] != host->now_sec)
			continue;
		host->end_sec[c] = 0;
		lb_loadavg_job_ended(&host->avg);
		lb_loadavg_hold(&host->avg, --host->held, now_sec);
	}
	if (host->reported_sec)
		lb_loadavg_sample(&host->avg, host->reported,
				  (double) host->reported_sec, now_sec);
	if (host->now_sec == host->ping_sec) {
		host->reported = floor(100 * host->kernel) / 100;
		host->reported_sec = host->now_sec;
		host->ping_sec += 200 + lrand48() % (LONGEST_PING_SEC - 199);
	}
	return lb_loadavg_busy(&host->avg, host->cpus);
}

static double run_for(host_t *host, long sec)
{
	while (--sec)
		step(host);
	return step(host);
}

/* Bursts of short and long jobs, with pauses. Each job runs up to so many. */
static void check_only_jobs(int seed, bool too_many_threads)
{
	host_t host = new_host(seed);

	for (int burst = 0; burst < 150; burst++) {
		uint32_t jobs =
			lrand48() % 2 ? host.cpus : 1 + lrand48() % host.cpus;
		long length_sec = 1 + lrand48() % (lrand48() % 2 ? 10 : 900);
		long busy_sec = 1 + lrand48() % 600;
		long all_sec = busy_sec + lrand48() % 1800;
		double threads = lrand48() % 4 ? 1 : 0;

		if (too_many_threads && lrand48() % 2)
			threads = 2 * host.cpus;
		for (long sec = 0; sec < all_sec; sec++) {
			double busy;

			if (sec < busy_sec)
				fill(&host, jobs, length_sec, threads);
			busy = step(&host);
			if (busy > 0 && !(too_many_threads && host.held))
				ck_abort_msg("%u CPUs, burst %d: busy %g",
					     host.cpus, burst, busy);
		}
	}
}

START_TEST(test_jobs_within_their_cpus_never_cap_a_node)
{
	check_only_jobs(_i, false);
}

START_TEST(test_jobs_with_too_many_threads_never_cap_an_empty_node)
{
	check_only_jobs(_i, true);
}

START_TEST(test_a_job_that_ends_just_after_a_sample_is_still_blamed)
{
	host_t host = new_host(3);

	host.ping_sec = START_SEC + TICK_SEC - 1;
	fill(&host, host.cpus, TICK_SEC, 1000);
	for (int sec = 0; sec < 4 * LONGEST_PING_SEC; sec++)
		ck_assert_double_eq(step(&host), 0);
}

START_TEST(test_outside_load_is_found_and_so_is_its_end)
{
	host_t host = new_host(_i);

	fill(&host, host.cpus, 300, 1);
	run_for(&host, 300 + lrand48() % LONGEST_PING_SEC);
	host.outside_threads = 2 * host.cpus;
	ck_assert_double_gt(run_for(&host, 2L * LONGEST_PING_SEC + 1), 0.9);
	host.outside_threads = host.cpus;
	ck_assert_double_gt(run_for(&host, 3600), 0.95);
	host.outside_threads = 0;
	ck_assert_double_eq(run_for(&host, 2L * LONGEST_PING_SEC + 1), 0);
}

START_TEST(test_outside_load_stays_known_beside_a_stream_of_jobs)
{
	host_t host = new_host(_i);

	host.cpus = 16;
	host.outside_threads = 8;
	run_for(&host, 3600);
	for (int sec = 0; sec < 7200; sec++) {
		fill(&host, 4, 30, 1);
		if (fabs(step(&host) - 0.5) > 0.05)
			ck_abort_msg("after %d s: %g", sec, step(&host));
	}
	host.outside_threads = 0;
	for (int sec = 0; sec < 2 * LONGEST_PING_SEC + 1; sec++) {
		fill(&host, 4, 30, 1);
		step(&host);
	}
	ck_assert_double_eq(step(&host), 0);
}

START_TEST(test_load_that_rises_beside_a_long_job_is_found)
{
	host_t host = new_host(_i);

	host.cpus = 16;
	fill(&host, 4, 7200, 1);
	host.outside_threads = 8;
	ck_assert_double_eq_tol(run_for(&host, 1800), 0.5, 0.02);
}

START_TEST(test_jobs_from_before_a_restart_are_subtracted)
{
	host_t host = new_host(_i);

	fill(&host, host.cpus, 1800, 1);
	run_for(&host, 1810);
	host.avg = (lb_loadavg_t){0};
	lb_loadavg_recall(&host.avg, host.cpus, START_SEC, START_SEC + 1800,
			  (double) host.now_sec);
	for (int sec = 0; sec < 1800; sec++)
		ck_assert_double_eq(step(&host), 0);
}

START_TEST(test_extra_threads_from_before_a_restart_never_cap_an_empty_node)
{
	host_t host = new_host(_i);
	long restart_sec = 1500 + 40 * _i;

	fill(&host, 1, 1800, 4 * host.cpus);
	run_for(&host, restart_sec);
	host.avg = (lb_loadavg_t){0};
	lb_loadavg_recall(&host.avg, 1, START_SEC,
			  START_SEC + fmin((double) restart_sec, 1800),
			  (double) host.now_sec);
	/* The plugin reads the sample before it counts what is held. */
	lb_loadavg_sample(&host.avg, host.reported, (double) host.reported_sec,
			  (double) host.now_sec);
	lb_loadavg_hold(&host.avg, host.held, (double) host.now_sec);
	for (int sec = 0; sec < 3600; sec++)
		if (step(&host) > 0 && !host.held)
			ck_abort_msg("%d s after the restart", sec);
}

int main(void)
{
	TCase *cases = tcase_create("load");
	const TTest *seeded[] = {
		test_jobs_within_their_cpus_never_cap_a_node,
		test_jobs_with_too_many_threads_never_cap_an_empty_node,
		test_outside_load_is_found_and_so_is_its_end,
		test_outside_load_stays_known_beside_a_stream_of_jobs,
		test_load_that_rises_beside_a_long_job_is_found,
		test_jobs_from_before_a_restart_are_subtracted,
		test_extra_threads_from_before_a_restart_never_cap_an_empty_node};

	tcase_add_test(cases, test_the_most_trusted_live_sample_is_believed);
	tcase_add_test(
		cases,
		test_a_charge_lasts_until_a_sample_covers_it_or_the_job_ends);
	tcase_add_test(
		cases,
		test_a_job_that_ends_just_after_a_sample_is_still_blamed);
	for (size_t t = 0; t < COUNT(seeded); t++)
		tcase_add_loop_test(cases, seeded[t], 0, 3 * COUNT(sizes));
	return run_suite("load", cases);
}
