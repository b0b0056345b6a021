/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Other programs: running one, and quoting a word for the shell. */

#ifndef LBHOA_CLI_SHELL_H
#define LBHOA_CLI_SHELL_H

#include <stdbool.h>

#include "formats/shell_word.h"

/*
 * Runs a command to its end, with fds as its standard input, output and error.
 * Apart, it gets no signals from the terminal. Returns 0 with its wait status,
 * or an errno value.
 */
int lb_shell_run(char **command, const int fds[3], bool apart, int *status);

#endif
