/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The planner's turns and time, divided among users; plans that are kept. */

#include <math.h>
#include <stdlib.h>

#include "core/planner/planner.h"
#include "core/planner/share.h"
#include "suite.h"

#define MOST 200

START_TEST(test_nobody_has_a_second_turn_before_all_have_had_one)
{
	lb_turn_t turns[MOST];
	size_t total[7] = {0}, had[7] = {0}, last_place[7] = {0};

	srand48(_i);
	for (size_t t = 0; t < MOST; t++) {
		turns[t] =
			(lb_turn_t){.user = 7 * pow(drand48(), 3), .place = t};
		total[turns[t].user]++;
	}
	lb_take_turns(turns, MOST);
	for (size_t t = 0; t < MOST; t++) {
		uint32_t user = turns[t].user;

		for (size_t other = 0; other < COUNT(had); other++)
			ck_assert(had[other] == total[other] ||
				  had[other] >= had[user]);
		ck_assert(!had[user] || turns[t].place > last_place[user]);
		last_place[user] = turns[t].place;
		had[user]++;
	}
}

/* What each of three users is given, with 1, 1 and 98 arrays. */
static void share(const double debts_sec[3], double got_sec[3])
{
	lb_account_t accounts[100];
	double credits_sec[100];

	for (uint32_t a = 0; a < COUNT(accounts); a++) {
		uint32_t user = a < 2 ? a : 2;

		credits_sec[a] = -debts_sec[user];
		accounts[a] = (lb_account_t){.user = user,
					     .credit_sec = &credits_sec[a]};
	}
	lb_share_out(accounts, COUNT(accounts), 9, 3);
	got_sec[0] = got_sec[1] = got_sec[2] = 0;
	for (uint32_t a = 0; a < COUNT(accounts); a++)
		got_sec[a < 2 ? a : 2] +=
			credits_sec[a] + debts_sec[a < 2 ? a : 2];
}

START_TEST(test_neither_size_nor_number_of_arrays_earns_a_user_more)
{
	double got_sec[3];

	share((double[]){10, 1000, 10}, got_sec);
	for (int user = 0; user < 3; user++)
		ck_assert_double_eq_tol(got_sec[user], 3, 1e-9);
}

START_TEST(test_what_one_user_leaves_goes_to_the_others)
{
	double got_sec[3];

	share((double[]){0, 1000, 10}, got_sec);
	ck_assert_double_eq_tol(got_sec[0], 1, 1e-9);
	ck_assert_double_eq_tol(got_sec[1], 4, 1e-9);
	ck_assert_double_eq_tol(got_sec[2], 4, 1e-9);
}

START_TEST(test_a_kept_plan_holds_what_is_left_of_it)
{
	static const uint32_t indices[] = {0, 1, 2, 3, 4};
	static const double work[] = {40, 40, 40, 40, 40};
	lb_host_t hosts[] = {{.speed = 2, .capacity = {{2}}},
			     {.speed = 1, .capacity = {{2}}}};
	lb_array_t *array = lb_array_create(indices, 5, work, NULL, 0);
	lb_cluster_t *cluster = lb_cluster_create(hosts, 2);
	lb_request_t request = {.id = 1, .demand = {.resources = {{1}}}};
	lb_estimates_t estimates = {0};
	lb_lane_t lanes[2];

	for (uint32_t k = 0; k < 5; k++) {
		array->tasks[k].state = k < 4 ? LB_TASK_PENDING : LB_TASK_AWAY;
		array->tasks[k].planned_node = k / 4;
	}
	ck_assert(!lb_estimate(array, &request.links, 0, INFINITY, &estimates));
	ck_assert(!lb_keep_plan(array, &estimates, cluster, &request));

	lb_cluster_lanes(cluster, 0, &request.demand, 2, lanes, 2);
	ck_assert(lanes[0].behind_others);
	ck_assert_double_eq_tol(lanes[0].ready_sec, 40 + 2 * LB_SETUP_SEC,
				1e-9);
	lb_cluster_lanes(cluster, 1, &request.demand, 2, lanes, 2);
	ck_assert_double_eq(lanes[1].ready_sec, 0);
	lb_estimates_clear(&estimates);
	lb_cluster_free(cluster);
	lb_array_free(array);
}

int main(void)
{
	TCase *cases = tcase_create("share");

	tcase_add_loop_test(
		cases, test_nobody_has_a_second_turn_before_all_have_had_one, 0,
		10);
	tcase_add_test(
		cases,
		test_neither_size_nor_number_of_arrays_earns_a_user_more);
	tcase_add_test(cases, test_what_one_user_leaves_goes_to_the_others);
	tcase_add_test(cases, test_a_kept_plan_holds_what_is_left_of_it);
	return run_suite("share", cases);
}
