/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The log and the counts. Any thread may call these. */

#ifndef LBHOA_DAEMON_LOG_H
#define LBHOA_DAEMON_LOG_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
	LB_COUNT_ACCEPTED,
	LB_COUNT_PUBLISHED,
	LB_COUNT_ANSWERED,
	LB_COUNT_POLLED,
	LB_COUNT_RECORDED,
	LB_COUNT_STUDIED,
	/* Reports that were not taken. */
	LB_COUNT_OVERSIZED,
	LB_COUNT_FORGED,
	LB_COUNT_EXPIRED,
	LB_COUNT_REPLAYED,
	LB_COUNT_WRONG_USER,
	LB_COUNT_MALFORMED,
	LB_COUNT_UNKNOWN_NODE,
	LB_COUNT_WRONG_ADDRESS,
	LB_COUNT_UNRESOLVED,
	LB_COUNT_NO_MUNGE,
	LB_COUNT_LOST,
	/* Other trouble that may repeat. */
	LB_COUNT_QUERY_REFUSED,
	LB_COUNT_QUERY_DROPPED,
	LB_COUNT_WRITE_FAILED,
	LB_COUNT_POLL_FAILED,
	LB_COUNT_HISTORY_FAILED,
	LB_COUNT_CATALOGUE_FAILED,
	LB_COUNT_NO_SLURMDBD,
	LB_COUNT_NO_SLURMCTLD,
	LB_COUNT_HTTP_DROPPED,
	LB_COUNT_NO_SLURMRESTD,
	/* Replies over HTTP. */
	LB_COUNT_HTTP_ANSWERED,
	LB_COUNT_HTTP_REFUSED,
	LB_COUNT_KINDS
} lb_count_t;

/* Before any thread starts. */
void lb_log_use_json(void);

/* One line, with '?' for all that is not printable ASCII. */
void lb_log(const char *event, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

void lb_count(lb_count_t kind, uint64_t more);

/* Counts one, and logs it unless one of its kind was logged lately. */
void lb_complain(lb_count_t kind, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

const char *lb_count_name(lb_count_t kind);
void lb_counts_read(uint64_t copy[LB_COUNT_KINDS]);
void lb_log_counts(void);

#endif
