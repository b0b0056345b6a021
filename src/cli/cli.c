/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/cli.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/label.h"

void lb_cli_warn(const char *format, ...)
{
	char message[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	fprintf(stderr, "lbhoa: %s\n", lb_label(message, INT_MAX).text);
}

void lb_cli_point_to_help(const char *command)
{
	fprintf(stderr, "Try '%s --help'.\n", command);
}

const char *lb_cli_input_name(const char *path)
{
	return strcmp(path, "-") ? path : "standard input";
}

bool lb_cli_is_same_file(const char *a, const char *b)
{
	struct stat x, y;

	return a && b && !stat(a, &x) && !stat(b, &y) && S_ISREG(x.st_mode) &&
	       x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}
