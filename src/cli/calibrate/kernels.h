/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Two small parallel programs, and the load under which they are timed. */

#ifndef LBHOA_CLI_CALIBRATE_KERNELS_H
#define LBHOA_CLI_CALIBRATE_KERNELS_H

typedef enum {
	LB_KERNEL_COMPUTE,
	LB_KERNEL_EXCHANGE,
	LB_KERNEL_COUNT
} lb_kernel_t;

typedef struct {
	double rounds_per_sec;
	double cpu_share; /* of their time, that the kernel's threads ran */
} lb_trial_t;

const char *lb_kernel_name(lb_kernel_t kernel);

/*
 * Runs the kernel beside load that would keep load_cpus busy. Exits if threads
 * or memory cannot be had.
 */
lb_trial_t lb_kernel_trial(lb_kernel_t kernel, unsigned threads,
			   double load_cpus, double sec);

#endif
