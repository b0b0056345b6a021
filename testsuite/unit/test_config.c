/* SPDX-License-Identifier: GPL-2.0-or-later */
/* lbhoa.conf and its kept copy. Each test runs in an empty folder. */

#include <ftw.h>
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/config/config.h"
#include "suite.h"

#define CONF "lbhoa.conf"
#define KEPT "kept"
#define DEFAULTS "enforce 3600 acsAw"

typedef struct {
	const char *text, *expected;
} example_t;

static char folder[32];
static lb_error_t err;

static void enter_folder(void)
{
	snprintf(folder, sizeof(folder), "/tmp/lbhoa-config-XXXXXX");
	ck_assert(mkdtemp(folder) && !chdir(folder));
}

static int remove_entry(const char *path, const struct stat *status, int kind,
			struct FTW *walk)
{
	(void) status, (void) kind, (void) walk;
	return remove(path);
}

static void remove_folder(void)
{
	ck_assert_int_eq(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS),
			 0);
}

static void save_bytes(const char *path, const char *bytes, size_t len)
{
	FILE *file = fopen(path, "w");

	ck_assert(file && fwrite(bytes, 1, len, file) == len && !fclose(file));
}

static void save(const char *path, const char *text)
{
	save_bytes(path, text, strlen(text));
}

/* Frees config. Gives mode, wait, sources' initials and nodes; or "NULL". */
static const char *describe(lb_config_t *config)
{
	static char text[512];
	FILE *out;

	if (!config)
		return "NULL";
	out = fmemopen(text, sizeof(text), "w");
	fprintf(out, "%s %g ",
		config->mode == LB_MODE_ADVISE ? "advise" : "enforce",
		config->max_plan_wait_sec);
	for (unsigned i = 0; i < config->load_sources.count; i++)
		fputc("acsAw"[config->load_sources.order[i]], out);
	for (size_t i = 0; i < config->node_count; i++)
		fprintf(out, " %s=%g", config->nodes[i].name,
			config->nodes[i].speed);
	fclose(out);
	lb_config_free(config);
	return text;
}

static const char *reload(void)
{
	return describe(lb_config_load_or_last_good(CONF, KEPT, &err));
}

static void expect_error(const char *part)
{
	ck_assert_ptr_null(lb_config_load(CONF, &err));
	ck_assert_msg(strstr(err.text, part), "%s", err.text);
}

static const example_t good[] = {
	{"", DEFAULTS},
	{"\xEF\xBB\xBFmode = ADVISE # why\r\n\r\n\tloadsources=NONE\r\n",
	 "advise 3600 "},
	{"# note\rMode=advise\r", "advise 3600 acsAw"},
	{"Mode=advise\nMode=\"enforce\" LoadSources=\"Slurm, agent\"",
	 "enforce 3600 sa"},
	{"\xC2\xA0NodeName=a\xC2\xA0Speed=2\xC2\xA0", DEFAULTS " a=2"},
	{"MaxPlanWait=0", "enforce 0 acsAw"},
	{"MaxPlanWait=90", "enforce 5400 acsAw"},
	{"MaxPlanWait=1:05", "enforce 65 acsAw"},
	{"MaxPlanWait=1:00:05", "enforce 3605 acsAw"},
	{"MaxPlanWait=1-1", "enforce 90000 acsAw"},
	{"MaxPlanWait=1-0:01", "enforce 86460 acsAw"},
	{"MaxPlanWait=1-0:0:1", "enforce 86401 acsAw"},
	{"MaxPlanWait=unlimited", "enforce inf acsAw"},
	{"NodeName=n[09-10,3],b Speed=1.5",
	 DEFAULTS " b=1.5 n09=1.5 n10=1.5 n3=1.5"},
	{"NodeName=r[1,3]c[9-10]-ib",
	 DEFAULTS " r1c10-ib=1 r1c9-ib=1 r3c10-ib=1 r3c9-ib=1"},
	{"NodeName=a,\\\r\nb \\ # more\r\n Speed=2\\", DEFAULTS " a=2 b=2"},
	{"# no continuation \\\nNodeName=a\\-b", DEFAULTS " a-b=1"},
	{"NodeName=a\nnodename=default speed=3\nNodeName=b,c\nNodeName=c "
	 "Speed=2",
	 DEFAULTS " a=1 b=3 c=2"},
	{"NodeName=a,a Speed=2\nNodeName=a Speed=2.0\nNodeName=a",
	 DEFAULTS " a=2"},
};

START_TEST(test_good_file_and_its_kept_copy)
{
	save(CONF, good[_i].text);
	ck_assert_str_eq(reload(), good[_i].expected);
	ck_assert_str_eq(err.text, "");
	save(CONF, "Mode=x");
	ck_assert_str_eq(reload(), good[_i].expected);
	ck_assert_str_eq(err.text,
			 CONF ":1: bad Mode \"x\": expected enforce or advise");
}
END_TEST

static const example_t bad[] = {
	{"\r\n# x\r\nMood=advise",
	 CONF ":3: unknown key \"Mood\": the keys are"},
	{"NodeName=a \\\n Speed=2\nMode", ":3: expected Key=Value at \"Mode\""},
	{"Mode=", ":1: bad Mode \"\""},
	{"Mode=\"advise", "closing quote"},
	{"Mode=advise\\#x", "\"advise#x\""},
	{"LoadSources=agent,agent", "bad LoadSources"},
	{"LoadSources=none,slurm", "bad LoadSources"},
	{"LoadSources=agent,", "bad LoadSources"},
	{"MaxPlanWait=1h", "bad MaxPlanWait"},
	{"MaxPlanWait=-5", "bad MaxPlanWait"},
	{"MaxPlanWait=1:2:3:4", "bad MaxPlanWait"},
	{"NodeName=a Speed=0", "bad Speed \"0\""},
	{"NodeName=a Speed=1,5", "bad Speed \"1,5\""},
	{"NodeName=a Speed=inf", "bad Speed"},
	{"NodeName=a Speed=1 Speed=2", "twice"},
	{"Speed=2 NodeName=a", "starts with NodeName"},
	{"NodeName=a NodeName=b", "must start a line"},
	{"NodeName=a Mode=advise", "line of its own"},
	{"NodeName=", "empty"},
	{"NodeName= Speed=2", "bad host list"},
	{"NodeName=n[1-", "bad host list"},
	{"NodeName=n[]", "bad host list"},
	{"NodeName=n[3-1]", "bad host list"},
	{"NodeName=n1]", "bad host list"},
	{"NodeName=n[0-4000000000]x[0-4000000000]", "more than 500000"},
	{"NodeName=n[1-3] Speed=2\n\nNodeName=n3 Speed=1",
	 ":3: node n3 already has another Speed, from " CONF ":1"},
	{"NodeName=DEFAULT Speed=2\nNodeName=a\nNodeName=DEFAULT "
	 "Speed=3\nNodeName=a",
	 ":3: node a already has another Speed, from " CONF ":1"},
	{"\nInclude gone", ":2: gone: cannot read it: No such file"},
	{"Include .", "Is a directory"},
	{"Include " CONF, "include itself"},
	{"Include", "Include FILE"},
	{"Include = x", "Include FILE"},
};

START_TEST(test_bad_file)
{
	save(CONF, bad[_i].text);
	expect_error(bad[_i].expected);
	ck_assert_str_eq(reload(), "NULL");
}
END_TEST

START_TEST(test_not_a_text_file)
{
	save_bytes(CONF, "\xFF\xFEM\0o\0", 6);
	expect_error("UTF-8");
	ck_assert_int_eq(truncate(CONF, 17 << 20), 0);
	expect_error("too large");
	ck_assert(!unlink(CONF) && !mkfifo(CONF, 0600));
	expect_error("cannot read");
	ck_assert(!unlink(CONF) && !symlink("gone", CONF));
	expect_error("No such file");
}
END_TEST

START_TEST(test_includes_are_kept_too)
{
	ck_assert_int_eq(mkdir("sub", 0700), 0);
	save(CONF, "NodeName=DEFAULT Speed=2\ninclude sub/a\nNodeName=c");
	save("sub/a", "Include \"b 1\" # beside a\r\n");
	save("sub/b 1", "\xEF\xBB\xBFNodeName=b \\");
	ck_assert_str_eq(reload(), DEFAULTS " b=2 c=2");
	save("sub/b 1", "\nNodeName=b Speed=x");
	expect_error("sub/b 1:2: bad Speed");
	ck_assert_str_eq(reload(), DEFAULTS " b=2 c=2");
}
END_TEST

START_TEST(test_look_up)
{
	lb_config_t *config;

	save(CONF, "NodeName=DEFAULT Speed=2\nNodeName=n[1-6000]");
	config = lb_config_load(CONF, &err);
	for (int i = 0; i <= 6001; i++) {
		char name[16];

		snprintf(name, sizeof(name), "n%d", i);
		ck_assert_double_eq(lb_config_node(config, name)->speed,
				    i >= 1 && i <= 6000 ? 2 : 1);
	}
	lb_config_free(config);
}
END_TEST

static ino_t kept_inode(void)
{
	struct stat status;

	return stat(KEPT, &status) ? 0 : status.st_ino;
}

START_TEST(test_copy_is_written_on_change_and_dropped_with_the_file)
{
	ino_t first;

	save(CONF, "Mode=advise");
	reload();
	first = kept_inode();
	reload();
	ck_assert_uint_eq(kept_inode(), first);
	save(CONF, "MaxPlanWait=1");
	reload();
	ck_assert_uint_ne(kept_inode(), first);

	ck_assert_int_eq(unlink(CONF), 0);
	ck_assert_str_eq(describe(lb_config_load(CONF, &err)), DEFAULTS);
	ck_assert_str_eq(reload(), DEFAULTS);
	ck_assert_str_eq(err.text, "");
	ck_assert_uint_eq(kept_inode(), 0);
}
END_TEST

START_TEST(test_unusable_copy)
{
	save(CONF, "Mode=x");
	save(KEPT, "# The last good lbhoa.conf, format 2\nMode=advise\n");
	ck_assert_str_eq(reload(), "NULL");
	save(KEPT, "");
	ck_assert_str_eq(reload(), "NULL");

	save(CONF, "Mode=advise");
	ck_assert(!unlink(KEPT) && !mkdir(KEPT, 0700));
	ck_assert_str_eq(reload(), "advise 3600 acsAw");
	ck_assert_str_eq(err.text, KEPT ": cannot keep a copy of " CONF
					": Is a directory");
}
END_TEST

/* Returns non-NULL on a failure. The file "bad" reads the others' copies. */
static void *load_often(void *path)
{
	for (int i = 0; i < 30; i++) {
		lb_error_t own;
		lb_config_t *config =
			lb_config_load_or_last_good(path, KEPT, &own);
		bool fine = config && config->node_count == 3 &&
			    (!*own.text || !strcmp(path, "bad"));

		lb_config_free(config);
		if (!fine)
			return path;
	}
	return NULL;
}

START_TEST(test_callers_at_once)
{
	static char paths[][16] = {CONF, "other", "bad"};
	pthread_t threads[COUNT(paths)];
	glob_t drafts;
	void *failure;

	save(CONF, "NodeName=a[1-3]");
	save("other", "Mode=advise\nNodeName=b[1-3]");
	save("bad", "x");
	reload();
	for (size_t i = 0; i < COUNT(paths); i++)
		ck_assert_int_eq(
			pthread_create(&threads[i], NULL, load_often, paths[i]),
			0);
	for (size_t i = 0; i < COUNT(paths); i++)
		ck_assert(!pthread_join(threads[i], &failure) && !failure);
	ck_assert_int_eq(glob(KEPT ".*", 0, NULL, &drafts), GLOB_NOMATCH);
}
END_TEST

/* Whatever loads must load the same from its copy; the rest names its line. */
START_TEST(test_random_files)
{
	static const char *const pieces[] = {
		"\nNodeName=n",
		"\nNodeName=DEFAULT",
		" Speed=2",
		"\nMode=advise",
		"[1-2]",
		"[",
		"]",
		",",
		"1",
		"\\",
		"\\\n",
		"\"",
		"#",
		" ",
		"\r",
		"\n",
		"=",
		"\xff",
	};
	unsigned seed = 1;

	for (int round = 0; round < 500; round++) {
		FILE *file = fopen(CONF, "w");
		char loaded[512];

		for (int left = rand_r(&seed) % 8; left; left--)
			fputs(pieces[rand_r(&seed) %
				     (rand_r(&seed) % COUNT(pieces) + 1)],
			      file);
		fclose(file);
		snprintf(loaded, sizeof(loaded), "%s", reload());
		if (*err.text) {
			ck_assert_ptr_eq(strstr(err.text, CONF ":"), err.text);
			continue;
		}
		save(CONF, "x");
		ck_assert_str_eq(reload(), loaded);
	}
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("files");

	tcase_add_checked_fixture(cases, enter_folder, remove_folder);
	tcase_add_loop_test(cases, test_good_file_and_its_kept_copy, 0,
			    COUNT(good));
	tcase_add_loop_test(cases, test_bad_file, 0, COUNT(bad));
	tcase_add_test(cases, test_not_a_text_file);
	tcase_add_test(cases, test_includes_are_kept_too);
	tcase_add_test(cases, test_look_up);
	tcase_add_test(
		cases,
		test_copy_is_written_on_change_and_dropped_with_the_file);
	tcase_add_test(cases, test_unusable_copy);
	tcase_add_test(cases, test_callers_at_once);
	tcase_add_test(cases, test_random_files);
	return run_suite("config", cases);
}
