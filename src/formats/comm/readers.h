/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reader of each form. After a failure, the caller frees what it filled. */

#ifndef LBHOA_FORMATS_COMM_READERS_H
#define LBHOA_FORMATS_COMM_READERS_H

#include "formats/comm/comm.h"

#define LB_MARKET_BANNER "%%MatrixMarket"

/* As lb_comm_parse(). */
int lb_comm_read_table(const char *text, lb_tasks_t *tasks, lb_comm_t *comm,
		       lb_error_t *err);

/* These fill vertices, which starts empty, with indices from 1. */
int lb_comm_read_metis(const char *text, lb_tasks_t *vertices, lb_comm_t *comm,
		       lb_error_t *err);
int lb_comm_read_market(const char *text, lb_tasks_t *vertices, lb_comm_t *comm,
			lb_error_t *err);

/* Rather than a table of numbers between spaces. */
bool lb_comm_looks_like_metis(const char *text);

#endif
