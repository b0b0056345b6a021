/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The JSON of `lbhoa plan`, and the text that is made from it. */

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "formats/instance.h"
#include "formats/label.h"
#include "formats/text.h"
#include "suite.h"

/* The texts here have ' for ". */
#define NODES "{'nodes':[{'speed':1}],"
#define TASKS NODES "'tasks':[{'work':1},{'work':2}]"
#define NODE(fields) "{'tasks':[],'nodes':[{'speed':1},{" fields "}]}"

static const char whole[] =
	"\xef\xbb\xbf{'comm':[[1,0,2.5]], 'note':{'a':[null]},\r\n"
	"'nodes':[{'name':'n0','speed':2,'slots':2,'ready':3},\r\n"
	"  {'speed':0.5,'slots':2.0,'ready':[1,4]}, {'speed':1}],\r\n"
	"'tasks':[{'work':1e2,'name':'a'},{'work':0}]}";

static const struct {
	const char *text, *error;
} bad[] = {
	{" \n", "the file is empty"},
	{"[]", "line 1, column 1: expected a JSON object"},
	{TASKS "}\n x", "line 2, column 2: text after"},
	{TASKS ",}", "remove the comma"},
	{NODES "\n'tasks':[{'work' 1}]}", "line 2, column 18"},
	{NODES "'tasks':{}}", "\"tasks\" must be a list"},
	{NODES "'task':[]}", "\"tasks\" is missing: the key \"task\""},
	{TASKS ",'tasks':[]}", "\"tasks\" is given twice"},
	{"{'nodes':[],'tasks':[]}", "at least one node"},
	{NODES "'tasks':[5]}", "tasks[0]: expected an object"},
	{NODES "'tasks':[{'work':1},{'wrok':1}]}", "tasks[1].work: missing"},
	{NODES "'tasks':[{'work':'1'}]}", "tasks[0].work: expected"},
	{NODES "'tasks':[{'work':true}]}", "tasks[0].work: expected"},
	{NODES "'tasks':[{'work':NaN}]}", "tasks[0].work: expected"},
	{NODES "'tasks':[{'work':1e999}]}", "tasks[0].work: expected"},
	{NODES "'tasks':[{'work':-1}]}", "tasks[0].work: expected"},
	{NODES "'tasks':[{'work':1,'name':[]}]}", "tasks[0].name: expected"},
	{NODE("'speed':0"), "nodes[1].speed: expected"},
	{NODE("'speed':1,'slots':1.5"), "nodes[1].slots: expected"},
	{NODE("'speed':1,'slots':4e9,'ready':1"), "limit of 1000000 slots"},
	{NODE("'speed':1,'ready':[1,2]"), "nodes[1].ready: 2 times"},
	{NODE("'speed':1,'ready':-1"), "nodes[1].ready: expected"},
	{TASKS ",'comm':[[0,1]]}", "comm[0]: expected [task, task, cost]"},
	{TASKS ",'comm':[[0,2,1]]}", "comm[0]: there is no task 2"},
	{TASKS ",'comm':[[0,-1,1]]}", "comm[0][1]: expected"},
	{TASKS ",'comm':[[1,1,1]]}", "two different tasks"},
	{TASKS ",'comm':[[0,1,null]]}", "comm[0][2]: expected"},
};

static const struct {
	const char *text, *shown;
	int columns;
} labels[] = {
	{"abcde", "abcde", 5},
	{"abcdef", "abcd~", 5},
	{"a\033[m\n", "a?[m?", 5},
	{"\xc2\x9b\xff\xc3\xa9", "??\xc3\xa9", 3},
	{"a\u4e2d\u4e2d\u4e2d", "a\u4e2d~", 4},
};

static lb_instance_t *parse(const char *text, lb_error_t *err)
{
	char *json = strdup(text);
	lb_instance_t *instance;

	for (char *c = json; (c = strchr(c, '\''));)
		*c = '"';
	instance = lb_instance_parse(json, err);
	free(json);
	return instance;
}

START_TEST(test_every_field)
{
	lb_instance_t *instance = parse(whole, NULL);
	const lb_problem_t *problem;

	ck_assert_ptr_nonnull(instance);
	problem = &instance->problem;
	ck_assert_uint_eq(problem->node_count, 3);
	ck_assert_double_eq(problem->nodes[0].ready_sec[1], 3);
	ck_assert_double_eq(problem->nodes[1].ready_sec[1], 4);
	ck_assert_double_eq(problem->nodes[1].speed, 0.5);
	ck_assert_uint_eq(problem->nodes[2].slots, 1);
	ck_assert_uint_eq(problem->task_count, 2);
	ck_assert_double_eq(problem->work_sec[0], 100);
	ck_assert_uint_eq(problem->pair_count, 1);
	ck_assert_double_eq(problem->pairs[0].cost_sec, 2.5);
	ck_assert_str_eq(lb_instance_node_name(instance, 0), "n0");
	ck_assert_ptr_null(lb_instance_task_name(instance, 1));
	ck_assert_str_eq(instance->warning.text, "");
	lb_instance_free(instance);
}
END_TEST

START_TEST(test_every_cut_is_reported)
{
	for (size_t len = 4; len < strlen(whole); len++) {
		char cut[sizeof(whole)] = "";
		lb_error_t err;

		memcpy(cut, whole, len);
		ck_assert_ptr_null(parse(cut, &err));
		ck_assert_msg(strstr(err.text, "the file ends before"),
			      "at %zu: %s", len, err.text);
	}
}
END_TEST

START_TEST(test_bad)
{
	lb_error_t err;

	ck_assert_ptr_null(parse(bad[_i].text, &err));
	ck_assert_msg(strstr(err.text, bad[_i].error), "%s", err.text);
}
END_TEST

START_TEST(test_misspelt_optional_key)
{
	lb_instance_t *instance = parse(NODE("'speed':1,'Slot':2"), NULL);

	ck_assert_ptr_nonnull(strstr(instance->warning.text, "\"slots\"?"));
	lb_instance_free(instance);
}
END_TEST

START_TEST(test_label)
{
	lb_label_t label;

	ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
	label = lb_label(labels[_i].text, 5);
	ck_assert_str_eq(label.text, labels[_i].shown);
	ck_assert_int_eq(label.columns, labels[_i].columns);
}
END_TEST

START_TEST(test_numbers_round_trip)
{
	ck_assert_str_eq(lb_number_text(0.1).text, "0.1");
	for (int i = 1; i < 1000; i++)
		ck_assert_double_eq(strtod(lb_number_text(1e3 / i).text, NULL),
				    1e3 / i);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("reader");

	tcase_add_test(cases, test_every_field);
	tcase_add_test(cases, test_every_cut_is_reported);
	tcase_add_loop_test(cases, test_bad, 0, COUNT(bad));
	tcase_add_test(cases, test_misspelt_optional_key);
	tcase_add_loop_test(cases, test_label, 0, COUNT(labels));
	tcase_add_test(cases, test_numbers_round_trip);
	return run_suite("instance", cases);
}
