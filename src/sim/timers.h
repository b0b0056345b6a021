/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A fixed set of timers. Those due at one moment go off by their numbers. */

#ifndef LBHOA_SIM_TIMERS_H
#define LBHOA_SIM_TIMERS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
	double at_sec;
	uint32_t id;
} lb_timer_t;

typedef struct {
	lb_timer_t *heap; /* from 1 */
	uint32_t *place;  /* by id; 0 if it is not set */
	uint32_t count;
} lb_timers_t;

/* Returns 0, or -1 without memory. Close it in either case. */
int lb_timers_open(lb_timers_t *timers, uint32_t id_count);
void lb_timers_close(lb_timers_t *timers);

/* INFINITY unsets it, and is the time of one that is not set. */
void lb_timers_set(lb_timers_t *timers, uint32_t id, double at_sec);
double lb_timers_due_sec(const lb_timers_t *timers, uint32_t id);

/* Sets it, unless it is due sooner. */
void lb_timers_hasten(lb_timers_t *timers, uint32_t id, double at_sec);

/* Takes the earliest, if any is set. */
bool lb_timers_next(lb_timers_t *timers, lb_timer_t *timer);

#endif
