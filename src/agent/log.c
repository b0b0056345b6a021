/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "system/clock.h"

#define QUIET_SEC 600.0

const char *lb_log_name = "lbhoa-agent";

static void write_line(const char *format, va_list args)
{
	char text[1024];

	vsnprintf(text, sizeof(text), format, args);
	for (char *at = text; *at; at++)
		if ((unsigned char) *at < ' ')
			*at = '?';
	fprintf(stderr, "%s: %s\n", lb_log_name, text);
}

void lb_log(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	write_line(format, args);
	va_end(args);
}

void lb_trouble_begin(lb_trouble_t *trouble, const char *format, ...)
{
	double now_sec = lb_clock_sec(CLOCK_MONOTONIC);
	va_list args;

	if (trouble->logged || now_sec < trouble->quiet_until_sec)
		return;
	*trouble = (lb_trouble_t){true, now_sec + QUIET_SEC};
	va_start(args, format);
	write_line(format, args);
	va_end(args);
}

bool lb_trouble_end(lb_trouble_t *trouble)
{
	bool logged = trouble->logged;

	trouble->logged = false;
	return logged;
}
