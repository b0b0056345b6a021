/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The syntax of hints, by example. */

#include <stdio.h>
#include <stdlib.h>

#include "core/hints/hints.h"
#include "suite.h"

typedef struct {
	const char *comment, *script, *expected;
} example_t;

static const uint32_t four[] = {0, 1, 2, 3};

static lb_hints_t *parse(const char *comment, const char *script,
			 lb_error_t *err)
{
	return lb_hints_parse(comment, script, script ? strlen(script) : 0,
			      err);
}

/* What the hints mean for tasks 0 to 3, such as "mem 1 2 2 2 0+1=5". */
static const char *describe(const lb_hints_t *hints)
{
	static const char *const types[] = {"-", "cpu", "parallel", "mem",
					    "net"};
	static char text[256];
	FILE *out = fmemopen(text, sizeof(text), "w");
	lb_hint_table_t table;

	ck_assert_int_eq(lb_hints_expand(hints, four, 4, 100, &table, NULL), 0);
	fputs(types[lb_hints_type(hints)], out);
	for (int i = 0; table.work && i < 4; i++)
		fprintf(out, " %g", table.work[i]);
	for (size_t i = 0; i < table.pair_count; i++)
		fprintf(out, " %u+%u=%g", table.pairs[i].a, table.pairs[i].b,
			table.pairs[i].cost_sec);
	fclose(out);
	lb_hint_table_clear(&table);
	return text;
}

static const example_t good[] = {
	{NULL, NULL, "-"},
	{"", "", "-"},
	{"TYPE:Cpu_Speed", NULL, "cpu"},
	{"type:cpu_total", NULL, "parallel"},
	{"type:cpu type:free_mem", NULL, "mem"},
	{"type:band,app:blast-2.1;move:YES", NULL, "net"},
	{"work:0=120,1=30,2-9=45", NULL, "- 120 30 45 45"},
	{"work:0=1,1=4,9=100", NULL, "- 1 4 2.5 2.5"},
	{"work:0-2=1e3 work:1=.5,", NULL, "- 1000 0.5 1000 1000"},
	{"work:0-4294967295=2,3=0", NULL, "- 2 2 2 0"},
	{"work:7=1 comm:0+7=1", NULL, "-"},
	{"comm:1+0=5,0+1=2,Type:mem", NULL, "mem 0+1=2"},
	{"comm:RING=2,1+2=0", NULL, "- 0+1=2 0+3=2 2+3=2"},
	{"comm:0+1=9,chain=1", NULL, "- 0+1=1 1+2=1 2+3=1"},
	{"comm:grid2=1", NULL, "- 0+1=1 0+2=1 1+3=1 2+3=1"},
	{"comm:groups3=1", NULL, "- 0+1=1 0+2=1 1+2=1"},
	{"type:cpu,owner:ann", NULL, "cpu"},
	{NULL, "#!/bin/sh\r\n#SBATCH -n1\r\n\r\n#LBHOA work:0-3=2\r\n",
	 "- 2 2 2 2"},
	{NULL, " # note\n \t\n#lbhoa\ttype:mem # work:0=x\n#LBHOA\n", "mem"},
	{NULL, "#LBHOA \"work:0=1\"\n#LBHOAwork:1-3=2", "- 1 2 2 2"},
	{NULL, "#!/bin/sh\ncd\n#LBHOA type:mem\n#LBHOA rubbish\n", "-"},
	{NULL, "##LBHOA a\n# LBHOA b\n #LBHOA c\n#LBHOA_NOTE d\n", "-"},
	{"work:0=7", "#LBHOA work:1=1 type:net", "net 7 7 7 7"},
	{"work:0=7", "#LBHOA work:1=broken", "- 7 7 7 7"},
	{"type:backup", "#LBHOA type:net", "net"},
};

START_TEST(test_good)
{
	lb_error_t err = {""};
	lb_hints_t *hints = parse(good[_i].comment, good[_i].script, &err);

	ck_assert_msg(hints, "%s", err.text);
	ck_assert_str_eq(describe(hints), good[_i].expected);
	lb_hints_free(hints);
}
END_TEST

static const char *const foreign[] = {
	"work: in progress",
	"my work:today",
	"work:9:30 to work:17h, work:50%",
	"work:/scratch/run=3 work:state=done",
	"homework:0=abc worker:0=1 content-type:memory",
	"type:production move:later comm:ucx app:a/b/c app:/usr app:a/",
	"rule_align_wildcards_type:mem,sample=A",
	"https://example.org/?type:mem&work:0=x",
	"{\"type\":\"mem\",\"work\":{\"0\":1}}",
	"{\"note\": \"a } \\\" type:memory work:0=x \", \"n\": {}}",
	"meta={type:mem,work:0=1}",
	"{ \" \xff\xfe\x01 :::,,,;;;",
};

START_TEST(test_foreign_text_changes_nothing)
{
	char comment[256];
	lb_job_type_t type;
	lb_hints_t *hints = parse(foreign[_i], NULL, NULL);

	ck_assert_msg(hints, "%s", foreign[_i]);
	ck_assert_str_eq(describe(hints), "-");
	ck_assert(!lb_hints_has_work(hints) && !lb_hints_has_comm(hints));
	lb_hints_free(hints);

	snprintf(comment, sizeof(comment), "type:cpu %s comm:0+1=3",
		 foreign[_i]);
	hints = parse(comment, "#LBHOA work:0=2", NULL);
	ck_assert_msg(hints, "%s", comment);
	ck_assert_str_eq(describe(hints), "cpu 2 2 2 2 0+1=3");
	ck_assert(lb_hints_has_work(hints) && lb_hints_has_comm(hints));
	lb_hints_free(hints);
	ck_assert_int_eq(lb_hints_comment_type(comment, &type, NULL), 0);
	ck_assert_int_eq(type, LB_TYPE_CPU);
}
END_TEST

static const example_t bad[] = {
	{"x work:0=abc", NULL, "comment: bad hint \"work:0=abc\": after ="},
	{"x work:0=1,1=-5", NULL, "\"work:...1=-5\": after ="},
	{"x work:0=nan", NULL, "a number"},
	{"x work:0=1e999", NULL, "a number"},
	{"x work:0=0x10", NULL, "a number"},
	{"x work:0=5m", NULL, "no unit"},
	{"x work:0=", NULL, "a number"},
	{"x work:0=1,5", NULL, "INDEX=WORK"},
	{"x work:120,30", NULL, "INDEX=WORK"},
	{"x work:-1=5", NULL, "INDEX=WORK"},
	{"x work:4294967296=5", NULL, "INDEX=WORK"},
	{"x work:9-2=5", NULL, "lower index first"},
	{"x work:0=1, 1=2", NULL, "\"1=2\": join"},
	{"x work: 0=1", NULL, "\"0=1\": join"},
	{"x comm:0+1=1;ring=2", NULL, "\"ring=2\": join"},
	{"x comm:0-1=5", NULL, "A+B=COST"},
	{"x comm:0+1", NULL, "A+B=COST"},
	{"x comm:ring", NULL, "ring=COST"},
	{"x comm:rnig=2", NULL, "ring=COST"},
	{"x comm:group4=2", NULL, "groupsN=COST"},
	{"x comm:grid=2", NULL, "a size"},
	{"x comm:groups0=2", NULL, "a size"},
	{"x comm:3+3=2", NULL, "different"},
	{"x type:memory", NULL, "\"type:memory\": use type:cpu"},
	{"x type:paralel", NULL, "type:parallel"},
	{"x type:gpu", NULL, "type:cpu"},
	{"x wrok:0=120", NULL, "\"wrok:0=120\": start it with"},
	{"x com:ring=1", NULL, "start it with"},
	{"x move:true", NULL, "move:yes"},
	{"type:fast", NULL, "type:cpu"},
	{"work:abc", NULL, "INDEX=WORK"},
	{NULL, "#!/bin/sh\r\n\r\n#LBHOA wrok:0=1\r\n",
	 "#LBHOA on line 3: bad hint \"wrok:0=1\""},
	{NULL, "#LBHOA work:today", "INDEX=WORK"},
	{NULL, "#LBHOA work: 0=1", "INDEX=WORK"},
	{NULL, "#LBHOA app:a|\033b", "\"app:a??b\""},
};

START_TEST(test_bad)
{
	lb_error_t err;

	ck_assert_ptr_null(parse(bad[_i].comment, bad[_i].script, &err));
	ck_assert_msg(strstr(err.text, bad[_i].expected), "%s", err.text);
}
END_TEST

START_TEST(test_comment_type)
{
	lb_job_type_t type = LB_TYPE_NET;
	lb_error_t err;

	ck_assert_int_eq(lb_hints_comment_type(NULL, &type, &err), 0);
	ck_assert_int_eq(type, LB_TYPE_NONE);
	ck_assert_int_eq(
		lb_hints_comment_type("work:0=x,type:MEM", &type, &err), 0);
	ck_assert_int_eq(type, LB_TYPE_MEM);
	ck_assert_int_eq(
		lb_hints_comment_type("type:cpu type:memory", &type, &err), -1);
	ck_assert_int_eq(type, LB_TYPE_NONE);
	ck_assert_ptr_nonnull(strstr(err.text, "type:memory"));
}
END_TEST

START_TEST(test_cut_script_is_not_misread)
{
	static const char last[] = "\n#LBHOA work:0=120";
	size_t len = LB_MAX_HINT_SCRIPT_BYTES;
	char *script = malloc(len + 1);
	lb_hints_t *hints;
	lb_error_t err;

	memset(script, '#', len);
	memcpy(script + len + 1 - strlen(last), last, sizeof(last) - 1);
	ck_assert_ptr_null(lb_hints_parse(NULL, script, len, &err));
	ck_assert_ptr_nonnull(strstr(err.text, "4 MiB"));
	ck_assert_ptr_null(lb_hints_parse(NULL, script, len + 1, &err));

	script[snprintf(script, len, "#LBHOA type:mem\ncd")] = ' ';
	ck_assert_ptr_nonnull(hints = lb_hints_parse(NULL, script, len, &err));
	ck_assert_str_eq(describe(hints), "mem");
	lb_hints_free(hints);
	free(script);
}
END_TEST

START_TEST(test_large_array)
{
	uint32_t *indices = calloc(LB_MAX_TASKS, sizeof(*indices));
	lb_hints_t *dense = parse("comm:groups1000000=1", NULL, NULL);
	lb_hints_t *ranges;
	lb_hint_table_t table = {0};
	lb_error_t err;
	char *script;
	size_t len;
	FILE *out = open_memstream(&script, &len);

	for (uint32_t i = 0; i < LB_MAX_TASKS; i++)
		indices[i] = i;
	ck_assert_int_eq(lb_hints_expand(dense, indices, LB_MAX_TASKS,
					 LB_MAX_HINT_PAIRS, &table, &err),
			 -1);
	ck_assert_ptr_nonnull(strstr(err.text, "more than 1000000 pairs"));
	ck_assert_ptr_null(table.pairs);

	for (int i = 0; i < 50000; i++)
		fprintf(out, "#LBHOA work:%d-4000000000=%d comm:groups1=1\n", i,
			i);
	fclose(out);
	ranges = parse(NULL, script, NULL);
	ck_assert_int_eq(
		lb_hints_expand(ranges, indices, LB_MAX_TASKS, 0, &table, &err),
		0);
	ck_assert_double_eq(table.work[7], 7);
	ck_assert_double_eq(table.work[LB_MAX_TASKS - 1], 49999);
	lb_hint_table_clear(&table);
	lb_hints_free(ranges);
	lb_hints_free(dense);
	free(script);
	free(indices);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("syntax");

	tcase_add_loop_test(cases, test_good, 0, COUNT(good));
	tcase_add_loop_test(cases, test_foreign_text_changes_nothing, 0,
			    COUNT(foreign));
	tcase_add_loop_test(cases, test_bad, 0, COUNT(bad));
	tcase_add_test(cases, test_comment_type);
	tcase_add_test(cases, test_cut_script_is_not_misread);
	tcase_add_test(cases, test_large_array);
	return run_suite("hints", cases);
}
