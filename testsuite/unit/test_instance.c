/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The JSON of `lbhoa plan`, and the text that is made from it. */

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"
#include "formats/instance/instance.h"
#include "formats/label.h"
#include "formats/text.h"
#include "suite.h"

/* The texts here have ' for ". */
#define NODES "{'nodes':[{'speed':1}],"
#define TASKS NODES "'tasks':[{'work':1},{'work':2}]"
#define NODE(fields) "{'tasks':[],'nodes':[{'speed':1},{" fields "}]}"
#define RACKS                                                                  \
	"{'nodes':[{'speed':1,'name':'x','group':'a'},"                        \
	"{'speed':1,'name':'y','group':'b'},{'speed':1,'name':'y'},"           \
	"{'speed':1,'group':'a'},{'speed':1,'group':7}],"
#define TASK(fields)                                                           \
	RACKS "'tasks':[{'work':1},{'work':1," fields "},{'work':1}]}"
#define LINKS(list) RACKS "'tasks':[],'links':[" list "]}"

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
	{NODES "'task':[]}", "\"tasks\" is missing"},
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
	{NODE("'speed':1e-320"), "nodes[1].speed: expected"},
	{NODE("'speed':1,'group':'*'"), "nodes[1].group: "},
	{"{'tasks':[{'work':1,'only':[0]}]}", "\"nodes\" is missing"},
	{TASKS ",'setup':-1}", "setup: expected"},
	{TASKS ",'anchors':[[2,0,1]]}", "anchors[0]: there is no task 2"},
	{TASKS ",'anchors':[[0,1,1]]}", "anchors[0][1]: expected a node"},
	{TASKS ",'anchors':[[0,0,-1]]}", "anchors[0][2]: expected"},
	{TASK("'only':[]"), "tasks[1].only: leaves the task no node"},
	{TASK("'only':[1],'avoid':[1]"), "tasks[1].avoid: leaves"},
	{TASK("'avoid':[0,1,2,3,4]"), "tasks[1].avoid: leaves"},
	{TASK("'only':[5]"), "tasks[1].only: expected a node's name, or"},
	{TASK("'avoid':['z']"), "from 0 to 4, found \"z\""},
	{TASK("'planned':'y'"), "tasks[1].planned: expected a position"},
	{LINKS("['a','c',2]"), "links[0][1]: expected the \"group\""},
	{LINKS("['a','b',0]"), "links[0][2]: expected"},
	{LINKS("['a','b',2],['b','a',3]"), "links[1]: the rate 3 contradicts"},
	{LINKS("['a','*',2],['*','b',3]"), "between \"a\" and \"b\""},
};

static const struct {
	const char *list, *result;
} speeds[] = {
	{"1,0.5,2x3", "1 0.5 2 2 2 "},
	{" 1e1; .5X2 3*2,4(x2),", "10 0.5 0.5 3 3 4 4 "},
	{"1,0", "!item 2: expected a finite speed above 0"},
	{"-1", "!found '-1'"},
	{"nan", "!found 'nan'"},
	{"1e999", "!found '1e999'"},
	{"2x", "!found '2x'"},
	{"2x0", "!found '2x0'"},
	{"2x1.5", "!found '2x1.5'"},
	{"0x10", "!found '0x10'"},
	{"1,1x1000000", "!item 2: more than the limit of 1000000 nodes"},
	{",", "!expected a list"},
};

/* The nodes that the second task may use. */
static const struct {
	const char *text, *spans;
} places[] = {
	{TASK("'only':[4,'x',1,1]"), "0-1 4-4 "},
	{TASK("'only':'x'"), "0-0 "},
	{TASK("'avoid':[2,2]"), "0-1 3-4 "},
	{TASK("'avoid':[4,'x',1]"), "2-3 "},
	{TASK("'only':[1,2,3],'avoid':[0,2]"), "1-1 3-3 "},
	{TASK("'only':null,'avoid':[]"), ""},
};

/* The rates from node 0 to the others, then from node 2 to node 4. */
static const struct {
	const char *text;
	double rates[5];
} rates[] = {
	{LINKS(""), {1, 1, 1, 1, 1}},
	{LINKS("['*','*',4]"), {4, 4, 4, 4, 4}},
	{LINKS("['b','a',2],['a','b',2],['a','a',8]"), {2, 1, 8, 1, 1}},
	{LINKS("['a',7,8],['*','a',2],['*','*',4]"), {2, 2, 2, 8, 4}},
	{LINKS("['a','*',2],['b','*',4],['a','b',8]"), {8, 2, 2, 2, 1}},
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

static void release(lb_instance_t *instance)
{
	lb_instance_clear(instance);
	free(instance);
}

static lb_instance_t *parse(const char *text, lb_error_t *err)
{
	char *json = strdup(text);
	lb_instance_t *instance = calloc(1, sizeof(*instance));

	for (char *c = json; (c = strchr(c, '\''));)
		*c = '"';
	if (lb_instance_read_json(instance, json, err) ||
	    lb_instance_finish(instance, err)) {
		release(instance);
		instance = NULL;
	}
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
	release(instance);
}
END_TEST

START_TEST(test_places)
{
	lb_instance_t *instance = parse(places[_i].text, NULL);
	const lb_allowed_t *allowed = instance->problem.allowed;
	char spans[64] = "";

	for (uint32_t i = 0; i < allowed[1].count; i++)
		sprintf(strchr(spans, '\0'), "%u-%u ",
			allowed[1].spans[i].first, allowed[1].spans[i].last);
	ck_assert_str_eq(spans, places[_i].spans);
	ck_assert_uint_eq(allowed[0].count + allowed[2].count, 0);
	release(instance);
}
END_TEST

START_TEST(test_rates)
{
	lb_instance_t *instance = parse(rates[_i].text, NULL);
	const lb_links_t *links = &instance->problem.links;

	for (uint32_t node = 1; node <= 4; node++)
		ck_assert_double_eq(1 / lb_link_scale(links, 0, node),
				    rates[_i].rates[node - 1]);
	ck_assert_double_eq(1 / lb_link_scale(links, 2, 4), rates[_i].rates[4]);
	release(instance);
}
END_TEST

START_TEST(test_nodes_may_come_last)
{
	lb_instance_t *instance = parse(
		"{'anchors':[[1,'y',3]],'links':[['a','*',2]],'setup':0.5,"
		"'tasks':[{'work':1},{'work':1,'planned':'y'},{'work':1}],"
		"'nodes':[{'speed':1,'group':'a'},{'speed':1,'name':'y'}]}",
		NULL);
	const lb_problem_t *problem = &instance->problem;
	const uint32_t planned[] = {LB_NO_NODE, 1, LB_NO_NODE};

	ck_assert_mem_eq(instance->planned.items, planned, sizeof(planned));
	ck_assert_uint_eq(problem->anchors[0].node, 1);
	ck_assert_double_eq(problem->anchors[0].cost_sec, 3);
	ck_assert_double_eq(lb_link_scale(&problem->links, 0, 1), 0.5);
	ck_assert_double_eq(problem->setup_sec, 0.5);
	ck_assert_ptr_null(problem->allowed);
	release(instance);
}
END_TEST

START_TEST(test_speeds)
{
	lb_instance_t instance = {0};
	char shown[64] = "";
	lb_error_t err;
	int rc = lb_instance_read_speeds(&instance, speeds[_i].list, &err);

	for (size_t i = 0; !rc && i < instance.nodes.count; i++)
		sprintf(strchr(shown, '\0'), "%g ",
			((lb_node_t *) instance.nodes.items)[i].speed);
	expect(speeds[_i].result, rc, shown, &err);
	lb_instance_clear(&instance);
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
	release(instance);
}
END_TEST

START_TEST(test_misspelt_group)
{
	lb_instance_t *instance = parse(
		"{'nodes':[{'speed':1,'group':'a'},{'speed':1,'group':' A.'}],"
		"'tasks':[],'links':[['a','a',2]]}",
		NULL);

	ck_assert_ptr_nonnull(instance);
	ck_assert_ptr_nonnull(strstr(instance->warning.text, "nodes[1].group"));
	release(instance);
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
	tcase_add_loop_test(cases, test_places, 0, COUNT(places));
	tcase_add_loop_test(cases, test_rates, 0, COUNT(rates));
	tcase_add_loop_test(cases, test_speeds, 0, COUNT(speeds));
	tcase_add_test(cases, test_nodes_may_come_last);
	tcase_add_test(cases, test_every_cut_is_reported);
	tcase_add_loop_test(cases, test_bad, 0, COUNT(bad));
	tcase_add_test(cases, test_misspelt_optional_key);
	tcase_add_test(cases, test_misspelt_group);
	tcase_add_loop_test(cases, test_label, 0, COUNT(labels));
	tcase_add_test(cases, test_numbers_round_trip);
	return run_suite("instance", cases);
}
