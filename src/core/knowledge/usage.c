/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/usage.h"

#include <math.h>

/* A full Ethernet frame: traffic that fills a link comes in those. */
#define PACKET_BITS (1514 * 8.0)
/* Over less time, the clock's ticks and the network's delay distort a rate. */
#define LEAST_WINDOW_SEC 1.0
/* CPU time comes in ticks, so an honest job may seem a little over. */
#define CPU_SLACK 1.05

static const lb_step_use_t *_find(const lb_steps_t *steps, uint64_t id)
{
	for (size_t s = 0; s < steps->count; s++)
		if (steps->of[s].id == id)
			return &steps->of[s];
	return NULL;
}

/*
 * A process that comes or goes while it is counted puts one sample far off,
 * which makes one rate too high and its neighbour too low. So where that can
 * happen, a rate needs the word of the one before it.
 */
static double _believed_rate(const lb_step_use_t *old,
			     const lb_step_use_t *step, lb_counter_t counter)
{
	double rate = step->rates[counter], earlier = old->rates[counter];

	if (!(rate >= 0))
		return NAN;
	if (counter < LB_COUNTER_PACKETS_IN || !step->processes)
		return rate;
	if (step->processes == old->processes)
		return earlier < 0 ? NAN : rate;
	return earlier >= 0 ? fmin(rate, earlier) : NAN;
}

static void _add(double *sum, double value)
{
	if (!isnan(value))
		*sum = isnan(*sum) ? value : *sum + value;
}

static void _tally(double values[LB_USAGE_COUNT], lb_counter_t counter,
		   double rate)
{
	if (counter == LB_COUNTER_CPU_SEC)
		_add(&values[LB_USED_CPUS], rate);
	else if (counter == LB_COUNTER_FILE_BYTES)
		_add(&values[LB_USED_FILE_BPS], 8 * rate);
	else if (counter <= LB_COUNTER_PACKETS_OUT)
		values[LB_USED_PACKETS] = fmax(values[LB_USED_PACKETS], rate);
	else
		values[LB_USED_NET_BPS] =
			fmax(values[LB_USED_NET_BPS], 8 * rate);
}

lb_usage_t lb_usage_learn(const lb_steps_t *before, lb_steps_t *steps,
			  double now_sec, double life_sec)
{
	double values[LB_USAGE_COUNT], window_sec = 0;
	lb_usage_t usage = {0};

	for (lb_usage_kind_t u = 0; u < LB_USAGE_COUNT; u++)
		values[u] = NAN;
	for (size_t s = 0; s < steps->count; s++) {
		lb_step_use_t *step = &steps->of[s];
		const lb_step_use_t *old = _find(before, step->id);
		double span_sec = old ? step->at_sec - old->at_sec : 0;

		_add(&values[LB_USED_MB], step->resident_mb);
		window_sec = fmax(window_sec, span_sec);
		for (lb_counter_t c = 0; c < LB_COUNTER_COUNT; c++) {
			step->rates[c] = NAN;
			if (!old || span_sec < LEAST_WINDOW_SEC)
				continue;
			step->rates[c] =
				(step->counters[c] - old->counters[c]) /
				span_sec;
			_tally(values, c, _believed_rate(old, step, c));
		}
	}
	for (lb_usage_kind_t u = 0; u < LB_USAGE_COUNT; u++) {
		/* Traffic hardly shows a job that began late in the window. */
		double age_sec = u >= LB_USED_PACKETS ? window_sec / 2 : 0;

		if (!isnan(values[u]))
			usage.of[u] =
				(lb_sample_t){values[u], now_sec - age_sec,
					      life_sec + age_sec};
	}
	return usage;
}

lb_usage_t lb_usage_current(const lb_usage_t *usage, const lb_tenancy_t *node)
{
	lb_usage_t current = {0};

	for (lb_usage_kind_t u = 0; u < LB_USAGE_COUNT; u++) {
		/*
		 * The CPUs and memory of a job that has ended are free. Traffic
		 * is nobody's, and a node with many short jobs would never show
		 * any if each end dropped it.
		 */
		double since_sec = u <= LB_USED_MB ? node->job_ended_sec : 0;

		if (node->held_cpus &&
		    usage->of[u].at_sec > fmax(since_sec, node->empty_sec))
			current.of[u] = usage->of[u];
	}
	return current;
}

lb_reading_t lb_usage_reading(const lb_usage_t *usage, const lb_tenancy_t *node)
{
	lb_sample_t cpus = usage->of[LB_USED_CPUS];
	lb_sample_t memory = usage->of[LB_USED_MB];
	lb_sample_t net = usage->of[LB_USED_PACKETS];
	lb_reading_t reading = {0};

	if (node->cpus && cpus.value > CPU_SLACK * node->held_cpus) {
		cpus.value =
			fmin((cpus.value - node->held_cpus) / node->cpus, 1);
		reading.of[LB_BUSY] = cpus;
	}
	memory.value = fmax(node->memory_mb - memory.value, 0);
	reading.of[LB_AVAIL_MB] = memory;
	/* Lustre's traffic crosses the interfaces too, so they are not added.
	 */
	net.value *= PACKET_BITS;
	if (!(net.life_sec > 0) || usage->of[LB_USED_NET_BPS].value > net.value)
		net = usage->of[LB_USED_NET_BPS];
	net.value = fmin(net.value / node->bandwidth_bps, 1);
	reading.of[LB_NET_USED] = net;
	return reading;
}
