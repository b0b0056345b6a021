/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Replays the files in trees/ through the agent's sampler. In them:
 *
 *   @file PATH         the lines up to the next directive are its text
 *   @remove PATH
 *   @sample KEY=VALUE  two seconds pass, and the sample must hold these;
 *                      own=SECONDS is what the agent used meanwhile
 */

#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/sampler.h"
#include "agent/tally.h"
#include "suite.h"
#include "system/clock.h"

#define STEP_SEC 2.0

static const char *const trees[] = {
	"ancestor_quota", "bare_host", "container_v1", "container_v2",
	"hidepid",	  "processes", "resets",       "slurm_v1",
	"slurm_v2",	  "subreaper",
};

static char root[] = "/tmp/lbhoa-tree-XXXXXX";
static lb_sampler_t *sampler;
static double now_sec, own_sec;

static void set_up(void)
{
	ck_assert_ptr_nonnull(mkdtemp(root));
	ck_assert_int_eq(chdir(root), 0);
	ck_assert_ptr_nonnull(sampler = lb_sampler_create(root, NULL));
}

static int remove_entry(const char *path, const struct stat *status, int kind,
			struct FTW *walk)
{
	(void) status, (void) kind, (void) walk;
	return remove(path);
}

static void tear_down(void)
{
	lb_sampler_destroy(sampler);
	nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static FILE *create(const char *name)
{
	char path[256];
	FILE *file;

	snprintf(path, sizeof(path), "%s", name);
	for (char *at = path; (at = strchr(at, '/')); *at++ = '/') {
		*at = '\0';
		mkdir(path, 0700);
	}
	ck_assert_ptr_nonnull(file = fopen(path, "w"));
	return file;
}

static lb_sample_t take(void)
{
	lb_sample_t sample;

	lb_sampler_take(sampler, now_sec += STEP_SEC, own_sec, &sample);
	return sample;
}

static double value_of(const lb_sample_t *sample, const char *key)
{
	static const char *const keys[] = {"other", "jobs", "threads",
					   "mb",    "net",  "link"};

	for (size_t i = 0; i < COUNT(keys); i++)
		if (!strcmp(key, keys[i]))
			return sample->values[i];
	if (!strcmp(key, "cpus"))
		return sample->capacity_cpus;
	ck_assert_str_eq(key, "quota");
	return sample->quota_cpus;
}

static void check_sample(char *words, const char *tree, int line)
{
	static const char *const splits[] = {"cgroup", "processes", "assumed"};
	const char *own = strstr(words, "own="), *key;
	lb_sample_t sample;

	own_sec += own ? strtod(own + 4, NULL) : 0;
	sample = take();
	if (!isfinite(sample.quota_cpus) &&
	    !isnan(sample.values[LB_JOBS_SHARE]))
		ck_assert_double_eq_tol(sample.values[LB_JOBS_THREADS],
					sample.values[LB_JOBS_SHARE] *
						sample.capacity_cpus,
					1e-6);
	while ((key = strsep(&words, "=")) && words) {
		const char *text = strsep(&words, " ");
		double expected = strtod(text, NULL), got;

		if (!strcmp(key, "split")) {
			ck_assert_msg(!strcmp(text, splits[sample.split]),
				      "%s:%d: split is %s", tree, line,
				      splits[sample.split]);
		} else if (strcmp(key, "own") != 0) {
			got = value_of(&sample, key);
			ck_assert_msg(isnan(expected)
					      ? isnan(got)
					      : got == expected ||
							fabs(got - expected) <
								1e-6,
				      "%s:%d: %s is %g", tree, line, key, got);
		}
	}
}

static char *trees_dir;

START_TEST(test_saved_tree)
{
	char path[4096], line[512];
	FILE *tree, *file = NULL;
	int number = 0, samples = 0;

	snprintf(path, sizeof(path), "%s/%s.tree", trees_dir, trees[_i]);
	ck_assert_ptr_nonnull(tree = fopen(path, "r"));
	while (fgets(line, sizeof(line), tree)) {
		char *rest = line;
		const char *directive;

		number++;
		if (*line != '@') {
			if (file && *line != '#')
				fputs(line, file);
			continue;
		}
		if (file)
			fclose(file);
		file = NULL;
		directive = strsep(&rest, " \n");
		*strchrnul(rest, '\n') = '\0';
		if (!strcmp(directive, "@file")) {
			file = create(rest);
		} else if (!strcmp(directive, "@remove")) {
			ck_assert_int_eq(unlink(rest), 0);
		} else {
			ck_assert_str_eq(directive, "@sample");
			check_sample(rest, trees[_i], number);
			samples++;
		}
	}
	fclose(tree);
	ck_assert_ptr_null(file);
	ck_assert_int_ge(samples, 2);
}
END_TEST

__attribute__((format(printf, 2, 3))) static void put(const char *path,
						      const char *format, ...)
{
	FILE *file = create(path);
	va_list args;

	va_start(args, format);
	vfprintf(file, format, args);
	va_end(args);
	fclose(file);
}

typedef struct {
	const char *name; /* NULL once it has ended */
	int parent, own_ticks, reaped_ticks;
} process_t;

static void put_process(int pid, const process_t *process)
{
	char path[32];

	snprintf(path, sizeof(path), "proc/%d/stat", pid);
	unlink(path);
	if (!process->name)
		return;
	put(path,
	    "%d (%s) S %d 0 0 0 -1 0 0 0 0 0 %d 0 %d 0 20 0 1 0 5 0 0 0 0 0 0 "
	    "0 0 0 0 0 0 0 0 0 17 0\n",
	    pid, process->name, process->parent, process->own_ticks,
	    process->reaped_ticks);
}

static void put_host(int used_ticks, int newest_pid)
{
	put("sys/devices/system/cpu/online", "0-3\n");
	put("proc/stat", "cpu  %d 0 0 0 0 0 0 0 0 0\n", used_ticks);
	put("proc/loadavg", "0 0 0 1/1 %d\n", newest_pid);
}

/* Whether of Slurm's or not, sleepers are left alone, until one of Slurm's
 * wakes. */
START_TEST(test_a_crowd_is_not_read_each_time)
{
	enum {
		LAST = 1000
	};
	int watcher = inotify_init1(IN_NONBLOCK), opened = 0;
	struct inotify_event events[256];
	ssize_t len;

	put_process(1, &(process_t){.name = "init"});
	put_process(2, &(process_t){.name = "slurmstepd", .parent = 1});
	for (int pid = 3; pid <= LAST; pid++)
		put_process(pid, &(process_t){.name = "sleep",
					      .parent = 1 + pid % 2});
	put_host(0, LAST);
	take();
	put_host(200, LAST);
	take();

	for (int pid = 100; pid <= LAST; pid += 9) {
		char path[32];

		snprintf(path, sizeof(path), "proc/%d/stat", pid);
		ck_assert_int_ge(inotify_add_watch(watcher, path, IN_OPEN), 0);
	}
	put_host(400, LAST + 500);
	ck_assert_double_eq(take().values[LB_OTHER_SHARE], 0.25);
	while ((len = read(watcher, events, sizeof(events))) > 0)
		opened += len / sizeof(*events);
	ck_assert_int_le(opened, 4);
	close(watcher);

	put_process(
		901,
		&(process_t){.name = "sleep", .parent = 2, .own_ticks = 400});
	put_host(1000, LAST + 500);
	ck_assert_double_eq(take().values[LB_JOBS_SHARE], 0.5);
}
END_TEST

static void end_process(process_t *all, int newest, int pid)
{
	all[all[pid].parent].reaped_ticks +=
		all[pid].own_ticks + all[pid].reaped_ticks;
	all[pid].name = NULL;
	for (int child = pid; child <= newest; child++)
		if (all[child].parent == pid)
			all[child].parent = 1;
}

/* However jobs fork, work and end, other load is never much overstated. */
START_TEST(test_jobs_are_not_other_load)
{
	enum {
		SAMPLES = 25,
		EVENTS = 12,
		FIRST = 3
	};
	process_t all[FIRST + SAMPLES * EVENTS] = {
		[1] = {.name = "init"}, [2] = {.name = "slurmd", .parent = 1}};
	int newest = 2, used_ticks = 0, exact = 0;

	srand48(_i);
	for (int step = 0; step < SAMPLES; step++) {
		double other;

		for (int event = 0; step && event < EVENTS; event++) {
			int pid = FIRST + lrand48() % (newest - 1),
			    ticks = lrand48() % 50;

			while (pid <= newest && !all[pid].name)
				pid++;
			if (pid > newest) {
				all[++newest] = (process_t){
					.name = "slurmstepd", .parent = 1};
			} else if (ticks % 4 == 0) {
				all[++newest] = (process_t){.name = "task",
							    .parent = pid};
			} else if (ticks % 4 == 1) {
				bool has_new_child = false;

				/* Its orphan would have no session to be known
				 * by. */
				for (int child = pid; child <= newest; child++)
					has_new_child |=
						all[child].name &&
						all[child].parent == pid &&
						child > newest - EVENTS;
				if (!has_new_child)
					end_process(all, newest, pid);
			} else {
				all[pid].own_ticks += ticks;
				used_ticks += ticks;
			}
		}
		for (int pid = 1; pid <= newest; pid++)
			put_process(pid, &all[pid]);
		put_host(used_ticks += 200, newest);
		other = take().values[LB_OTHER_SHARE];
		if (step)
			ck_assert_double_le(other, 0.25 + 0.051);
		exact += fabs(other - 0.25) < 0.051;
	}
	ck_assert_int_ge(exact, SAMPLES * 3 / 4);
}
END_TEST

/* On the real /proc, a sleeper's clock decides whether it is read. */
START_TEST(test_a_real_sleeper_wakes_and_ends)
{
	int top = open("/", O_PATH), pid = fork();
	lb_tally_t tally = {0};

	if (!pid) {
		prctl(PR_SET_NAME, "slurmstepd");
		raise(SIGSTOP);
		while (lb_clock_sec(CLOCK_PROCESS_CPUTIME_ID) < 0.1)
			;
		raise(SIGSTOP);
		_exit(0);
	}
	for (int awoken = 0; awoken <= 1; awoken++) {
		const lb_member_t *member;

		ck_assert_int_eq(waitpid(pid, NULL, WUNTRACED), pid);
		for (int i = 0; i < 4; i++)
			lb_tally_used_sec(top, &tally, 0, INFINITY);
		ck_assert_ptr_nonnull(
			member = lb_family_find(&tally.family, pid));
		ck_assert_double_gt(member->clock_sec, 0);
		ck_assert_int_eq(member->counted_ticks >= 8, awoken);
		kill(pid, SIGCONT);
	}
	ck_assert_int_eq(waitpid(pid, NULL, 0), pid);
	lb_tally_used_sec(top, &tally, 0, INFINITY);
	ck_assert_ptr_null(lb_family_find(&tally.family, pid));
	lb_tally_clear(&tally);
	close(top);
}
END_TEST

int main(void)
{
	const char *top = getenv("srcdir");
	TCase *cases = tcase_create("trees");
	char path[4096];

	snprintf(path, sizeof(path), "%s/testsuite/unit/trees",
		 top ? top : ".");
	if (!(trees_dir = realpath(path, NULL))) {
		perror(path);
		return 1;
	}
	tcase_add_checked_fixture(cases, set_up, tear_down);
	tcase_add_loop_test(cases, test_saved_tree, 0, COUNT(trees));
	tcase_add_test(cases, test_a_crowd_is_not_read_each_time);
	tcase_add_loop_test(cases, test_jobs_are_not_other_load, 0, 6);
	tcase_add_test(cases, test_a_real_sleeper_wakes_and_ends);
	return run_suite("agent trees", cases);
}
