/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "probe/round.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>

#include "system/clock.h"

static bool are_same(json_object *order, json_object *other)
{
	return other &&
	       lb_field_whole(order, "id") == lb_field_whole(other, "id");
}

static json_object *find(json_object *orders, json_object *order)
{
	json_object *each;

	LB_EACH (each, orders)
		if (are_same(order, each))
			return each;
	return NULL;
}

static bool is_running(const lb_round_t *round, json_object *order)
{
	for (int r = 0; r < LB_PROBES_AT_ONCE; r++)
		if (are_same(order, round->running[r].order))
			return true;
	return false;
}

void lb_round_add(lb_round_t *round, json_object *answer)
{
	json_object *orders = lb_field(answer, "orders"), *order, *fresh;
	json_object *waiting = json_object_new_array();

	/* Those that wait keep their turn, so that none waits for ever. */
	LB_EACH (order, round->waiting)
		if ((fresh = find(orders, order)))
			lb_append(waiting, json_object_get(fresh));
	LB_EACH (order, orders)
		if (lb_field_flag(order, "due") && !find(waiting, order) &&
		    !is_running(round, order))
			lb_append(waiting, json_object_get(order));
	json_object_put(round->waiting);
	round->waiting = waiting;
	round->timeout_sec = (double) lb_field_whole(answer, "timeout");
}

static void print_result(json_object *order, const char *cause)
{
	json_object *line = lb_new_answer();

	lb_put_text(line, "file", lb_field_text(order, "file"));
	lb_put_text(line, "path", lb_field_text(order, "path"));
	lb_put_flag(line, "healthy", !*cause);
	lb_put_text(line, "cause", cause);
	puts(lb_json_line(line));
	fflush(stdout);
	json_object_put(line);
}

/* Puts the order. */
static void add_result(lb_round_t *round, json_object *order, const char *cause)
{
	json_object *result;

	if (!round->results)
		round->results = json_object_new_array();
	result = lb_append(round->results, json_object_new_object());
	lb_put_whole(result, "id", lb_field_whole(order, "id"));
	lb_put_text(result, "cause", cause);
	if (round->print)
		print_result(order, cause);
	json_object_put(order);
}

static void start_next(lb_round_t *round, int place)
{
	json_object *order = json_object_get(lb_item(round->waiting, 0));
	lb_cause_t cause;

	json_object_array_del_idx(round->waiting, 0, 1);
	if (!lb_warden_start(&round->running[place].warden, order,
			     round->slurm_uid, round->timeout_sec)) {
		round->running[place].order = order;
		return;
	}
	snprintf(cause.text, sizeof(cause.text), "cannot start: %m");
	add_result(round, order, cause.text);
}

void lb_round_work(lb_round_t *round, double until_sec)
{
	struct pollfd fds[LB_PROBES_AT_ONCE];
	double left_sec = fmin(fmax(until_sec - lb_now_sec(), 0), 60);

	for (int r = 0; r < LB_PROBES_AT_ONCE; r++) {
		while (!round->running[r].order && lb_item(round->waiting, 0))
			start_next(round, r);
		fds[r] = (struct pollfd){
			.fd = round->running[r].order
				      ? round->running[r].warden.fd
				      : -1,
			.events = POLLIN};
	}
	poll(fds, LB_PROBES_AT_ONCE, (int) ceil(left_sec * 1000));
	for (int r = 0; r < LB_PROBES_AT_ONCE; r++) {
		if (!fds[r].revents)
			continue;
		add_result(round, round->running[r].order,
			   lb_warden_finish(&round->running[r].warden).text);
		round->running[r].order = NULL;
	}
}

bool lb_round_is_idle(const lb_round_t *round)
{
	for (int r = 0; r < LB_PROBES_AT_ONCE; r++)
		if (round->running[r].order)
			return false;
	return !lb_item(round->waiting, 0);
}
