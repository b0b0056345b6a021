/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What runs inside the jobs: `lbhoa calibrate --worker=PART`. It talks with the
 * command that started it through srun, in lines. It prints
 *
 *   ready PROTOCOL JOB CPUS
 *   port PORT                   where the first of a pair listens
 *   point KIND NAME X Y
 *   taken KIND NAME PERCENT 0
 *   done
 *
 * Both of a pair read these, which keeps the secret out of process lists:
 *
 *   FIRST_NODE FIRST_ADDRESS SECOND_ADDRESS SECRET
 *   PORT
 */

#ifndef LBHOA_CLI_CALIBRATE_WORKER_H
#define LBHOA_CLI_CALIBRATE_WORKER_H

#include "cli/calibrate/options.h"

#define LB_WORKER_PROTOCOL "1"

/* The parts. */
#define LB_WORK_NETWORK "network"
#define LB_WORK_CPU "cpu"
#define LB_WORK_LIGHT "light"
#define LB_WORK_HEAVY "heavy"

/* Returns the exit status. */
int lb_worker_main(const lb_calibration_t *options);

/* About how long a part takes. */
double lb_worker_sec(const lb_calibration_t *options, const char *part);

#endif
