/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an array's last plan still holds, for the arrays that come after it. */

#include <stdlib.h>

#include "core/planner/planner.h"

typedef struct {
	double work_sec;
	uint32_t task_count;
} left_t;

/* The node's tasks are taken to spread evenly over its lanes. */
static int _hold_node(lb_cluster_t *cluster, const lb_request_t *request,
		      uint32_t node, left_t left, bool credible)
{
	const lb_host_t *host = lb_cluster_host(cluster, node);
	uint32_t slots = lb_slots(host, &request->demand);
	uint32_t count = slots < left.task_count ? slots : left.task_count;
	double speed =
		host->speed * (request->factors ? request->factors[node] : 1);
	lb_holding_t holding = {.use = lb_task_use(host, &request->demand),
				.owner = request->id};
	lb_lane_t *lanes;
	double run_sec;
	int rc = 0;

	if (!count || !(speed > 0))
		return 0;
	if (!(lanes = calloc(count, sizeof(*lanes))))
		return -1;
	run_sec = (left.work_sec / speed + left.task_count * LB_SETUP_SEC) /
		  count;
	lb_cluster_lanes(cluster, node, &request->demand, request->id, lanes,
			 count);
	for (uint32_t l = 0; l < count && !rc; l++) {
		holding.start_sec = lanes[l].ready_sec;
		holding.end_sec =
			credible ? holding.start_sec + run_sec : LB_FOREVER_SEC;
		rc = lb_cluster_hold(cluster, node, &holding);
	}
	free(lanes);
	return rc;
}

int lb_keep_plan(const lb_array_t *array, const lb_estimates_t *estimates,
		 lb_cluster_t *cluster, const lb_request_t *request)
{
	uint32_t node_count = lb_cluster_size(cluster);
	left_t *left;
	int rc = 0;

	if (array->stuck)
		return 0;
	if (!(left = calloc((size_t) node_count + 1, sizeof(*left))))
		return -1;
	for (uint32_t k = 0; k < array->task_count; k++) {
		uint32_t node = array->tasks[k].planned_node;

		if (array->tasks[k].state == LB_TASK_PENDING &&
		    node < node_count) {
			left[node].work_sec += estimates->work_sec[k];
			left[node].task_count++;
		}
	}
	for (uint32_t i = 0; i < node_count && !rc; i++)
		if (left[i].task_count)
			rc = _hold_node(cluster, request, i, left[i],
					lb_estimates_credible(array));
	free(left);
	return rc;
}
