/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/speeds.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#define SAME_CLASS 1.05
#define STAYS_IN_CLASS 1.08
#define SAME_RESULT 1.02
/* What a busy node's lower clock and shared cores are taken to cost at most. */
#define MOST_DISTURBANCE 1.5
#define CENTRING_STEPS 3
/* As for Speed=. */
#define LEAST_SPEED 1e-3
#define MOST_SPEED 1e6

static bool _near(double a, double b, double ratio)
{
	return a <= b * ratio && b <= a * ratio;
}

static int _compare(double a, double b)
{
	return (a > b) - (a < b);
}

static int _by_bench(const void *left, const void *right)
{
	return _compare(((const lb_node_speed_t *) left)->bench,
			((const lb_node_speed_t *) right)->bench);
}

/* Configured nodes come first. */
static int _by_unit(const void *left, const void *right)
{
	const lb_node_speed_t *a = left, *b = right;

	return _compare(b->configured / b->bench, a->configured / a->bench);
}

/* A disturbed node that is a little faster than a class still comes before it.
 */
static double _place(const lb_node_speed_t *node)
{
	return node->disturbed ? node->bench / SAME_CLASS : node->bench;
}

static int _by_place(const void *left, const void *right)
{
	return _compare(_place(left), _place(right));
}

/*
 * Load only slows the benchmark. Taken as it is, it would split equal hardware
 * into classes; ignored, it would hide a node that is much faster or slower.
 */
static void _excuse_disturbed(lb_node_speed_t *speeds, size_t count)
{
	double above = INFINITY;

	qsort(speeds, count, sizeof(*speeds), _by_place);
	for (size_t n = count; n--;) {
		if (speeds[n].disturbed &&
		    above <= speeds[n].bench * MOST_DISTURBANCE)
			speeds[n].bench = above;
		above = speeds[n].bench;
	}
}

static bool _belongs(const lb_node_speed_t *node, const lb_node_speed_t *centre)
{
	bool belonged = node->speed > 0 && node->speed == centre->speed;

	return _near(node->bench, centre->bench,
		     belonged ? STAYS_IN_CLASS : SAME_CLASS);
}

/*
 * Gives all of a class its median's bench and last result. The search starts
 * at the middle and moves to where the nodes are, so that a class is not cut
 * in two from its edge. Each side has at most about half.
 */
static void _form_classes(lb_node_speed_t *speeds, size_t count)
{
	size_t centre, first, end;

	if (!count)
		return;
	centre = (count - 1) / 2;
	for (int step = 1;; step++) {
		for (first = centre;
		     first && _belongs(&speeds[first - 1], &speeds[centre]);)
			first--;
		for (end = centre + 1;
		     end < count && _belongs(&speeds[end], &speeds[centre]);)
			end++;
		if (step == CENTRING_STEPS)
			break;
		centre = (first + end - 1) / 2;
	}
	for (size_t n = first; n < end; n++) {
		speeds[n].bench = speeds[centre].bench;
		speeds[n].speed = speeds[centre].speed;
	}
	_form_classes(speeds, first);
	_form_classes(speeds + end, count - end);
}

/* The bench of speed 1 by the median configured node; 0 if there is none. */
static double _configured_unit(lb_node_speed_t *speeds, size_t count)
{
	size_t configured = 0;
	double unit;

	for (size_t n = 0; n < count; n++)
		configured += speeds[n].configured > 0;
	if (!configured)
		return 0;
	qsort(speeds, count, sizeof(*speeds), _by_unit);
	unit = speeds[configured / 2].bench / speeds[configured / 2].configured;
	qsort(speeds, count, sizeof(*speeds), _by_bench);
	return unit;
}

/* A class keeps speed 1 while it reaches into the middle third. */
static double _median_unit(const lb_node_speed_t *speeds, size_t count)
{
	for (size_t n = count / 3; n < count - count / 3; n++)
		if (speeds[n].speed == 1)
			return speeds[n].bench;
	return speeds[(count - 1) / 2].bench;
}

static double _class_speed(const lb_node_speed_t *class, size_t count,
			   double unit)
{
	double speed = class->bench / unit;

	for (size_t n = 0; n < count; n++)
		if (_near(class[n].configured, speed, SAME_CLASS))
			return class[n].configured;
	if (speed != 1 && _near(class->speed, speed, SAME_RESULT))
		return class->speed;
	return fmin(fmax(speed, LEAST_SPEED), MOST_SPEED);
}

void lb_speeds_scale(lb_node_speed_t *speeds, size_t count)
{
	double unit;

	if (!count)
		return;
	_excuse_disturbed(speeds, count);
	qsort(speeds, count, sizeof(*speeds), _by_bench);
	_form_classes(speeds, count);
	if (!(unit = _configured_unit(speeds, count)))
		unit = _median_unit(speeds, count);
	for (size_t first = 0, end; first < count; first = end) {
		double speed;

		for (end = first + 1;
		     end < count && speeds[end].bench == speeds[first].bench;)
			end++;
		speed = _class_speed(speeds + first, end - first, unit);
		for (size_t n = first; n < end; n++)
			speeds[n].speed = speed;
	}
}
