/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One process that answers for thousands of nodes, so that a real slurmctld can
 * be measured at scale. It runs nothing: a job ends when its work, divided by
 * its node's speed, has passed. The work is one of the batch script's
 * arguments, which an array's tasks take in turn.
 *
 * Usage: bench_many_nodes PORT CPUS MEMORY_MB NODES SPEED...
 *
 * The nodes are n1, n2 and so on, and take the speeds in turn. It prints
 * "ready" once they have registered, then "start JOB ARRAY SECONDS" and
 * "end JOB ARRAY SECONDS", on the monotonic clock.
 */

#include "config.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/common/list.h"
#include "src/common/slurm_protocol_api.h"
#include "src/common/xmalloc.h"
#include "system/clock.h"

#define FIRST_SPEED_ARG 5
/* Real nodes report their ends side by side. */
#define REPORTERS 8
#define POLL_USEC 10000

typedef struct {
	uint32_t job_id, array_id;
	char node[16];
	double end_sec;
} run_t;

static char **speeds;
static long speed_count;
static struct xlist *runs;

static void _tell_controller(uint16_t type, void *data)
{
	slurm_msg_t msg;
	int rc;

	slurm_msg_t_init(&msg);
	msg.msg_type = type;
	msg.data = data;
	while (slurm_send_recv_controller_rc_msg(&msg, &rc, NULL))
		sleep(1);
}

static void _register_node(long number, uint16_t cpus, uint64_t memory_mb)
{
	acct_gather_energy_t energy = {0};
	char name[32];
	slurm_node_registration_status_msg_t status = {
		.node_name = name,
		.cpus = cpus,
		.cores = cpus,
		.boards = 1,
		.sockets = 1,
		.threads = 1,
		.real_memory = memory_mb,
		.free_mem = memory_mb,
		.hash_val = NO_VAL,
		.energy = &energy,
		.gres_info = init_buf(BUF_SIZE),
		.timestamp = time(NULL),
		.slurmd_start_time = time(NULL),
		.up_time = 86400,
		.version = SLURM_VERSION_STRING};

	snprintf(name, sizeof(name), "n%ld", number);
	pack16(SLURM_PROTOCOL_VERSION, status.gres_info);
	pack16(0, status.gres_info); /* kinds of GRES */
	_tell_controller(MESSAGE_NODE_REGISTRATION_STATUS, &status);
	free_buf(status.gres_info);
}

static int _has_ended(void *run, void *now_sec)
{
	return ((run_t *) run)->end_sec <= *(double *) now_sec;
}

static void *_report_ends(void *arg)
{
	for (;;) {
		double now_sec = lb_now_sec();
		run_t *run = list_remove_first(runs, _has_ended, &now_sec);
		complete_batch_script_msg_t end = {0};

		if (!run) {
			usleep(POLL_USEC);
			continue;
		}
		end.job_id = run->job_id;
		end.node_name = run->node;
		_tell_controller(REQUEST_COMPLETE_BATCH_SCRIPT, &end);
		printf("end %u %u %.3f\n", run->job_id, run->array_id,
		       lb_now_sec());
		xfree(run);
	}
	return arg;
}

static void _start(const batch_job_launch_msg_t *launch)
{
	run_t *run = xmalloc(sizeof(*run));
	long number =
		strtol(launch->nodes + strspn(launch->nodes, "n["), NULL, 10);
	uint32_t task =
		launch->array_task_id == NO_VAL ? 0 : launch->array_task_id;
	double work_sec =
		launch->argc > 1
			? strtod(launch->argv[1 + task % (launch->argc - 1)],
				 NULL)
			: 0;

	run->job_id = launch->job_id;
	run->array_id = launch->array_job_id;
	run->end_sec =
		lb_now_sec() +
		work_sec / strtod(speeds[(number - 1) % speed_count], NULL);
	snprintf(run->node, sizeof(run->node), "n%ld", number);
	printf("start %u %u %.3f\n", run->job_id, run->array_id, lb_now_sec());
	list_append(runs, run);
}

static void _answer(int fd)
{
	slurm_msg_t msg;

	slurm_msg_t_init(&msg);
	if (!slurm_receive_msg(fd, &msg, 0)) {
		if (msg.msg_type == REQUEST_BATCH_JOB_LAUNCH)
			_start(msg.data);
		slurm_send_rc_msg(&msg,
				  msg.msg_type == REQUEST_TERMINATE_JOB
					  ? ESLURMD_KILL_JOB_ALREADY_COMPLETE
					  : SLURM_SUCCESS);
	}
	slurm_free_msg_members(&msg);
	close(fd);
}

static void *_serve(void *listener)
{
	for (;;) {
		slurm_addr_t peer;
		int fd = slurm_accept_msg_conn(*(int *) listener, &peer);

		if (fd >= 0)
			_answer(fd);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	slurm_addr_t address;
	pthread_t thread;
	int listener;

	if (argc <= FIRST_SPEED_ARG) {
		fprintf(stderr,
			"usage: %s PORT CPUS MEMORY_MB NODES SPEED...\n",
			argv[0]);
		return 2;
	}
	speeds = argv + FIRST_SPEED_ARG;
	speed_count = argc - FIRST_SPEED_ARG;
	setlinebuf(stdout);
	slurm_init(NULL);
	runs = list_create(NULL);
	slurm_set_addr(&address, strtol(argv[1], NULL, 10), "127.0.0.1");
	if ((listener = slurm_init_msg_engine(&address, false)) < 0)
		fatal("cannot listen: %m");
	pthread_create(&thread, NULL, _serve, &listener);
	for (long n = 1; n <= strtol(argv[4], NULL, 10); n++)
		_register_node(n, strtol(argv[2], NULL, 10),
			       strtol(argv[3], NULL, 10));
	puts("ready");
	for (int r = 1; r < REPORTERS; r++)
		pthread_create(&thread, NULL, _report_ends, NULL);
	_report_ends(NULL);
}
