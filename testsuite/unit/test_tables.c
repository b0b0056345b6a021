/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Work files, comm files and --array values, as people save and type them. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"
#include "formats/comm/comm.h"
#include "formats/work_file.h"
#include "suite.h"

#define INDEXED "1=120.5 2=30 5=1234 "
#define ORDERED "120.5 30 1234 "

static const struct {
	const char *text, *result;
} work_cases[] = {
	{"index,work\n1,120.5\n2,30\n5,1234\n", INDEXED},
	{"1,120.5\n2,30\n5,1234", INDEXED},
	{"1 120.5\n2   30\n 5 1234\n", INDEXED},
	{"1\t120.5\r2\t30\r5\t1234\r", INDEXED},
	{"\xef\xbb\xbfIndex;Work\r\n1;120,5\r\n2;30\r\n5;1.234\r\n", INDEXED},
	{"sep=;\nNr;Dauer\n1;120,5;\n;;\n2;30;\n5;1\xc2\xa0"
	 "234;\n",
	 INDEXED},
	{"Run times, 2024\n\nTask ID,Time (s)\n1,120.5\n2,30\n5,1234", INDEXED},
	{"Work\nindex,work\n1,120.5\n2,30\n5,1234", INDEXED},
	{"work,mem,index\n\"1,234\",4,5\n120.5,8,1\n\"30\",2,2\n", INDEXED},
	{",name,work\n1,\"a,\nb\",120.5\n2,c,30\n5,d,1234\n", INDEXED},
	{",,index,work,\n,,1,120.5,\n,,2,30,\n,,5,1234,\n", INDEXED},
	{"# index,work\n1,120.5\n# next: 2\n2,30\n5,1234\n", INDEXED},
	{"task|elapsed\n1|00:02:00.5\n2|0:00:30\n5|0-00:20:34\n", INDEXED},
	{"| index | work |\n|---|--:|\n|1|120.5|\n|2|30|\n|5|1234|", INDEXED},
	{"JobID|ElapsedRaw\n77_5|1234\n77_1|120.5\n77_2|30\n", INDEXED},
	{"77_5,1234\n77_1,120.5\n77_2,30\n", INDEXED},
	{"77_5|00:20:34\n77_5.0|00:00:01\n77_1|00:02:00.5\n77_2|00:00:30\n",
	 INDEXED},
	{"JobID   State  Elapsed \n------ ------ -------- \n"
	 "77_2 FAILED 00:00:30\n77_2.batch FAILED 00:00:29\n"
	 "90_1 COMPLETED 00:02:00.5\n77_5 COMPLETED 00:20:34\n",
	 INDEXED},
	{"JobID|Elapsed\n7_1|00:00:05\n7_[2-9]|00:00:00\n", "!one array task"},
	{"JobID|Elapsed\n7_1|00:00:05\n8|00:00:09\n", "!one array task"},
	{"JobID|Elapsed\n7_1.batch|00:00:05\n", "!only job steps"},
	{"2024_03,120.5\n2024_01,30\n2024_02,1234\n", ORDERED},
	{"1_1,120.5\n1_2,30\n2_1,1234\n", ORDERED},
	{" 120 a.fa\n  30 b.fa\n 150 total\n", "!looks like a total"},
	{"name,work\na,1\nb,3\nAverage,2\n", "!looks like a total"},
	{"work,step\n120.5,map\n30,sort\n1234,sum\n", ORDERED},
	{"120.5\n30\n1234\n", ORDERED},
	{"Run of 2024\nwork\n120.5\n\n30\n1234\n", ORDERED},
	{"work\n120,5\n30\n1234\n", ORDERED},
	{"120,5;\n30;\n1234;\n", ORDERED},
	{"work,note\n5,\"a\n6,b\n", "!line 2: a quote is never closed"},
	{"work,\n120.5,\n30,\n1234,\n", ORDERED},
	{"task,seconds\nalign,120.5\nsort,30\nrun 2 of 3,1234\n", ORDERED},
	{"a;120,5\nb;30\nc;1234\n", ORDERED},
	{"index,work\n0,1.234\n", "0=1.234 "},
	{"index;work\n0;1,234\n1;2,5\n", "0=1.234 1=2.5 "},
	{"index;work\n0;1,234\n1;20\n", "!line 2, column 2: \"1,234\" may"},
	{"index;work\n0;1.234\n1;20\n", "!thousands separator"},
	{"index,work\n0,\"1,234\"\n", "!thousands separator"},
	{"index,work\n0,12,5\n", "!line 2, column 3: \"5\" has no column"},
	{"120,5\n30,25\n", "!decimal commas?"},
	{"work\n0,120\n1,30\n", "!heads one column"},
	{"index,work\n0,n/a\n1,5\n", "!line 2, column 2: \"n/a\" is not a n"},
	{"name,work\na,n/a\nb,5\n", "!line 2, column 2"},
	{"0,NaN\n1,5\n2,7\n", "!line 1, column 2"},
	{"0,2min\n1,5min\n", "!\"2min\" is not a number"},
	{"work\n5\n--\n7\n", "!line 3, column 1: \"--\" is not a number"},
	{"index,work\n0,2:30\n", "!is not a number"},
	{"index,work\n\n0,-1\n", "!line 3, column 2: \"-1\" is out of range"},
	{"index,work\n0,1e999\n", "!out of range"},
	{"index,work\n0,\n1,5\n", "!line 2, column 2: an empty cell"},
	{"index,work\n0.5,1\n", "!not an array index"},
	{"index,work\n3,1\n3,2\n", "!lines 2 and 3 both have the index 3"},
	{"name,work\na,1\nb,2\nTotal,3\n", "!looks like a total"},
	{"index,time,size\n0,1,2\n", "!\"size\" is a second column"},
	{"0,1,2\n1,3,4\n", "!cannot tell which column"},
	{"index,work\n0,5\n1,\"7\n2,8\n", "!line 3: a quote is never closed"},
	{"index,work\n", "!no numbers"},
	{"", "!no numbers"},
};

#define PAIRS "1+2=5.5 1+4=1 3+4=2 "

/* The tasks are named a, b, c... in the order of their indices. */
static const struct {
	const char *array, *text, *result;
} comm_cases[] = {
	{"1-4", "1,2,5.5\n4,1,1\n3,4,2\n", PAIRS},
	{"1-4", "1 2 5.5\n2 1 5.5\n1 4 1\n3 4 2\n", PAIRS},
	{"1-4", "1,2,5\n1,2,.5\n1,4,1\n3,4,2\n3,3,9\n2,3,0\n", PAIRS},
	{"1-4", "Links\r\nvon;nach;Kosten\r\n1;2;5,5;\r\n1;4;1\r\n3;4;2",
	 PAIRS},
	{"1-4", "n,Weight,Target,Source\n7,5.5,2,1\n8,1,4,1\n9,2,4,3", PAIRS},
	{"1-4", "a,b,cost\n1,2,5.5\n1,4,1\n3,4,2\n", PAIRS},
	{"1-4", "a,b,5.5\nd,a,1\nc,d,2\n", PAIRS},
	{"1-4", "|from|to|cost|\n|--|--|--|\n|1|2|5.5|\n|1|4|1|\n|3|4|2|",
	 PAIRS},
	{"1-4", "-,5.5,-,1\n-,-,-,-\n-,-,-,2\n-,-,-,-\n", PAIRS},
	{"1-4", "a,b,5.5\nb,a,1\nd,a,1\nc,d,2\n", PAIRS},
	{"1-4", "1,2,5.5,halo\n1,4,1,\n3,4,2,sum\n", PAIRS},
	{"1-4", "9,5.5,0,1\n5,9,0,0\n0,0,9,0\n.5,0,2,9\n", PAIRS},
	{"1-4", ",5.5,0,1\n5.5,,0,0\n0,0,,2\n1,0,2,\n", PAIRS},
	{"1-4", "x,5.5,0,1\n5.5,x,0,0\n0,0,x,2\n1,0,2,x\n", PAIRS},
	{"1-4", "0\n5.5,0\n0,0,0\n1,0,2,0\n", PAIRS},
	{"1-4", "0;5,5;;1\n;0;;\n;;0;2\n;;;0\n", PAIRS},
	{"1-4", ",4,3,2,1\n1,1,0,5.5,0\n2,0,0,0,0\n3,2,,,\n4,,,,\n", PAIRS},
	{"1-4", "T,d,c,b,a\nd,,2,,1\nc,,,,\nb,,,,5.5\na,,,,\n", PAIRS},
	{"1-4", "Bytes\n,w,x,y,z,note\nw,,5.5,,1,ok\nx\ny,,,,2\nz\n", PAIRS},
	{"1-4", "w x y z\nw 0 5.5 0 1\nx 0 0 0 0\ny 0 0 0 2\nz 0 0 0 0", PAIRS},
	{"1-4", "w,x,y,z\n0,5.5,0,1\n0,0,0,0\n0,0,0,2\n0,0,0,0\n", PAIRS},
	{"1-4", "1,2,3,4\n0,5.5,0,1\n0,0,0,0\n0,0,0,2\n0,0,0,0\n", PAIRS},
	{"1-4", "w,0,5.5,0,1\nx,0,0,0,0\ny,0,0,0,2\nz,0,0,0,0\n", PAIRS},
	{"10-30:10", "0,5,1\n5,0,2\n1,2,0\n", "10+20=5 10+30=1 20+30=2 "},
	{"0-2", "from,to,cost\n0,1,2\n1,0,1\n2,1,0\n", "0+1=2 "},
	{"0-2", "from,to,cost\n", ""},
	{"0-2", "0,1,2\n1,0,1\n2,1,0\n", "!may be an edge list or a matrix"},
	{"1-4", ",5,0,1\n,,2,0\n,,,3\n", "!without its diagonal"},
	{"1-4", "5\n0,2\n1,0,3\n", "!without its diagonal"},
	{"1-4", "0,1\n1,0\n", "!2 rows, but there are 4 tasks"},
	{"1-4", "0,1,5\n", "!column 1: \"0\" is not the index or name"},
	{"1-4", "1,2\n2,3\n3,4\n", "!3 rows of up to 2 columns"},
	{"1-4", "from,to,cost\n1,2,5,5\n", "!\"5\" has no column"},
	{"1-4", "1;2;1,234\n", "!thousands separator"},
	{"1-4", "1,2,-3\n", "!out of range"},
	{"1-2", ",1,2\n1,0,5,5\n2,5,0\n", "!beyond the matrix"},
	{"1-3", "0,5,7\n5,0,9\n7", "!line 3: the last row stops short"},
	{"1-4", "from,to,cost\na,b,5\nb,c,7\nc,d,1", "1+2=5 2+3=7 3+4=1 "},
	{"1-4", "a,b,5\nb,c,7\n", "1+2=5 2+3=7 "},
	{"1-4", "", "!no numbers"},
};

static const struct {
	const char *spec, *result;
} array_cases[] = {
	{"7", "7"},
	{"0-9%2", "0-9"},
	{"1-10:3", "1-10:3"},
	{"9,1-3,2,20%4", "1-3,9,20"},
	{"[0-3,8]", "0-3,8"},
	{"5-1", "!expected indices"},
	{"0-4:0", "!expected indices"},
	{"a", "!expected indices"},
	{"0-99999999999", "!up to 4000000"},
	{"0-1000000", "!limit of 1000000 tasks"},
};

START_TEST(test_work)
{
	char result[256] = "";
	FILE *out = fmemopen(result, sizeof(result), "w");
	lb_tasks_t tasks = {0};
	lb_error_t err;
	int rc = lb_work_parse(work_cases[_i].text, &tasks, &err);

	for (size_t i = 0; i < tasks.count; i++) {
		if (tasks.has_indices)
			fprintf(out, "%u=", tasks.items[i].index);
		fprintf(out, "%g ", tasks.items[i].work);
	}
	fclose(out);
	expect(work_cases[_i].result, rc, result, &err);
	lb_tasks_clear(&tasks);
}
END_TEST

START_TEST(test_comm)
{
	char result[256] = "";
	FILE *out = fmemopen(result, sizeof(result), "w");
	lb_comm_t comm = {0};
	const lb_pair_t *pairs;
	lb_tasks_t tasks;
	lb_error_t err;
	int rc;

	ck_assert(!lb_tasks_parse_array(comm_cases[_i].array, &tasks, NULL));
	for (size_t i = 0; i < tasks.count; i++)
		tasks.items[i].name = strndup(&"abcd"[i], 1);
	rc = lb_comm_parse(comm_cases[_i].text, LB_COMM_TABLE, &tasks, &comm,
			   &err);
	pairs = comm.pairs.items;
	for (size_t i = 0; i < comm.pairs.count; i++)
		fprintf(out, "%u+%u=%g ", pairs[i].a, pairs[i].b,
			pairs[i].cost_sec);
	fclose(out);
	expect(comm_cases[_i].result, rc, result, &err);
	free(comm.pairs.items);
	lb_tasks_clear(&tasks);
}
END_TEST

START_TEST(test_array)
{
	lb_tasks_t tasks = {0};
	lb_error_t err;
	int rc = lb_tasks_parse_array(array_cases[_i].spec, &tasks, &err);
	char *spec = lb_tasks_format_array(&tasks);

	expect(array_cases[_i].result, rc, spec, &err);
	free(spec);
	lb_tasks_clear(&tasks);
}
END_TEST

/* Every subset of eight indices survives being written and read. */
START_TEST(test_array_round_trip)
{
	lb_tasks_t tasks = {0}, again;
	char *spec;

	for (uint32_t i = 0; i < 8; i++)
		if (_i >> i & 1)
			lb_tasks_add(&tasks, (lb_task_t){.index = i}, NULL,
				     NULL);
	spec = lb_tasks_format_array(&tasks);
	ck_assert(!lb_tasks_parse_array(spec, &again, NULL));
	ck_assert_uint_eq(again.count, tasks.count);
	for (size_t i = 0; i < tasks.count; i++)
		ck_assert_uint_eq(again.items[i].index, tasks.items[i].index);
	free(spec);
	lb_tasks_clear(&tasks);
	lb_tasks_clear(&again);
}
END_TEST

/* Whatever is cut from a file, it is read or refused with a cause. */
START_TEST(test_cut_files)
{
	const char *text = (size_t) _i < COUNT(work_cases)
				   ? work_cases[_i].text
				   : comm_cases[_i - COUNT(work_cases)].text;
	lb_tasks_t array;

	ck_assert(!lb_tasks_parse_array("1-4", &array, NULL));
	for (size_t len = 0; len < strlen(text); len++) {
		char *cut = strndup(text, len);
		lb_error_t work_err = {""}, comm_err = {""};
		lb_comm_t comm = {0};
		lb_tasks_t tasks = {0};

		if (lb_work_parse(cut, &tasks, &work_err))
			ck_assert(work_err.text[0] && !tasks.items);
		else
			ck_assert_uint_gt(tasks.count, 0);
		if (lb_comm_parse(cut, LB_COMM_TABLE, &array, &comm, &comm_err))
			ck_assert(comm_err.text[0] && !comm.pairs.items);
		lb_tasks_clear(&tasks);
		free(comm.pairs.items);
		free(cut);
	}
	lb_tasks_clear(&array);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("readers");

	tcase_add_loop_test(cases, test_work, 0, COUNT(work_cases));
	tcase_add_loop_test(cases, test_comm, 0, COUNT(comm_cases));
	tcase_add_loop_test(cases, test_array, 0, COUNT(array_cases));
	tcase_add_loop_test(cases, test_array_round_trip, 1, 256);
	tcase_add_loop_test(cases, test_cut_files, 0,
			    COUNT(work_cases) + COUNT(comm_cases));
	return run_suite("tables", cases);
}
