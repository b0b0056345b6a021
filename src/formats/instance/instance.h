/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `lbhoa plan` plans: a problem with names, gathered from its inputs. */

#ifndef LBHOA_FORMATS_INSTANCE_H
#define LBHOA_FORMATS_INSTANCE_H

#include "core/problem.h"
#include "formats/tasks.h"

#define LB_MAX_INSTANCE_SLOTS 1000000

/* Start from {0}, fill, finish. Clear it after a failure too. */
typedef struct {
	lb_vector_t nodes;		     /* lb_node_t */
	lb_vector_t node_names, node_groups; /* strings, or NULL */
	size_t slot_count;
	lb_tasks_t tasks;
	bool has_json_tasks;	    /* whose positions the user knows */
	lb_vector_t pairs, anchors; /* of tasks' positions */
	/* Empty, or one for each task: lb_allowed_t, and the warm start. */
	lb_vector_t allowed, planned;
	lb_vector_t spans; /* of all allowed, in task order */
	/* An empty list is given too, and no part may be given twice. */
	bool has_nodes, has_tasks, has_pairs, has_anchors, has_links, has_setup;
	lb_error_t warning; /* empty, or a likely misspelling */

	lb_problem_t problem; /* complete once the instance is finished */
} lb_instance_t;

/* Copies name and group, which may be NULL. The node is idle. */
lb_node_t *lb_instance_add_node(lb_instance_t *instance, double speed,
				double slots, const char *name,
				const char *group, lb_error_t *err);

/* Adds nodes from a list like 1,0.5,2x8, which has eight of speed 2. */
int lb_instance_read_speeds(lb_instance_t *instance, const char *list,
			    lb_error_t *err);

/* Adds the parts that the text has: doc/command.md. */
int lb_instance_read_json(lb_instance_t *instance, const char *json,
			  lb_error_t *err);

/* Checks the parts against each other, and fills in the problem. */
int lb_instance_finish(lb_instance_t *instance, lb_error_t *err);

/* NULL if it has no name. */
const char *lb_instance_node_name(const lb_instance_t *instance, uint32_t node);
const char *lb_instance_task_name(const lb_instance_t *instance, uint32_t task);

void lb_instance_clear(lb_instance_t *instance);

#endif
