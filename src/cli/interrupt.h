/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For commands that must cancel their jobs before they end. */

#ifndef LBHOA_CLI_INTERRUPT_H
#define LBHOA_CLI_INTERRUPT_H

#include <stdbool.h>

/* From now on a signal to stop is only noted. */
void lb_catch_interrupts(void);
bool lb_interrupted(void);

#endif
