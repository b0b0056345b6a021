/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/calibrate/kernels.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "system/clock.h"

/* A round takes some 20 us of computing, or 500 us of exchanging. */
#define PAIRS 1024
#define KEYS (1 << 18)
#define BUCKET_BITS 10
#define LOAD_PERIOD_SEC 0.02

typedef struct thread thread_t;

typedef struct {
	thread_t *threads; /* the kernel's, then the load's */
	unsigned kernel_threads;
	double sec;
	pthread_barrier_t start, step;
	bool last_round;
	atomic_bool load_ends;
} team_t;

struct thread {
	team_t *team;
	pthread_t id;
	void (*body)(thread_t *self, double start_sec);
	double duty;
	uint32_t *keys;
	double rounds, wall_sec, cpu_sec;
	volatile double result; /* keeps the work from being optimised away */
};

const char *lb_kernel_name(lb_kernel_t kernel)
{
	return kernel == LB_KERNEL_COMPUTE ? "compute" : "exchange";
}

static uint32_t draw(uint64_t *state)
{
	*state = *state * 6364136223846793005U + 1442695040888963407U;
	return *state >> 32;
}

static double cpu_sec(void)
{
	return lb_clock_sec(CLOCK_THREAD_CPUTIME_ID);
}

/* As in NPB's EP: normal deviates by the polar method, with nothing shared. */
static double draw_deviates(uint64_t *state)
{
	double sum = 0;

	for (int pair = 0; pair < PAIRS; pair++) {
		double x = draw(state) * 0x1p-31 - 1;
		double y = draw(state) * 0x1p-31 - 1;
		double square = x * x + y * y;

		if (square > 0 && square <= 1)
			sum += (x + y) * sqrt(-2 * log(square) / square);
	}
	return sum;
}

static void compute(thread_t *self, double start_sec)
{
	uint64_t state = self - self->team->threads;
	double rounds = 0, sum = 0;

	do {
		sum += draw_deviates(&state);
		rounds++;
	} while (lb_now_sec() - start_sec < self->team->sec);
	self->rounds = rounds;
	self->result = sum;
}

/* As in NPB's IS: each thread hands keys to every other, and all keep step. */
static void exchange(thread_t *self, double start_sec)
{
	team_t *team = self->team;
	size_t rank = self - team->threads, share = KEYS / team->kernel_threads;
	uint32_t buckets[1 << BUCKET_BITS] = {0};
	uint64_t state = rank;

	do {
		for (size_t k = 0; k < KEYS; k++)
			self->keys[k] = draw(&state) >> (32 - BUCKET_BITS);
		pthread_barrier_wait(&team->step);
		for (size_t t = 0; t < team->kernel_threads; t++)
			for (size_t k = 0; k < share; k++)
				buckets[team->threads[t]
						.keys[rank * share + k]]++;
		if (!rank)
			team->last_round =
				lb_now_sec() - start_sec >= team->sec;
		pthread_barrier_wait(&team->step);
		self->rounds++;
	} while (!team->last_round);
	self->result = buckets[0];
}

/* Wants its share of each period. What it is denied, it does not make up. */
static void load(thread_t *self, double start_sec)
{
	uint64_t state = 0;

	while (!self->team->load_ends) {
		double until_sec = cpu_sec() + self->duty * LOAD_PERIOD_SEC,
		       left;

		while (cpu_sec() < until_sec && !self->team->load_ends)
			self->result = draw_deviates(&state);
		start_sec += LOAD_PERIOD_SEC;
		left = start_sec - lb_now_sec();
		if (left > 0)
			nanosleep(&(struct timespec){0, (long) (left * 1e9)},
				  NULL);
		else
			start_sec -= left;
	}
}

static void *run(void *arg)
{
	thread_t *self = arg;
	double start_sec, start_cpu_sec;

	if (self->keys)
		memset(self->keys, 1, KEYS * sizeof(*self->keys));
	pthread_barrier_wait(&self->team->start);
	start_sec = lb_now_sec();
	start_cpu_sec = cpu_sec();
	self->body(self, start_sec);
	self->cpu_sec = cpu_sec() - start_cpu_sec;
	self->wall_sec = lb_now_sec() - start_sec;
	return NULL;
}

static void *allocate(size_t count, size_t bytes)
{
	void *memory = calloc(count, bytes);

	if (!memory)
		exit(lb_cli_fail("out of memory"));
	return memory;
}

lb_trial_t lb_kernel_trial(lb_kernel_t kernel, unsigned threads,
			   double load_cpus, double sec)
{
	/* Whole busy threads and a rest, as other people's programs are. */
	unsigned count = threads + (unsigned) ceil(load_cpus);
	team_t team = {allocate(count, sizeof(thread_t)), threads, .sec = sec};
	lb_trial_t trial = {0};

	pthread_barrier_init(&team.start, NULL, count);
	pthread_barrier_init(&team.step, NULL, threads);
	for (unsigned t = 0; t < count; t++) {
		thread_t *thread = &team.threads[t];
		int error;

		*thread = (thread_t){&team, .body = compute};
		if (t >= threads) {
			thread->body = load;
			thread->duty = fmin(load_cpus - (t - threads), 1);
		} else if (kernel == LB_KERNEL_EXCHANGE) {
			thread->body = exchange;
			thread->keys = allocate(KEYS, sizeof(*thread->keys));
		}
		if ((error = pthread_create(&thread->id, NULL, run, thread)))
			exit(lb_cli_fail("cannot start %u threads: %s", count,
					 strerror(error)));
	}
	for (unsigned t = 0; t < count; t++) {
		const thread_t *thread = &team.threads[t];

		team.load_ends = t >= threads;
		pthread_join(thread->id, NULL);
		if (t < threads) {
			trial.rounds_per_sec +=
				thread->rounds / thread->wall_sec;
			trial.cpu_share +=
				thread->cpu_sec / thread->wall_sec / threads;
		}
	}
	for (unsigned t = 0; t < count; t++)
		free(team.threads[t].keys);
	pthread_barrier_destroy(&team.start);
	pthread_barrier_destroy(&team.step);
	free(team.threads);
	return trial;
}
