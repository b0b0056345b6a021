/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The log, on standard error. */

#ifndef LBHOA_AGENT_LOG_H
#define LBHOA_AGENT_LOG_H

#include <stdbool.h>

/* Something that may go wrong again and again. Starts zeroed. */
typedef struct {
	bool logged; /* and its end is not */
	double quiet_until_sec;
} lb_trouble_t;

/* What each line starts with. */
extern const char *lb_log_name;

void lb_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Logs a trouble once while it lasts, and rarely if it comes and goes. */
void lb_trouble_begin(lb_trouble_t *trouble, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Whether the trouble was logged, so that its end should be. */
bool lb_trouble_end(lb_trouble_t *trouble);

#endif
