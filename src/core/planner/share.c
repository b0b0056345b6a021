/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/planner/share.h"

#include <math.h>
#include <stdlib.h>

static int _compare_by_user(const void *left, const void *right)
{
	const lb_turn_t *a = left, *b = right;

	if (a->user != b->user)
		return a->user > b->user ? 1 : -1;
	return (a->place > b->place) - (a->place < b->place);
}

static int _compare_by_lap(const void *left, const void *right)
{
	const lb_turn_t *a = left, *b = right;

	if (a->lap != b->lap)
		return a->lap > b->lap ? 1 : -1;
	return (a->place > b->place) - (a->place < b->place);
}

void lb_take_turns(lb_turn_t *turns, size_t count)
{
	qsort(turns, count, sizeof(*turns), _compare_by_user);
	for (size_t t = 0; t < count; t++)
		turns[t].lap = t && turns[t].user == turns[t - 1].user
				       ? turns[t - 1].lap + 1
				       : 0;
	qsort(turns, count, sizeof(*turns), _compare_by_lap);
}

static int _compare_users(const void *left, const void *right)
{
	const lb_account_t *a = left, *b = right;

	return (a->user > b->user) - (a->user < b->user);
}

static void _set_parts(lb_account_t *accounts, size_t count)
{
	double users = 0;

	qsort(accounts, count, sizeof(*accounts), _compare_users);
	for (size_t a = 0; a < count; a++)
		users += !a || accounts[a].user != accounts[a - 1].user;
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count &&
		       accounts[end].user == accounts[first].user)
			end++;
		for (size_t a = first; a < end; a++)
			accounts[a].part = 1 / (users * (double) (end - first));
	}
}

/* Those that are soonest full come first. */
static int _compare_needs(const void *left, const void *right)
{
	const lb_account_t *a = left, *b = right;
	double a_sec = *a->credit_sec / a->part;
	double b_sec = *b->credit_sec / b->part;

	return (a_sec < b_sec) - (a_sec > b_sec);
}

void lb_share_out(lb_account_t *accounts, size_t count, double income_sec,
		  double burst_sec)
{
	double parts_left = 1;

	_set_parts(accounts, count);
	qsort(accounts, count, sizeof(*accounts), _compare_needs);
	for (size_t a = 0; a < count; a++) {
		double part = accounts[a].part;
		double most_sec = burst_sec * part;
		double *credit_sec = accounts[a].credit_sec;
		double given_sec =
			fmin(income_sec * part / fmax(parts_left, part),
			     fmax(most_sec - *credit_sec, 0));

		*credit_sec = fmin(*credit_sec + given_sec, most_sec);
		income_sec -= given_sec;
		parts_left -= part;
	}
}
