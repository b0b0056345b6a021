/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/interrupt.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t interrupted;

static void note_signal(int number)
{
	interrupted = number;
}

void lb_catch_interrupts(void)
{
	static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
	struct sigaction action = {.sa_handler = note_signal}, before;

	for (size_t n = 0; n < sizeof(numbers) / sizeof(*numbers); n++)
		/* Under nohup, the work is meant to go on. */
		if (!sigaction(numbers[n], NULL, &before) &&
		    (numbers[n] != SIGHUP || before.sa_handler != SIG_IGN))
			sigaction(numbers[n], &action, NULL);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
}

bool lb_interrupted(void)
{
	return interrupted;
}
