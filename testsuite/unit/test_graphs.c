/* SPDX-License-Identifier: GPL-2.0-or-later */
/* METIS and Matrix Market files, and tables that must tell their own tasks. */

#include <stdio.h>
#include <stdlib.h>

#include "expect.h"
#include "formats/comm/comm.h"
#include "suite.h"

#define MARKET "%%MatrixMarket matrix "
#define REAL MARKET "coordinate real general\n"

/* A result is each task's index or name with its work, then the pairs. */
#define PLAIN "1:1 2:1 3:1 1+2=1 2+3=1 "
#define COSTED "1:1 2:1 3:1 1+2=5 2+3=7.5 "
#define WEIGHED "1:4 2:0 3:6 1+2=1 2+3=1 "
#define BOTH "1:4 2:0 3:6 1+2=5 2+3=7.5 "
#define FROM_0 "0:1 1:1 2:1 0+1=5 1+2=7.5 "

static const struct {
	const char *path, *text, *result;
} files[] = {
	{"-", "3 2\n2\n3 1\n2\n", PLAIN},
	{"-", "\xef\xbb\xbf% a\r\n\r\n3\t2 000\r\n 2 \r\n%b\r\n1 3 % c\r\n2",
	 PLAIN},
	{"-", "3 2\r2\r1 3\r2\r\r", PLAIN},
	{"-", "3 2 1\n2 5\n1 5 3 7.5\n2 7.5\n", COSTED},
	{"-", "3 2 10\n4 2\n\n0 1 3\n6 2\n", WEIGHED},
	{"-", "3 2 011\n4 2 5\n0 1 5 3 7.5\n6 2 7.5\n", BOTH},
	{"-", "3 2 100\n9 2\n9 1 3\n9 2\n", PLAIN},
	{"-", "3 2 101\n9 2 5\n9 1 5 3 7.5\n9 2 7.5\n", COSTED},
	{"-", "3 2 110 1\n9 4 2\n9 0 1 3\n9 6 2\n", WEIGHED},
	{"-", "3 2 111 2\n9 4 8 2 5\n9 0 8 1 5 3 7.5\n9 6 8 2 7.5\n", BOTH},
	{"-", "3 3\n2 3\n1 3\n1 2\n", "1:1 2:1 3:1 1+2=1 1+3=1 2+3=1 "},
	{"-", "4 1\n\n3\n2\n", "1:1 2:1 3:1 4:1 2+3=1 "},
	{"g.graph", "2 1 1\n2 0\n1 0\n", "1:1 2:1 "},
	{"g.GRAPH", "", "!no METIS header"},
	{"g.graph", "1000001 0\n",
	 "!line 1: expected the number of vertices, from 0 to the limit of "
	 "1000000"},
	{"g.graph", "9 99999999999999999999999\n", "!limit of 10000000,"},
	{"g.graph", "3 2 2\n", "!line 1: expected a format"},
	{"g.graph", "3 2 1 2\n", "!the format has none"},
	{"-", "3 2\n2\n1 3\n", "!line 3: the file ends after 2 of its 3"},
	{"-", "3 2 1\n2 5\n1 5 3", "!line 3: the file ends after 1 of its 3"},
	{"-", "3 2 1\n2 5\n1 5 3\n2 1\n", "!line 3: expected an edge weight"},
	{"-", "3 2\n2\n1 4\n2\n", "!line 3: expected a neighbour, from 1 to 3"},
	{"-", "3 2\n0\n", "!line 2: expected a neighbour"},
	{"-", "3 2\n1\n0 2\n1\n", "!line 2: vertex 1 lists itself"},
	{"-", "3 2\n2 2\n1\n", "!line 2: vertex 1 lists 2 twice"},
	{"-", "3 2\n2\n1 1\n", "!line 3: vertex 2 lists 1 twice"},
	{"-", "3 2\n2\n3\n2\n", "!line 2: vertex 1 lists 2, but vertex 2 on"},
	{"-", "3 2\n2 3\n\n1\n", "!line 2: vertex 1 lists 2, but vertex 2 on"},
	{"-", "3 2\n\n1 3\n2\n", "!line 3: vertex 2 lists 1, but vertex 1 on"},
	{"-", "2 1 1\n2 5\n1 6\n", "!weighs 6 here, but 5 on line 2"},
	{"-", "2 1 1\n2 nan\n1 nan\n", "!line 2: expected an edge weight"},
	{"-", "2 1 10\n-1 2\n1 1\n", "!line 2: expected a vertex weight"},
	{"-", "3 1\n2\n1 3\n2\n", "!line 3: more edges than the 1"},
	{"-", "3 4\n2\n1 3\n2\n", "!line 1: the header has 4 edges, but"},
	{"-", "2 1\n2\n1\n1\n", "!line 4: more vertices than the 2"},

	{"-", REAL "% c\n\n3 3 4\n1 2 5\n2 1 3\n3 2 .75E1\n3 3 -9\n", COSTED},
	{"g.csv",
	 "%%matrixmarket MATRIX Coordinate Pattern Symmetric\r\n3 3 3\r\n2 "
	 "1\r\n3 2\r\n3 3",
	 PLAIN},
	{"-", MARKET "coordinate integer symmetric\n3 3 2\n2 1 1\n3 2 1\n",
	 PLAIN},
	{"-", MARKET "array real general\n3 3\n9\n5\n0\n0\n9\n7.5\n0\n1\n9\n",
	 COSTED},
	{"-", MARKET "array real symmetric\n3 3\n0\n5\n0\n0\n7.5\n0\n", COSTED},
	{"g.mtx", "3 3 0\n", "!line 1: expected a banner"},
	{"-", MARKET "coordinate complex general\n", "!found \"complex\""},
	{"-", MARKET "array pattern general\n", "!found \"pattern\""},
	{"-", MARKET "array real skew-symmetric\n",
	 "!found \"skew-symmetric\""},
	{"-", REAL "3 4 0\n", "!line 2: 3 rows and 4 columns"},
	{"-", REAL "1000001 1000001 0\n", "!limit of 1000000,"},
	{"-", REAL "9 9 20000010\n", "!limit of 20000009,"},
	{"-", MARKET "array real general\n1000000 1000000\n0\n",
	 "!line 3: the file ends after 1 of its 1000000000000"},
	{"-", REAL "3 3 2\n1 2 5\n", "!line 3: the file ends after 1 of its 2"},
	{"-", REAL "3 3 1\n1 2 5\n2 3 1\n", "!line 4: more entries than the 1"},
	{"-", REAL "3 3 1\n0 2 5\n", "!line 3: expected a row, from 1 to 3"},
	{"-", REAL "3 3 1\n1 4 5\n", "!line 3: expected a column"},
	{"-", REAL "3 3 1\n1 2 -5\n", "!line 3: expected a cost"},
	{"-", REAL "3 3 1\n1 2 inf\n", "!found \"inf\""},
	{"-", REAL "3 3 1\n1 2 1,5\n", "!found \"1,5\""},
	{"-", REAL "3 3 1\n1 2 5 6\n", "!expected the end of the line"},

	{"-", "3 2 7.5\n1 02 5\n", COSTED},
	{"-", "2 1 1\n2 3 1\n", PLAIN},
	{"-", "from,to,cost\n30,10,2\n", "10:1 30:1 10+30=2 "},
	{"-", "from,to,cost\nz,2,5\n2,a,7.5\n", "z:1 2:1 a:1 0+1=5 1+2=7.5 "},
	{"-", "0,5,0\n5,0,7.5\n0,7.5,0\n", FROM_0},
	{"-", ",5,0\n5,,7.5\n0,7.5,\n", FROM_0},
	{"-", ",0,.5\n0,0,2\n.5,2,0\n", "0:1 1:1 2:1 0+2=0.5 1+2=2 "},
	{"-", "0\n5,0\n0,7.5,0\n", FROM_0},
	{"-", ",1,2,3\n1,,5,\n2,5,,7.5\n3,,7.5,\n", COSTED},
	{"-", "1,2,3\n0,5,0\n5,0,7.5\n0,7.5,0\n", COSTED},
	{"-", ",b,a\nb,0,5\na,5,0\n", "b:1 a:1 0+1=5 "},
	{"-", "5\n0,2\n1,0,3\n", "!without its diagonal"},
	{"-", "0,1,2\n1,0,1\n2,1,0\n", "!may be an edge list or a matrix"},
	{"-", "a,0,5\na,5,0\n", "!is the label of two tasks"},
	{"-", "from,to,cost\n0,1,5\n1,-2,5\n",
	 "!line 3, column 2: \"-2\" is not"},
	{"-", "from,to,cost\na,,5\n", "!an empty cell names no task"},
	{"-", "from,to,cost\n-,-,s\n1,2,5\n", "!\"-\" names no task"},
	{"-", "from,to,cost\n", "!names no tasks"},
};

static const struct {
	const char *text;
	bool holds_pairs;
} tables[] = {
	{"Source;Target;Weight\n0;1;5\n", true},
	{"Traffic\ni,j,cost\n0,1,5\n", true},
	{"0,5,0,1\n5,0,0,0\n0,0,0,2\n1,0,2,0\n", true},
	{"0,5,0,1\n5,0,0,0\n", true},
	{",a,b\na,0,5\nb,5,0\n", true},
	{"5\n7\n", false},
	{"0,5\n1,7\n", false},
	{"1,a,5\n2,b,7\n3,c,9\n", false},
	{"index,time,mem\n0,5,1\n1,7,1\n2,9,1\n", false},
	{"from,to,work\na,b,5\n", false},
	{"Nr;Dauer;Speicher\n0;5;1\n1;7;1\n", false},
};

static int describe(const char *path, const char *text, lb_tasks_t *tasks,
		    char (*result)[256], lb_error_t *err)
{
	FILE *out = fmemopen(*result, sizeof(*result), "w");
	lb_comm_t comm = {0};
	int rc = lb_comm_parse(text, lb_comm_form(path, text), tasks, &comm,
			       err);
	const lb_pair_t *pairs = comm.pairs.items;

	for (size_t i = 0; i < tasks->count; i++) {
		const lb_task_t *task = &tasks->items[i];

		if (task->name)
			fprintf(out, "%s:%g ", task->name, task->work);
		else
			fprintf(out, "%u:%g ", task->index, task->work);
	}
	for (size_t i = 0; i < comm.pairs.count; i++)
		fprintf(out, "%u+%u=%g ", pairs[i].a, pairs[i].b,
			pairs[i].cost_sec);
	fclose(out);
	free(comm.pairs.items);
	lb_tasks_clear(tasks);
	return rc;
}

START_TEST(test_file)
{
	lb_tasks_t tasks = {0};
	char result[256] = "";
	lb_error_t err;
	int rc =
		describe(files[_i].path, files[_i].text, &tasks, &result, &err);

	expect(files[_i].result, rc, result, &err);
}
END_TEST

START_TEST(test_vertices_are_the_tasks_in_order)
{
	const char *graph = "3 2 10\n4 2\n5 1 3\n6 2\n";
	char result[256] = "";
	lb_tasks_t tasks;
	lb_error_t err;

	ck_assert(!lb_tasks_parse_array("0,5,9", &tasks, NULL));
	expect("0:0 5:0 9:0 0+5=1 5+9=1 ",
	       describe("-", graph, &tasks, &result, &err), result, &err);
	ck_assert(!lb_tasks_parse_array("0-3", &tasks, NULL));
	expect("!3 vertices, but there are 4 tasks",
	       describe("-", graph, &tasks, &result, &err), result, &err);
}
END_TEST

START_TEST(test_every_cut_of_a_graph_is_refused)
{
	static const char *const whole[][2] = {
		{"g.graph", "3 2 11\n4 2 15\n5 1 15 3 17\n6 2 17"},
		{"g.graph", "11 2\n11\n\n\n\n\n\n\n\n\n11\n1 10"},
		{"g.mtx", REAL "3 3 2\n1 2 15\n2 3 7"},
		{"g.mtx", MARKET "array real symmetric\n2 2\n0\n15\n0"},
	};

	for (size_t i = 0; i < COUNT(whole); i++) {
		for (size_t len = 0; len <= strlen(whole[i][1]); len++) {
			char *cut = strndup(whole[i][1], len), result[256];
			lb_tasks_t tasks = {0};
			int rc = describe(whole[i][0], cut, &tasks, &result,
					  NULL);

			ck_assert_msg(!rc == !whole[i][1][len], "%s", cut);
			free(cut);
		}
	}
}
END_TEST

/* Whatever is cut from a file, it is read or refused with a cause. */
START_TEST(test_cut_files)
{
	for (size_t len = 0; len < strlen(files[_i].text); len++) {
		char *cut = strndup(files[_i].text, len), result[256];
		lb_tasks_t tasks = {0};
		lb_error_t err = {""};
		int rc = describe(files[_i].path, cut, &tasks, &result, &err);

		ck_assert_msg(!rc == !err.text[0], "%s", cut);
		free(cut);
	}
}
END_TEST

START_TEST(test_pairs_or_work)
{
	ck_assert_int_eq(lb_comm_is_in_table(tables[_i].text),
			 tables[_i].holds_pairs);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("readers");

	tcase_add_loop_test(cases, test_file, 0, COUNT(files));
	tcase_add_test(cases, test_vertices_are_the_tasks_in_order);
	tcase_add_test(cases, test_every_cut_of_a_graph_is_refused);
	tcase_add_loop_test(cases, test_cut_files, 0, COUNT(files));
	tcase_add_loop_test(cases, test_pairs_or_work, 0, COUNT(tables));
	return run_suite("graphs", cases);
}
