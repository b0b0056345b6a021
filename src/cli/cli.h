/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the subcommands of `lbhoa` share. */

#ifndef LBHOA_CLI_CLI_H
#define LBHOA_CLI_CLI_H

#include <stdbool.h>

enum {
	LB_EXIT_OK,
	LB_EXIT_FAILURE,
	LB_EXIT_USAGE
};

/* argv[0] is the subcommand's name. Each returns the exit status. */
int lb_plan_main(int argc, char **argv);
int lb_sbatch_main(int argc, char **argv);
int lb_replay_main(int argc, char **argv);
int lb_simulate_main(int argc, char **argv);
int lb_why_main(int argc, char **argv);
int lb_nodes_main(int argc, char **argv);
int lb_doctor_main(int argc, char **argv);
int lb_report_main(int argc, char **argv);
int lb_calibrate_main(int argc, char **argv);
int lb_history_main(int argc, char **argv);
int lb_app_main(int argc, char **argv);
int lb_evaluate_main(int argc, char **argv);

/* One line on standard error, free of control codes. */
void lb_cli_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Say that much, and return LB_EXIT_FAILURE. */
#define lb_cli_fail(...) (lb_cli_warn(__VA_ARGS__), LB_EXIT_FAILURE)

/* Say that much, point to the help, and return LB_EXIT_USAGE. */
#define lb_cli_usage(command, ...)                                             \
	(lb_cli_warn(__VA_ARGS__), lb_cli_point_to_help(command), LB_EXIT_USAGE)

void lb_cli_point_to_help(const char *command);

/* How a message names an input file. */
const char *lb_cli_input_name(const char *path);

/* Whether both name one regular file. Either may be NULL. */
bool lb_cli_is_same_file(const char *a, const char *b);

#endif
