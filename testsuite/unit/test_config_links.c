/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Group, Link and SwitchRate in lbhoa.conf. */

#include "config_fixture.h"
#include "core/problem.h"
#include "suite.h"

#define RACKS "NodeName=a Group=A\nNodeName=b Group=B\n"

static double rate(const char *a, const char *b)
{
	size_t row = lb_config_node(config, a)->group;

	return 1 / config->link_scale[row * config->group_count +
				      lb_config_node(config, b)->group];
}

/* The rates of aa, ab, bb, ax, bx and xx, where x has no Group. */
static const example_t rates[] = {
	{"", "1 1 1 1 1 1"},
	{RACKS, "1 1 1 1 1 1"},
	{RACKS "Link=A,B Rate=0.25", "1 0.25 1 1 1 1"},
	{"link = \"b , a\" RATE=.25\r\n" RACKS "Link=A,B Rate=0.25",
	 "1 0.25 1 1 1 1"},
	{RACKS "Link=B,B Rate=4", "1 1 4 1 1 1"},
	{RACKS "Link=*,A Rate=0.5", "0.5 0.5 1 0.5 1 1"},
	{RACKS "Link=A,A Rate=2\nLink=A,* Rate=4\nLink=*,* Rate=0.1",
	 "2 4 0.1 4 0.1 0.1"},
	{RACKS "Link=A,* Rate=0.5\nLink=B,* Rate=0.5", "0.5 0.5 0.5 0.5 0.5 1"},
	{RACKS "Link=A,* Rate=0.2\nLink=B,* Rate=0.5\nLink=B,A Rate=0.1",
	 "0.2 0.1 0.5 0.2 0.5 1"},
	{RACKS "Link=B,* Rate=0.5\nLink=*,* Rate=0.2",
	 "0.2 0.5 0.5 0.2 0.5 0.2"},
	{"Link=*,* Rate=0.5", "0.5 0.5 0.5 0.5 0.5 0.5"},
	{"NodeName=DEFAULT Group=rack\nNodeName=a,b\nNodeName=b Group=rack1\n"
	 "NodeName=b Group=RACK1\nLink=rack,rack Rate=2",
	 "2 1 1 1 1 1"},
};

START_TEST(test_rates)
{
	char text[128];

	load(rates[_i].text);
	snprintf(text, sizeof(text), "%g %g %g %g %g %g", rate("a", "a"),
		 rate("a", "b"), rate("b", "b"), rate("a", "x"), rate("b", "x"),
		 rate("x", "x"));
	ck_assert_str_eq(text, rates[_i].expected);
	ck_assert_double_eq(rate("a", "b"), rate("b", "a"));
	ck_assert_double_eq(rate("a", "x"), rate("x", "a"));
}

static const example_t bad[] = {
	{RACKS "Link=A,C Rate=1", CONF ":3: unknown group \"C\""},
	{RACKS "Link=A Rate=1", CONF ":3: bad Link \"A\": expected two"},
	{RACKS "Link=A, B Rate=1", ":3: bad Link \"A,\""},
	{RACKS "Link=A,B,A Rate=1", ":3: bad Link"},
	{RACKS "Link=A*,B Rate=1", ":3: bad Link"},
	{RACKS "Link=A,B", ":3: Link lacks its rate"},
	{RACKS "Link=A,B Rate=0", ":3: bad Rate \"0\": expected a number"},
	{RACKS "Link=A,B Rate=0,5", ":3: bad Rate"},
	{RACKS "Link=A,B Rate=-1", ":3: bad Rate"},
	{RACKS "Link=A,B Rate=nan", ":3: bad Rate"},
	{RACKS "Link=A,B Rate=10G", ":3: bad Rate"},
	{RACKS "Link=A,B Rate=1 Rate=1", ":3: Rate is given twice"},
	{RACKS "Link=A,B Speed=2", ":3: a Link line takes only Rate"},
	{RACKS "Link=A,B Rate=1\nLink=B,A Rate=2",
	 ":4: this Link already has another Rate, from " CONF ":3"},
	{RACKS "Link=A,* Rate=0.5\nLink=*,b Rate=0.2",
	 ":4: Link=A,B needs a line of its own, as this one gives it another "
	 "Rate than " CONF ":3"},
	{RACKS "Link=B,* Rate=0.5\nLink=A,* Rate=0.2",
	 ":4: Link=A,B needs a line of its own"},
	{RACKS "NodeName=a Group=B",
	 ":3: node a already has another Group, from " CONF ":1"},
	{"NodeName=a Group=A,B", ":1: bad Group \"A,B\""},
	{"NodeName=a Group=*", ":1: bad Group"},
	{"NodeName=a Group=\"\"", ":1: bad Group"},
	{"NodeName=a Link=A,B", ":1: Link must start a line"},
	{"Group=A", ":1: Group belongs on a line that starts with NodeName="},
	{"Rate=1", ":1: Rate belongs on a line that starts with Link="},
	{"SwitchRate=2", ":1: bad SwitchRate \"2\""},
	{"SwitchRate=0", ":1: bad SwitchRate"},
};

START_TEST(test_bad)
{
	expect_error(bad[_i].text, bad[_i].expected);
}

START_TEST(test_switch_rate)
{
	load("");
	ck_assert_double_eq(config->switch_rate, 0.5);
	load("switchrate=0.1");
	ck_assert_double_eq(config->switch_rate, 0.1);
}

START_TEST(test_limit_of_groups)
{
	static char text[LB_MAX_GROUPS * 32];
	char *end = stpcpy(text, "Link=g7,g700 Rate=2\n");

	for (int g = 1; g < LB_MAX_GROUPS; g++)
		end += sprintf(end, "NodeName=n%d Group=g%d\n", g, g);
	load(text);
	ck_assert_uint_eq(config->group_count, LB_MAX_GROUPS);
	ck_assert_double_eq(rate("n700", "n7"), 2);
	ck_assert_double_eq(rate("n70", "n7"), 1);

	stpcpy(end, "NodeName=n0 Group=g0\n");
	expect_error(text, ":1025: more than 1023 groups");
}

int main(void)
{
	TCase *cases = tcase_create("links");

	tcase_add_checked_fixture(cases, enter_folder, remove_folder);
	tcase_add_loop_test(cases, test_rates, 0, COUNT(rates));
	tcase_add_loop_test(cases, test_bad, 0, COUNT(bad));
	tcase_add_test(cases, test_switch_rate);
	tcase_add_test(cases, test_limit_of_groups);
	return run_suite("config", cases);
}
