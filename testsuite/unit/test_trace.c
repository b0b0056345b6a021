/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the rows of sacct and SWF mean: doc/traces.md. */

#include "trace_fixture.h"

#define T0 "2024-01-01T00:00:00"
#define T1 "2024-01-01T00:01:00"
#define HEAD "JobID|User|JobName|State|Start|End"
#define ROW "7|ann|fit|COMPLETED|" T0 "|" T1
#define RUN "7 ann/fit ok 0+60"
#define STEP(name) "7." name "||x|COMPLETED|" T0 "|" T1

/* Each of these files holds the same one job. */
static const struct {
	const char *text, *fields;
} spellings[] = {
	{HEAD "\n" ROW "\n", NULL},
	{HEAD "\n" ROW, NULL},
	{HEAD "|\n" ROW "|\n", NULL},
	{"\xef\xbb\xbf" HEAD "\r\n" ROW "\r\n", NULL},
	{HEAD "\r" ROW "\r", NULL},
	{"Jobs of January 2024\n\n" HEAD "\n-----\n|||||\n" ROW "\n\n" HEAD
	 "\n",
	 NULL},
	{"job_id;USER;Job Name;state;start;end\n"
	 "7; ann ;\"fit\";completed;1.1.2024 0:00;2024/01/01 00:01:00\n",
	 NULL},
	{"JobID\tUser\tJobName\tState\tStart\tEnd\n"
	 "7\tann\tfit\tCD\t1704067200\t1704067260\n",
	 NULL},
	{"JobID^^User^^JobName^^End^^ElapsedRaw\n"
	 "7^^ann^^fit^^2024-01-01T02:01:00+02:00^^60\n",
	 NULL},
	{"JobIDRaw,User,JobName,Start,Elapsed\n7,ann,fit," T0 "Z,01:00\n",
	 NULL},
	{"v=1,JobID=7,User=ann,Start=" T0 ",\"Foo=a=1,b=2\",End=" T1
	 ",JobName=fit\n",
	 NULL},
	{HEAD "\n7|ann|fit|COMPLETED|1 Jan 2024 0:00|01-JAN-2024 00:01:00\n",
	 NULL},
	{ROW "\n", "JobID,User,JobName%30,State,Start,End"},
	{ROW "|more\n", "jobid,user,jobname,,start,end"},
	{ROW "\n", "6=End,1=JobID,User,JobName,5=Start"},
	{HEAD "\n" ROW "\n", "End,Start,JobID"},
};

START_TEST(spellings_make_no_difference)
{
	expect_trace(spellings[_i].text, spellings[_i].fields, RUN);
	ck_assert_str_eq(trace.summary.first_damage.text, "");
}
END_TEST

#define TIMES "JobID|State|Start|End|Elapsed\n"

static const struct {
	const char *text, *wanted;
} meanings[] = {
	{HEAD "\n", ""},
	{TIMES "1_4|FAILED|" T0 "||1-00:00:01\n2+1|CANCELLED by 5|" T0
	       "||00:02\n"
	       "4|TIMEOUT|" T0 "||00:03\n5|OUT_OF_ME+|" T0 "||00:04\n"
	       "6|REQUEUED|" T0 "||00:05\n6|COMPLETED|" T1 "||00:00\n",
	 "1_4 / failed 0+86401; 3 / cancelled 0+2; 4 / timeout 0+3; "
	 "5 / failed 0+4; 6 / interrupted 0+5; 6 / ok 60+0"},
	{TIMES "1|PENDING|Unknown|Unknown|00:00\n2_[1-9%2]|CANCELLED|None|" T0
	       "|00:00\n"
	       "3|CANCELLED|" T0 "|" T0 "|00:00\n4|RUNNING|" T0
	       "|Unknown|00:09\n",
	 " [3 not_started] [1 not_ended]"},
	{"JobID|ExitCode|Start|End|Suspended\n1|0:9|" T0 "|" T1 "|00:00:20\n",
	 "1 / failed 0+40"},
	/* Clocks went forward, and then back. */
	{"JobID|Start|End\n1|2024-03-31T00:00:00|2024-03-31T04:00:00\n"
	 "2|2024-10-27T02:50:00|2024-10-27T02:10:00\n",
	 "1 / ok 7776000+10800; 2 / ok 25926600+1200"},

	/* What it asked for. */
	{HEAD "|Timelimit\n" ROW "|UNLIMITED\n" ROW "|Partition_Limit\n",
	 RUN " limit=inf; " RUN},
	{HEAD "|TimelimitRaw|Submit\n" ROW "|5|2023-12-31T23:59:30\n",
	 RUN " wait=30 limit=300"},
	{HEAD "|NCPUS|NNodes|ReqMem\n" ROW "|4|2|1G\n" ROW "|4|2|1Gn\n" ROW
	      "|4|2|1Gc\n",
	 RUN " cpus=4 mem=1024; " RUN " cpus=4 mem=2048; " RUN
	     " cpus=4 mem=4096"},
	{HEAD "|ReqMem|AllocTRES\n" ROW "|2147484648Mn|cpu=4,node=1\n" ROW
	      "|2.00Pn|cpu=4,mem=3G\n" ROW "|2147483648Mn|cpu=4\n",
	 RUN " cpus=4 mem=4000; " RUN " cpus=4 mem=3072; " RUN " cpus=4"},

	/* What its steps used. */
	{HEAD "|TotalCPU|MaxRSS\n" ROW "|01:30|\n" STEP(
		 "batch") "|00:10|2048K\n" STEP("0") "|01:20|1G\n",
	 RUN " cpu=90 peak=1024"},
	{HEAD "|NNodes|NTasks|AveCPU|AveRSS|AveDiskRead\n" ROW
	      "|2||||\n" STEP("0") "|2|8|00:10|5M|1K\n",
	 RUN " cpu=80 peak=20 disk=8192"},
	{HEAD "|NNodes|NTasks|TRESUsageInTot|TRESUsageOutTot\n" ROW
	      "|1|||\n" STEP("0") "|1|4|cpu=00:02:00,fs/disk=1K,fs/lustre=8,ic/"
				  "ofed=4K,mem=3M|ic/ofed=8K\n",
	 RUN " cpu=120 peak=3 net=3072 file=2097152 disk=1024"},
	{HEAD "|TRESUsageInTot|TRESUsageOutTot\n" ROW
	      "||\n" STEP("0") "|ic/sysfs=600|ic/sysfs=400\n",
	 RUN " net=1514000"},
	{HEAD "|MaxRSS\n" ROW "|\n8.0||x|FAILED|" T0 "|" T1 "|1G\n", RUN},

	/* sacct does not quote text. */
	{HEAD "\n7|ann|a|b|COMPLETED|" T0 "|" T1 "\n", "7 ann/a|b ok 0+60"},
	{HEAD "\n7|ann|a\nb|COMPLETED|" T0 "|" T1 "\n", "7 ann/a\nb ok 0+60"},
	{HEAD "\n7|ann|\"a\"|COMPLETED|" T0 "|" T1 "\n", "7 ann/\"a\" ok 0+60"},
	{HEAD "|Comment\n" ROW "|type:cpu|x\n", RUN " 'type:cpu|x'"},
	{"JobID,NodeList,Start,AllocTRES,End\n7,n[1,3]," T0 ",cpu=2,mem=1G," T1
	 "\n",
	 "7 / ok 0+60 on n[1,3] cpus=2 mem=1024"},

	/* Damage. */
	{HEAD "\n" ROW "\n8|ann|fit|COMPLETED|" T0, RUN " [1 damaged]"},
	{HEAD "\n" ROW "\n8|ann|fit|COMPLETED|" T1 "|" T0 "\n",
	 RUN " [1 damaged]"},
	{HEAD "\n7|ann|fit|COMPLETED|01/02/2024 10:00|" T1 "\n",
	 "!line 2: Start '01/02/2024 10:00' is not a time"},
	{HEAD "\n7|ann|fit|COMPLETED|2023-02-29T00:00:00|" T1 "\n",
	 "!is not a time"},
	{HEAD "\n7|ann|fit|COMPLETED|1.70E+09|" T1 "\n", "!is not a time"},
	{"JobID|User|Start\n7|ann|" T0 "\n", "!add End or Elapsed"},
	{"JobID  User  Start  End\n7  ann  " T0 "  " T1 "\n", "!sacct with -P"},
	{ROW "\n", "!with --fields"},
	{"\n\n", "!it is empty"},
};

START_TEST(sacct_rows_mean_what_slurm_means)
{
	expect_trace(meanings[_i].text, NULL, meanings[_i].wanted);
}
END_TEST

static const char *const bad_lists[][2] = {
	{"JobID,User", "!add two of Start, End and Elapsed"},
	{"5=Start,End", "!add JobID"},
	{"0=JobID", "!needs a position"},
	{"JobID,1=Start", "!column 1 twice"},
	{"JobID,5=Start,9=End", "!names 9 columns, but the rows have 6"},
	{"JobID,Start,End", "!with these --fields; line 1: Start 'ann'"},
};

START_TEST(a_wrong_list_of_fields_is_named)
{
	expect_trace(ROW "\n", bad_lists[_i][0], bad_lists[_i][1]);
}
END_TEST

#define ORIGIN "; Version: 2.2\n; UnixStartTime: 1704067200\n"
#define TAIL " 3 1 9 1 1 -1 -1\n"
#define SWF_ROW "1 10 5 60 4 30 2048 4 600 1024 1" TAIL
#define SWF_RUN "1 3/9 ok 15+60 wait=5 limit=600 cpus=4 mem=4 cpu=120 peak=2"
#define BARE(id, sec, status)                                                  \
#id " 0 -1 " #sec " -1 -1 -1 -1 -1 -1 " #status TAIL

static const char *const swf[][2] = {
	{ORIGIN SWF_ROW, SWF_RUN},
	{ORIGIN "1;10;5;60,0;4;30;2048;4;600;1024;1;3;1;9;1;1;-1;-1\r\n",
	 SWF_RUN},
	{"1 1704067210 5 60 4 30 2048 4 600 1024 1 3 1 9 1 1 -1 -1 {1,2} q\n",
	 SWF_RUN},
	{ORIGIN BARE(1, 9, 0) BARE(2, 9, 5) BARE(3, 0, 5) BARE(4, -1, 1),
	 "1 3/9 failed 0+9; 2 3/9 cancelled 0+9 [1 not_started] [1 "
	 "no_run_time]"},
	{ORIGIN BARE(1, 9, 1) BARE(1, 4, 2) BARE(1, 5, 3) BARE(2, 4, 2),
	 "1 3/9 ok 0+9; 2 3/9 interrupted 0+4 [2 partial]"},
	/* Memory in bytes, and the CPU time of all processors together. */
	{ORIGIN "1 0 0 60 4 240 -1 4 -1 8589934592 1" TAIL,
	 "1 3/9 ok 0+60 cpus=4"},
	{ORIGIN SWF_ROW "2 10 5\n", SWF_RUN " [1 damaged]"},
	{ORIGIN "1 x" TAIL, "!line 3: column 2, 'x', is not a number"},
};

START_TEST(swf_rows_mean_what_the_standard_says)
{
	expect_trace(swf[_i][0], NULL, swf[_i][1]);
	ck_assert_str_eq(trace.summary.format, "swf");
}
END_TEST

START_TEST(one_figure_for_every_job_is_no_measurement)
{
	char text[16384], *end = text;

	for (int j = 0; j < 150; j++)
		end += sprintf(end, "%d 0 0 %d 1 %d %d 1 -1 -1 1" TAIL, j,
			       10 + j, _i & 1 ? 1 + j : 1,
			       _i & 2 ? 1024 + j : 1024);
	read_with(text, end - text, NULL, describe);
	ck_assert_int_eq(!!strstr(trace.words, " cpu="), !!(_i & 1));
	ck_assert_int_eq(!!strstr(trace.words, " peak="), !!(_i & 2));
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_loop_test(cases, spellings_make_no_difference, 0,
			    COUNT(spellings));
	tcase_add_loop_test(cases, sacct_rows_mean_what_slurm_means, 0,
			    COUNT(meanings));
	tcase_add_loop_test(cases, a_wrong_list_of_fields_is_named, 0,
			    COUNT(bad_lists));
	tcase_add_loop_test(cases, swf_rows_mean_what_the_standard_says, 0,
			    COUNT(swf));
	tcase_add_loop_test(cases, one_figure_for_every_job_is_no_measurement,
			    0, 4);
	return run_suite("trace", cases);
}
