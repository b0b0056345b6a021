/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The load table as the planner sees it, through lb_board_t. */

#ifndef LBHOA_SELECT_FOR_PLANNER_H
#define LBHOA_SELECT_FOR_PLANNER_H

#include "controller/board.h"

lb_settings_t *lb_hold_settings(void);
lb_job_type_t lb_learned_type_of(const job_record_t *job,
				 const lb_config_t *config);
lb_job_type_t lb_app_type_of(const job_record_t *job);
void lb_apply_load(lb_host_t *hosts, uint32_t count);
void lb_drop_closed(const job_record_t *job, const lb_demand_t *demand,
		    bitstr_t *nodes);

#endif
