/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The differences between Slurm's versions in its limits on a job's nodes. */

#ifndef LBHOA_CONTROLLER_COMPAT_LIMITS_H
#define LBHOA_CONTROLLER_COMPAT_LIMITS_H

#include "controller/compat.h"

#include "src/common/assoc_mgr.h"
#include "src/slurmctld/acct_policy.h"

#if LB_SLURM_FROM(24, 5)
#include "src/stepmgr/gres_stepmgr.h"
#define lb_add_whole_node_gres gres_stepmgr_job_select_whole_node
#define lb_count_gres gres_stepmgr_set_job_tres_cnt
#else
#include "src/slurmctld/gres_ctld.h"
#define lb_add_whole_node_gres gres_ctld_job_select_whole_node
#define lb_count_gres gres_ctld_set_job_tres_cnt
#endif

/* SlurmctldParameters=max_powered_nodes, and the nodes that it counts. */
#if LB_SLURM_FROM(24, 5)
#pragma weak max_powered_nodes
#pragma weak power_up_node_bitmap
#define lb_most_powered_nodes()                                                \
	(max_powered_nodes == NO_VAL ? INFINITE64 : max_powered_nodes)
#define lb_powered_nodes() power_up_node_bitmap
#else
#define lb_most_powered_nodes() INFINITE64
#define lb_powered_nodes() NULL
#endif

#endif
