/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Signs reports and sends them. Logs its troubles, and outlives them. */

#ifndef LBHOA_AGENT_SENDER_H
#define LBHOA_AGENT_SENDER_H

#include "agent/options.h"

typedef struct lb_sender lb_sender_t;

/*
 * Keeps options. Both must last until the process ends, as a look-up that is
 * under way cannot be cancelled. Returns NULL if memory ran out.
 */
lb_sender_t *lb_sender_create(const lb_options_t *options);

/* Start and collect look-ups of the servers' names. Never waits. */
void lb_sender_resolve(lb_sender_t *sender, double now_sec);

/* Sets sent_usec. Returns whether the report left for any server. */
bool lb_sender_send(lb_sender_t *sender, lb_agent_report_t *report);

#endif
