/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Publishers' descriptions, users' values, and the jobs that they give. */

#include <stdio.h>
#include <stdlib.h>

#include "catalogue/description.h"
#include "catalogue/launch.h"
#include "catalogue/ranges.h"
#include "expect.h"
#include "formats/config/hostlist.h"
#include "suite.h"

/* json-c takes single quotes too. */
static json_object *describe(const char *members, lb_error_t *err)
{
	json_object *typed, *app;
	char text[2048];

	snprintf(text, sizeof(text),
		 "{'name':'a','version':'1','description':'d',"
		 "'command':'{path}',%s}",
		 members);
	ck_assert_msg(typed = json_tokener_parse(text), "%s", text);
	app = lb_description_read(typed, err);
	json_object_put(typed);
	return app;
}

#define ONE(parameter)                                                         \
	"'command':'{p}','parameters':[{'name':'p'," parameter "}]"
#define HEX "0123456789ABCDEF0123456789abcdef0123456789abcdef0123456789abcdef"

static const struct {
	const char *members, *key, *wanted;
} descriptions[] = {
	{"'name':'HMMsearch'", "name", "hmmsearch"},
	{"'version':3.10", "version", "3.10"},
	{"'Type':'Free_Mem'", "type", "mem"},
	{"'type':''", "type", ""},
	{"'checksum':'" HEX "'", "checksum",
	 "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcd"
	 "ef"},
	{"'checksum':'md5:00'", "", "!64 digits"},
	{"'name':'../a'", "", "!the name must be"},
	{"'version':'1/2'", "", "!the version must be"},
	{"'version':'123456789012345678901234'", "", "!up to 23"},
	{"'description':null", "", "!\"description\" is missing"},
	{"'description':'a\\nb'", "", "!one line"},
	{"'description':'a\\u0000b'", "", "!one line"},
	{"'command':['a']", "", "!must be a text"},
	{"'homepage':'javascript:alert(1)'", "", "!https://"},
	{"'type':'gpu'", "", "!cpu, parallel, mem or net"},
	{"'licence':'x'", "", "!unknown key \"licence\""},
	{"'NAME':'b'", "", "!given twice"},
	{"'command':'{pth}'", "", "!{pth} is neither"},
	{"'command':'sh -c \"{path}\"'", "", "!outside quotes"},
	{"'command':'a \"b'", "", "!not closed"},
	{"'parameters':{}", "", "!must be a list"},
	{"'parameters':[null]", "", "!parameter 1: expected an object"},
	{"'parameters':[{'name':'p'}]", "", "!{p} is not in it"},
	{"'parameters':[{'name':'p'},{'name':'P'}]", "",
	 "!2: another is named"},
	{"'parameters':[{'name':'path'}]", "", "!not \"path\""},
	{"'parameters':[{'name':'a;b'}]", "", "!must be a letter"},
	{ONE("'type':'date'"), "", "!text, file, integer"},
	{ONE("'type':'flag'"), "", "!needs an \"option\""},
	{ONE("'type':'choice'"), "", "!needs \"choices\""},
	{ONE("'type':'choice','choices':['a','']"), "", "!an empty one"},
	{ONE("'choices':['a']"), "", "!only for the type choice"},
	{ONE("'min':1"), "", "!only for an integer"},
	{ONE("'type':'integer','min':5,'max':1"), "", "!at most 1"},
	{ONE("'type':'integer','max':1,'default':2"), "", "!at most 1"},
	{ONE("'default':'a','required':true"), "", "!cannot be \"required\""},
};

START_TEST(test_description)
{
	lb_error_t err = {""};
	json_object *app = describe(descriptions[_i].members, &err);

	expect(descriptions[_i].wanted, !app,
	       lb_field_text(app, descriptions[_i].key), &err);
	json_object_put(app);
}
END_TEST

#define HEAD_END "exit 127\n}\n"

static const struct {
	const char *members, *values, *wanted;
} jobs[] = {
	{"'command':\"{PATH}/a ${path} {} '{print}' \\\\{x}\"", "{}",
	 "\"$lb_path\"/a ${path} {} '{print}' \\{x}\n"},
	{ONE("'option':'-o'"), "{'P':\"it's $(x)\"}",
	 "lb_p='it'\\''s $(x)'\n-o \"$lb_p\"\n"},
	{ONE("'option':'--o=','default':7"), "{'p':''}",
	 "lb_p=7\n--o=\"$lb_p\"\n"},
	{ONE("'option':'-o','required':false"), "{}", "\n"},
	{ONE("'type':'file'"), "{'p':'-rf'}", "lb_p=./-rf\n\"$lb_p\"\n"},
	{ONE("'type':'flag','option':'-v'"), "{'p':'On'}", "-v\n"},
	{ONE("'type':'flag','option':'-v','default':true"), "{'p':'no'}", "\n"},
	{ONE("'type':'flag','option':'-v'"), "{'p':'maybe'}", "!yes or no"},
	{ONE("'type':'number','min':-1"), "{'p':'-1e-5'}",
	 "lb_p=-1e-5\n\"$lb_p\"\n"},
	{ONE("'type':'number','min':-1"), "{'p':'-2'}", "!at least -1"},
	{ONE("'type':'number'"), "{'p':'1,5'}", "!a number such as"},
	{ONE("'type':'number'"), "{'p':'nan'}", "!a number such as"},
	{ONE("'type':'integer'"), "{'p':'1.5'}", "!a whole number"},
	{ONE("'type':'choice','choices':['a',2]"), "{'p':'b'}", "!one of"},
	{ONE("'type':'text'"), "{}", "!\"p\" needs a value"},
	{ONE("'type':'text'"), "{'q':'a'}", "!no parameter \"q\""},
	{ONE("'type':'text'"), "{'p':'a','P':'b'}", "!twice"},
	{ONE("'type':'text'"), "{'p':'a\\n#PBS -q b'}", "!one line"},
	{ONE("'type':'text'"), "{'p':['a']}", "!must be a text"},
	{ONE("'type':'text'"), "['a']", "!an object"},
};

START_TEST(test_job)
{
	lb_error_t err = {""};
	json_object *app = describe(jobs[_i].members, &err);
	json_object *values = json_tokener_parse(jobs[_i].values);
	lb_launch_t launch = {0};
	int rc;

	ck_assert_msg(app && values, "%s", err.text);
	rc = lb_launch_make(app, values, &launch, &err);
	expect(jobs[_i].wanted, rc,
	       rc ? "" : strstr(launch.script, HEAD_END) + strlen(HEAD_END),
	       &err);
	ck_assert_str_eq(launch.comment, rc ? "" : "app:a/1");
	free(launch.script);
	json_object_put(values);
	json_object_put(app);
}
END_TEST

typedef struct {
	lb_word_t names[32];
	size_t count;
} names_t;

static int add_name(const char *name, void *arg, lb_error_t *err)
{
	names_t *list = arg;

	(void) err;
	snprintf(list->names[list->count++].text, sizeof(lb_word_t), "%s",
		 name);
	return 0;
}

static const char *const lists[][2] = {
	{"n10,n9,n11,n1", "n[1,9-11]"},
	{"n09,n10,n08,n1", "n[1,08-10]"},
	{"r2c1,b,r1c2,n,r1c1,n1,a7", "a7,b,n,n1,r1c[1-2],r2c1"},
	{"n099,n100,n99", "n[99,099-100]"},
};

START_TEST(test_ranges_read_back)
{
	names_t given = {0}, read = {0};
	char *text;

	ck_assert(!lb_hostlist_each(lists[_i][0], add_name, &given, NULL));
	text = lb_ranges(given.names, given.count);
	ck_assert_str_eq(text, lists[_i][1]);
	ck_assert(!lb_hostlist_each(text, add_name, &read, NULL));
	ck_assert_mem_eq(&given, &read, sizeof(given));
	free(text);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_loop_test(cases, test_description, 0, COUNT(descriptions));
	tcase_add_loop_test(cases, test_job, 0, COUNT(jobs));
	tcase_add_loop_test(cases, test_ranges_read_back, 0, COUNT(lists));
	return run_suite("descriptions", cases);
}
