/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/calibrate/worker.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/calibrate/kernels.h"
#include "cli/calibrate/peer.h"
#include "cli/calibrate/transfer.h"
#include "cli/cli.h"
#include "core/number.h"

#define MAX_CPUS 16384
/* Of a trial's time, for each size of message. */
#define SIZE_SHARE 0.1
#define STREAM_BYTES (1 << 20)

static bool includes(const char *part, lb_series_kind_t kind)
{
	return !strcmp(part, LB_WORK_CPU) ||
	       !strcmp(part, kind == LB_SERIES_ALL_CPUS ? LB_WORK_LIGHT
							: LB_WORK_HEAVY);
}

double lb_worker_sec(const lb_calibration_t *o, const char *part)
{
	double trials = 0;

	if (!strcmp(part, LB_WORK_NETWORK))
		trials = LB_MESSAGE_SIZES * SIZE_SHARE + 1;
	for (lb_series_kind_t kind = 0; lb_series_is_cpu(kind); kind++)
		if (includes(part, kind))
			trials += LB_KERNEL_COUNT *
				  ((double) o->loads[kind].count + 1);
	return trials * o->repeats * o->trial_sec;
}

static void tell(const char *what, lb_series_kind_t kind, const char *name,
		 double x, double y)
{
	printf("%s %s %s %.9g %.6g\n", what, lb_series_kind_name(kind), name, x,
	       y);
}

/*
 * Where Slurm does not bind tasks, or gives a node fewer CPUs than it has, the
 * load would find CPUs of its own. Returns how many are kept, or 0.
 */
static unsigned keep_to_own_cpus(void)
{
	const char *given = getenv("SLURM_CPUS_ON_NODE");
	cpu_set_t set[MAX_CPUS / CPU_SETSIZE];
	uint32_t most, kept = 0;

	if (!given || !lb_read_uint32(given, strlen(given), &most) ||
	    sched_getaffinity(0, sizeof(set), set))
		return 0;
	for (size_t cpu = 0; cpu < MAX_CPUS; cpu++) {
		if (kept == most)
			CPU_CLR_S(cpu, sizeof(set), set);
		kept += CPU_ISSET_S(cpu, sizeof(set), set) != 0;
	}
	return sched_setaffinity(0, sizeof(set), set) ? 0 : kept;
}

/* Each round has its own baseline, so that drift shows as noise. */
static void step_load(const lb_calibration_t *o, lb_series_kind_t kind,
		      lb_kernel_t kernel, unsigned cpus)
{
	unsigned threads = kind == LB_SERIES_ALL_CPUS ? cpus : cpus / 2;
	const char *name = lb_kernel_name(kernel);
	const lb_loads_t *loads = &o->loads[kind];
	double share = 0;

	if (!threads)
		return;
	/* Clocks take a moment to rise. */
	lb_kernel_trial(kernel, threads, 0, o->trial_sec / 4);
	for (unsigned round = 0; round < o->repeats; round++) {
		lb_trial_t idle =
			lb_kernel_trial(kernel, threads, 0, o->trial_sec);

		share += idle.cpu_share / o->repeats;
		for (size_t l = 0; l < loads->count; l++) {
			lb_trial_t loaded = lb_kernel_trial(
				kernel, threads, cpus * loads->percent[l] / 100,
				o->trial_sec);

			tell("point", kind, name, loads->percent[l],
			     100 * (idle.rounds_per_sec /
					    loaded.rounds_per_sec -
				    1));
		}
	}
	/* The other kernel sleeps of its own accord. */
	if (kernel == LB_KERNEL_COMPUTE)
		tell("taken", kind, name, round(100 * fmax(1 - share, 0)), 0);
}

static int time_messages(const lb_calibration_t *o, int fd, lb_error_t *err)
{
	double bps;

	for (unsigned round = 0; round < o->repeats; round++) {
		for (int size = 0; size < LB_MESSAGE_SIZES; size++) {
			if (lb_transfer_time(fd, 1U << size, true,
					     SIZE_SHARE * o->trial_sec, &bps,
					     err))
				return -1;
			tell("point", LB_SERIES_PING_PONG, "ping-pong",
			     1U << size, bps);
		}
		if (lb_transfer_time(fd, STREAM_BYTES, false, o->trial_sec,
				     &bps, err))
			return -1;
		tell("point", LB_SERIES_STREAM, "stream", STREAM_BYTES, bps);
	}
	return lb_transfer_end(fd, err);
}

static int await_second(const lb_peers_t *peers, lb_error_t *err)
{
	unsigned port;
	int listener = lb_peer_listen(peers, &port, err), fd;

	if (listener < 0)
		return -1;
	printf("port %u\n", port);
	fd = lb_peer_accept(peers, listener, err);
	close(listener);
	return fd;
}

static int work_in_pair(const lb_calibration_t *o, const char *node,
			lb_error_t *err)
{
	char first[LB_NODE_NAME_BYTES], addresses[2][64], port[8];
	lb_peers_t peers;
	bool is_first;
	int fd, rc;

	if (scanf("%63s %63s %63s %64s", first, addresses[0], addresses[1],
		  peers.secret) != 4 ||
	    strlen(peers.secret) != LB_SECRET_BYTES)
		return lb_fail(err, "was not told its peer");
	is_first = !strcmp(node, first);
	peers.own = addresses[!is_first];
	peers.other = addresses[is_first];
	if (is_first)
		fd = await_second(&peers, err);
	else if (scanf("%7s", port) == 1)
		fd = lb_peer_connect(&peers, port, err);
	else
		fd = lb_fail(err, "was not told its peer's port");
	if (fd < 0)
		return -1;
	rc = is_first ? lb_transfer_serve(fd, err) : time_messages(o, fd, err);
	close(fd);
	return rc;
}

int lb_worker_main(const lb_calibration_t *o)
{
	const char *job = getenv("SLURM_JOB_ID");
	const char *node = getenv("SLURMD_NODENAME");
	bool paired = !strcmp(o->worker, LB_WORK_NETWORK);
	unsigned cpus = 0;
	lb_error_t err;

	if (!job || !node)
		return lb_cli_fail("--worker is only for calibrate's own jobs");
	if (!paired && !(cpus = keep_to_own_cpus()))
		return lb_cli_fail("%s: cannot keep to the job's CPUs", node);
	setlinebuf(stdout);
	printf("ready " LB_WORKER_PROTOCOL " %s %u\n", job, cpus);
	if (paired && work_in_pair(o, node, &err))
		return lb_cli_fail("%s: %s", node, err.text);
	for (lb_series_kind_t kind = 0; lb_series_is_cpu(kind); kind++)
		for (lb_kernel_t k = 0; k < LB_KERNEL_COUNT; k++)
			if (includes(o->worker, kind))
				step_load(o, kind, k, cpus);
	puts("done");
	return LB_EXIT_OK;
}
