/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The catalogue's store, on a clock of the test's own. */

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "catalogue/health.h"
#include "catalogue/view.h"
#include "expect.h"
#include "formats/app_file.h"
#include "history/sql.h"
#include "suite.h"

/* Two of each role, and a user with none. */
enum {
	ROOT,
	SLURM = 61000,
	ANN,
	AMY,
	BEN,
	BOB,
	EVE
};

#define APP(name, version)                                                     \
	"'verb':'publish','app':{'name':'" name "','version':'" version        \
	"','description':'d','type':'mem','command':'{path}'}"
#define DEPLOY(nodes)                                                          \
	"'verb':'deploy','key':'a','path':'/a','nodes':'" nodes "'"
#define RETIRE(nodes) "'verb':'retire','key':'a','nodes':'" nodes "'"
#define ROLE(verb, role, to) "'verb':'" verb "','role':'" role "','to':[" to "]"

static char path[32];
static lb_desk_t desk;
static lb_error_t err;

static void ignore(const char *event, const char *format, ...)
{
	(void) event, (void) format;
}

static json_object *ask(uid_t uid, const char *members)
{
	json_object *request, *answer;
	char text[1024];

	snprintf(text, sizeof(text), "{%s}", members);
	ck_assert_msg(request = json_tokener_parse(text), "%s", text);
	desk.uid = uid;
	answer = lb_desk_serve(&desk, request, &err);
	json_object_put(request);
	return answer;
}

static void must(uid_t uid, const char *members)
{
	json_object *answer = ask(uid, members);

	ck_assert_msg(answer, "%s: %s", members, err.text);
	json_object_put(answer);
}

/* The nodes are n1 to n3, as digits; their probers have just asked, or not. */
static void follow(const char *digits, bool heard, bool patient)
{
	lb_heard_t nodes[3] = {0};

	for (size_t n = 0; digits[n]; n++)
		nodes[n] = (lb_heard_t){{{'n', digits[n]}},
					heard ? desk.now_sec : 0};
	ck_assert(
		!lb_health_follow(&desk, nodes, strlen(digits), patient, &err));
}

/* One round of a node's prober. Returns how many probes were due. */
static int probe(const char *node, const char *cause)
{
	json_object *answer, *order;
	char text[256];
	int count = 0;

	snprintf(text, sizeof(text), "'verb':'due','node':'%s'", node);
	ck_assert(answer = ask(ROOT, text));
	LB_EACH (order, lb_field(answer, "orders")) {
		if (!lb_field_flag(order, "due"))
			continue;
		snprintf(text, sizeof(text),
			 "'verb':'report','node':'%s',"
			 "'results':[{'id':%s,'cause':'%s'}]",
			 node, lb_field_text(order, "id"), cause);
		must(ROOT, text);
		count++;
	}
	json_object_put(answer);
	return count;
}

/* Such as "healthy n1; failing n2; | n1": its states, and the controller's. */
static const char *health(const char *key)
{
	static char text[512];
	FILE *out = fmemopen(text, sizeof(text), "w");
	json_object *app, *deployment, *group;
	const lb_app_entry_t *entry;
	lb_catalogue_view_t view;
	lb_app_file_t *file;

	ck_assert(!lb_catalogue_view(desk.store, "/apps", &view, &err));
	ck_assert(app = lb_catalogue_choose(view.apps, key, &err));
	LB_EACH (deployment, lb_field(app, "deployments"))
		LB_EACH (group, lb_field(deployment, "health"))
			fprintf(out, "%s %s; ", lb_field_text(group, "state"),
				lb_field_text(group, "nodes"));
	ck_assert(file = lb_app_file_parse(view.app_file, strlen(view.app_file),
					   &err));
	fputs((entry = lb_app_file_find(file, key)) ? "|" : "unknown", out);
	for (size_t n = 0; entry && n < file->node_count; n++)
		if (lb_app_healthy(entry, n))
			fprintf(out, " %s", file->nodes[n]);
	ck_assert(!entry || entry->type == LB_TYPE_MEM);
	fclose(out);
	free(file);
	lb_catalogue_view_clear(&view);
	return text;
}

static int64_t revision(void)
{
	int64_t value;

	ck_assert(!lb_catalogue_revision(desk.store, &value, &err));
	return value;
}

/* Ann has published a/1, and Ben has deployed it on n1. */
static void set_up(void)
{
	strcpy(path, "/tmp/lbhoa-test-XXXXXX");
	close(mkstemp(path));
	desk = (lb_desk_t){.store = lb_catalogue_open(path, true, &err),
			   .slurm_uid = SLURM,
			   .rules = {60, 30, 600, "/apps"},
			   .now_sec = 1e9,
			   .log = ignore};
	ck_assert_msg(desk.store, "%s", err.text);
	lb_sql_do(desk.store, "PRAGMA synchronous = OFF", NULL);
	follow("12", true, false);
	must(ROOT, ROLE("grant", "publisher", "'61001','61002'"));
	must(SLURM, ROLE("grant", "deployer", "'61003','61004'"));
	must(ANN, APP("a", "1"));
	must(BEN, DEPLOY("n1"));
}

static void tear_down(void)
{
	lb_store_close(desk.store);
	unlink(path);
}

static const struct {
	uid_t uid;
	const char *request, *wanted;
} deeds[] = {
	{EVE, "'verb':'roles'", ""},
	{EVE, APP("b", "1"), "!not a publisher"},
	{EVE, DEPLOY("n2"), "!not a deployer"},
	{EVE, RETIRE("n1"), "!not a deployer"},
	{EVE, "'verb':'retire','key':'a'", "!not a publisher"},
	{EVE, ROLE("grant", "publisher", "'61005'"), "!only root"},
	{EVE, "'verb':'due','node':'n1'", "!only root"},
	{ANN, APP("a", "1"), ""},
	{ANN, APP("a", "2"), ""},
	{ANN,
	 APP("a", "1") ",'app':{'name':'A','version':1,'description':'e','"
		       "command':'x'}",
	 "!never changes"},
	{ANN, "'verb':'retire','key':'a/1'", ""},
	{ANN, "'verb':'retire','key':'a/2'", "!a/2 is not published"},
	{ANN, DEPLOY("n2"), "!not a deployer"},
	{ANN, RETIRE("n1"), "!not a deployer"},
	{ANN, ROLE("grant", "publisher", "'61005'"), "!only root"},
	{ANN, ROLE("revoke", "publisher", "'61002'"), "!only root"},
	{AMY, APP("b", "1"), ""},
	{AMY, APP("a", "2"), "!belongs to 61001"},
	{AMY, "'verb':'retire','key':'a'", "!published by 61001"},
	{BEN, DEPLOY("n[1-2]"), ""},
	{BEN, RETIRE("n1"), ""},
	{BEN, RETIRE("all"), ""},
	{BEN, RETIRE("n[1-2]"), "!not deployed on \"n2\""},
	{BEN, DEPLOY("n[2-3]"), "!no node \"n3\""},
	{BEN, DEPLOY("n[1-4000000000]"), "!"},
	{BEN, DEPLOY("n2") ",'path':'a'", "!start with /"},
	{BEN, DEPLOY("n2") ",'path':'/a\\n/b'", "!one line"},
	{BEN, DEPLOY("n2") ",'probe':'{file}'", "!neither {path}"},
	{BEN, DEPLOY("n2") ",'as':'61004'", "!deploy as another"},
	{BEN, DEPLOY("n2") ",'as':'root'", "!deploy as another"},
	{BEN, APP("b", "1"), "!not a publisher"},
	{BEN, "'verb':'retire','key':'a'", "!not a publisher"},
	{BEN, ROLE("revoke", "deployer", "'61004'"), "!only root"},
	{BEN, "'verb':'report','node':'n1','results':[{'id':1}]", "!only root"},
	{BOB, DEPLOY("n2"), ""},
	{BOB, DEPLOY("n2,n1"), "!on n1, a/1 is deployed by 61003"},
	{BOB, DEPLOY("ALL"), "!deployed by 61003"},
	{BOB, RETIRE("n1"), "!deployed by 61003"},
	{BOB, RETIRE("ALL"), "!has no deployment"},
	{ROOT, DEPLOY("n2"), "!cannot be root or SlurmUser"},
	{SLURM, DEPLOY("n2"), "!cannot be root or SlurmUser"},
	{ROOT, DEPLOY("n2") ",'as':'61000'", "!cannot be root or SlurmUser"},
	{ROOT, DEPLOY("n2") ",'as':'61005'", "!not a deployer"},
	{ROOT, DEPLOY("n1") ",'as':'61004'", ""},
	{SLURM, APP("a", "2"), ""},
	{SLURM, RETIRE("n1"), ""},
	{SLURM, "'verb':'retire','key':'a'", ""},
	{ROOT, ROLE("grant", "admin", "'61005'"), "!the roles are"},
	{ROOT, ROLE("grant", "deployer", "'@no such'"), "!has no group"},
	{ROOT, ROLE("revoke", "deployer", "'61003','61005'"), "!not granted"},
	{ROOT, "'verb':'drop'", "!cannot \"drop\""},
};

START_TEST(test_each_may_do_only_their_own)
{
	int64_t before = revision();
	json_object *answer = ask(deeds[_i].uid, deeds[_i].request);

	expect(deeds[_i].wanted, !answer, "", &err);
	if (!answer) {
		ck_assert_int_eq(revision(), before);
		ck_assert_str_eq(health("a"), "unprobed n1; |");
	}
	json_object_put(answer);
}
END_TEST

/* Returns after how many rounds it was probed, or 0 if not within a hundred. */
static int rounds_to_probe(const char *cause)
{
	for (int round = 1; round <= 100; round++) {
		desk.now_sec += 59;
		if (probe("n1", cause))
			return round;
	}
	return 0;
}

START_TEST(test_retries_grow_until_it_recovers_or_is_retired)
{
	int64_t before;

	ck_assert_int_eq(rounds_to_probe(""), 1);
	before = revision();
	ck_assert_int_eq(rounds_to_probe(""), 1);
	ck_assert_int_eq(revision(), before);
	for (int turn = 0; turn < 2; turn++) {
		ck_assert_str_eq(health("a"), "healthy n1; | n1");
		ck_assert_int_eq(rounds_to_probe("gone"), 1);
		ck_assert_int_eq(rounds_to_probe("gone"), 1);
		ck_assert_int_eq(rounds_to_probe("gone"), 2);
		ck_assert_int_eq(rounds_to_probe("gone"), 4);
		ck_assert_str_eq(health("a"), "failing n1; |");
		ck_assert_int_eq(rounds_to_probe(turn ? "gone" : ""), 8);
	}
	ck_assert_str_eq(health("a"), "retired n1; |");
	ck_assert_int_eq(rounds_to_probe(""), 0);
	must(BOB, DEPLOY("n1"));
	ck_assert_int_eq(rounds_to_probe(""), 1);
	ck_assert_str_eq(health("a"), "healthy n1; | n1");
}
END_TEST

START_TEST(test_a_clock_that_goes_back_strands_nothing)
{
	probe("n1", "gone");
	desk.now_sec -= 86400;
	ck_assert_int_eq(rounds_to_probe(""), 1);
}
END_TEST

START_TEST(test_a_result_counts_only_for_what_was_probed)
{
	must(BEN, DEPLOY("n1") ",'path':'/b'");
	must(ROOT, "'verb':'report','node':'n1','results':[{'id':1}]");
	must(ROOT, "'verb':'report','node':'n2','results':[{'id':2}]");
	ck_assert_str_eq(health("a"), "unprobed n1; |");
}
END_TEST

START_TEST(test_silence_suspends_but_never_retires)
{
	probe("n1", "");
	desk.now_sec += 180;
	follow("12", false, false);
	ck_assert_str_eq(health("a"), "healthy n1; | n1");
	desk.now_sec += 86400;
	follow("12", false, true);
	ck_assert_str_eq(health("a"), "healthy n1; | n1");
	follow("12", false, false);
	ck_assert_str_eq(health("a"), "silent n1; |");
	follow("12", false, true);
	ck_assert_str_eq(health("a"), "silent n1; |");
	probe("n1", "");
	follow("12", false, false);
	ck_assert_str_eq(health("a"), "healthy n1; | n1");
}
END_TEST

START_TEST(test_nodes_join_and_leave)
{
	must(BEN, DEPLOY("ALL"));
	must(BEN, DEPLOY("n1"));
	probe("n1", "");
	probe("n2", "");
	ck_assert_str_eq(health("a"), "healthy n2; healthy n1; | n1 n2");
	follow("3", true, false);
	ck_assert_str_eq(health("a"), "unprobed n3; absent n1; |");
	follow("123", true, false);
	ck_assert_str_eq(health("a"), "unprobed n[2-3]; unprobed n1; |");
	must(BEN, RETIRE("n2"));
	follow("1", true, false);
	follow("12", true, false);
	ck_assert_str_eq(health("a"), "retired n2; unprobed n1; |");
}
END_TEST

START_TEST(test_a_name_stands_for_its_live_versions)
{
	probe("n1", "");
	must(ANN, APP("a", "2"));
	must(ANN, APP("a-b", "1"));
	ck_assert(!ask(BEN, DEPLOY("n2")) &&
		  strstr(err.text, "give a/VERSION"));
	must(BEN, DEPLOY("n2") ",'key':'A/2'");
	ck_assert_str_eq(health("a"), "healthy n1; | n1");
	probe("n2", "");
	ck_assert_str_eq(health("a"), "healthy n2; | n1 n2");
	ck_assert_str_eq(health("a/1"), "healthy n1; | n1");
	must(ANN, "'verb':'retire','key':'a/2'");
	ck_assert_str_eq(health("a/2"), "unknown");
	ck_assert_str_eq(health("a"), "healthy n1; | n1");
	ck_assert_int_eq(probe("n2", ""), 0);
	must(ANN, APP("a", "2"));
	ck_assert_str_eq(health("a/2"), "|");
}
END_TEST

START_TEST(test_a_former_deployers_probes_stop)
{
	must(BEN, DEPLOY("ALL"));
	must(ROOT, ROLE("revoke", "deployer", "'61004'"));
	ck_assert_int_eq(probe("n1", ""), 1);
	must(ROOT, ROLE("revoke", "deployer", "'61003'"));
	follow("123", true, false);
	ck_assert_str_eq(health("a"), "retired n[1-2]; |");
	ck_assert_int_eq(probe("n1", ""), 0);
}
END_TEST

/* As if a name service that is down hid the group that gives Ben the role. */
START_TEST(test_revoking_a_user_touches_no_other)
{
	lb_sql_do(desk.store, "DELETE FROM grants WHERE id = 61003", NULL);
	must(BOB, DEPLOY("n2"));
	must(ROOT, ROLE("revoke", "deployer", "'61004'"));
	ck_assert_str_eq(health("a"), "unprobed n1; retired n2; |");
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_checked_fixture(cases, set_up, tear_down);
	tcase_add_loop_test(cases, test_each_may_do_only_their_own, 0,
			    COUNT(deeds));
	tcase_add_test(cases,
		       test_retries_grow_until_it_recovers_or_is_retired);
	tcase_add_test(cases, test_a_clock_that_goes_back_strands_nothing);
	tcase_add_test(cases, test_a_result_counts_only_for_what_was_probed);
	tcase_add_test(cases, test_silence_suspends_but_never_retires);
	tcase_add_test(cases, test_nodes_join_and_leave);
	tcase_add_test(cases, test_a_name_stands_for_its_live_versions);
	tcase_add_test(cases, test_a_former_deployers_probes_stop);
	tcase_add_test(cases, test_revoking_a_user_touches_no_other);
	return run_suite("catalogue", cases);
}
