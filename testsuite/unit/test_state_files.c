/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of healthy deployments and of plans. */

#include <stdlib.h>
#include <string.h>

#include "formats/app_file.h"
#include "formats/plan_file.h"
#include "suite.h"

static const char apps[] = "lbhoa apps format 1 nodes=9 apps=2\n"
			   "a\nb\nc\nd\ne\nf\ng\nh\nend\n"
			   "blast none 000\n"
			   "blast/2.1 mem 281\n"
			   "end\n";

static const char plans[] =
	"lbhoa plans format 1 plans=2 tasks=2 written=1800000020\n"
	"totals 3 0.01 2 0.02 1 12 13.5 1.5\n"
	"plan 16 uid=0 of=0 listed=0 1800000000 1800000001 0\n"
	"plan 17 uid=1000 of=5 listed=2 enforced timed 1800000000 1800000012 "
	"1800000013.5\n"
	"4 n2,1800000000,1800000012 n1,1800000001,1800000013.5 failed\n"
	"0 n1,1800000000,1800000002 ,0,0\n"
	"end\n";

START_TEST(apps_format_1_is_read_and_written)
{
	lb_app_file_t *file = lb_app_file_parse(apps, strlen(apps), NULL);
	const lb_app_entry_t *app = lb_app_file_find(file, "blast/2.1");
	char *text = lb_app_file_format(file);

	ck_assert_int_eq(app->type, LB_TYPE_MEM);
	ck_assert_str_eq(file->nodes[8], "end");
	for (size_t n = 0; n < file->node_count; n++)
		ck_assert(lb_app_healthy(app, n) ==
			  (n == 1 || n == 7 || n == 8));
	ck_assert(!lb_app_file_find(file, "blast/2"));
	ck_assert_str_eq(text, apps);
	free(text);
	free(file);
}
END_TEST

START_TEST(plans_format_1_is_read_and_written)
{
	lb_plan_file_t *file = lb_plan_file_parse(plans, strlen(plans), NULL);
	const lb_filed_plan_t *plan = &file->plans[1];
	char *text = lb_plan_file_format(file);

	ck_assert(file->totals.gap_count == 2 && file->totals.error_sec == 1.5);
	ck_assert(plan->uid == 1000 && plan->timed && !file->plans[0].timed);
	ck_assert(plan->tasks[0].failed && plan->tasks[0].index == 4);
	ck_assert_str_eq(plan->tasks[0].planned.node, "n2");
	ck_assert_str_eq(plan->tasks[1].ran.node, "");
	ck_assert_str_eq(text, plans);
	free(text);
	free(file);
}
END_TEST

START_TEST(a_file_cut_anywhere_is_refused)
{
	lb_error_t err;

	for (size_t len = 0; len < strlen(apps); len++)
		ck_assert(!lb_app_file_parse(apps, len, &err));
	for (size_t len = 0; len < strlen(plans); len++)
		ck_assert(!lb_plan_file_parse(plans, len, &err));
	ck_assert(!lb_plan_file_parse(apps, strlen(apps), &err));
	ck_assert(strstr(err.text, "lbhoa plans format 1"));
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_test(cases, apps_format_1_is_read_and_written);
	tcase_add_test(cases, plans_format_1_is_read_and_written);
	tcase_add_test(cases, a_file_cut_anywhere_is_refused);
	return run_suite("state files", cases);
}
