/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/moves/moves.h"

#include <math.h>

#include "core/policy/rules.h"

/* Even on a saturated node a job gets some turns. */
#define LEAST_SHARE 0.05
/* Bounds on a guess at a job's whole work, as multiples of what it has done. */
#define MOST_GROWTH 8.0
#define UNLIMITED_GROWTH 2.0

static lb_class_t _class(const lb_move_rules_t *rules, double busy)
{
	return lb_classify(&(lb_thresholds_t){rules->below, rules->above},
			   busy);
}

void lb_move_watch(const lb_move_rules_t *rules, lb_move_node_t *node,
		   double now_sec)
{
	bool heavy = node->cpus && !node->guessed &&
		     _class(rules, node->busy) == LB_HEAVY;

	if (heavy && !node->heavy)
		node->heavy_since_sec = now_sec;
	node->heavy = heavy;
}

bool lb_move_is_source(const lb_move_rules_t *rules, const lb_move_node_t *node,
		       double now_sec)
{
	return node->heavy &&
	       now_sec - node->heavy_since_sec >= rules->after_sec;
}

bool lb_move_load_came_with(const lb_move_rules_t *rules,
			    const lb_move_node_t *node, double start_sec)
{
	return node->heavy_since_sec < start_sec + rules->after_sec;
}

bool lb_move_is_target(const lb_move_rules_t *rules, const lb_move_node_t *node,
		       uint32_t cpus)
{
	return node->cpus && node->held_cpus + cpus <= node->cpus &&
	       _class(rules, node->busy) == LB_LIGHT;
}

/*
 * Slurm's jobs share the CPU time that outside load leaves. So one job on a
 * large node loses nothing until that load takes nearly all of it.
 */
static double _pace(const lb_move_node_t *node, uint32_t more_cpus)
{
	double share = (1 - node->busy) * node->cpus /
		       fmax(node->held_cpus + more_cpus, 1);

	return node->speed * fmin(fmax(share, LEAST_SHARE), 1);
}

double lb_move_work_done(const lb_move_node_t *node, double ran_sec,
			 double now_sec)
{
	double slowed_sec = fmin(now_sec - node->heavy_since_sec, ran_sec);

	return (ran_sec - slowed_sec) * node->speed +
	       slowed_sec * _pace(node, 0);
}

/* Halfway, on a scale of ratios, between ending now and using all its limit. */
static double _left_by_limit(double done_sec, double limit_sec)
{
	double growth;

	if (done_sec <= 0 || limit_sec <= done_sec)
		return 0;
	growth = isinf(limit_sec)
			 ? UNLIMITED_GROWTH
			 : fmin(sqrt(limit_sec / done_sec), MOST_GROWTH);
	return done_sec * (growth - 1);
}

/* A job that has just passed its forecast is more likely ending than long. */
double lb_move_guess_left(double done_sec, double whole_sec, double limit_sec)
{
	double left_sec = _left_by_limit(done_sec, limit_sec);

	if (whole_sec > done_sec)
		return whole_sec - done_sec;
	return whole_sec > 0 ? fmin(done_sec - whole_sec, left_sec) : left_sec;
}

static double _stay_sec(const lb_move_job_t *job, const lb_move_node_t *node,
			double now_sec)
{
	double pace = _pace(node, 0);
	double slowed_sec =
		fmin(job->left_sec / pace, fmax(node->eases_sec - now_sec, 0));

	return slowed_sec + (job->left_sec - slowed_sec * pace) / node->speed;
}

bool lb_move_weigh(const lb_move_job_t *job, const lb_move_node_t *from,
		   const lb_move_node_t *to, double now_sec,
		   lb_move_balance_t *balance)
{
	double pace = _pace(to, job->cpus);
	double run_sec = (job->done_sec + job->left_sec) / pace;

	balance->gain_sec =
		_stay_sec(job, from, now_sec) - job->left_sec / pace;
	balance->loss_sec = job->wait_sec + job->done_sec / pace;
	return balance->gain_sec > balance->loss_sec &&
	       run_sec <= job->time_limit_sec &&
	       now_sec + job->wait_sec + run_sec <= to->rises_sec;
}
