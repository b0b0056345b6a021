/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/files.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int open_file(int root, const char *dir, const char *name, int flags)
{
	char path[LB_PATH_BYTES];
	int len = snprintf(path, sizeof(path), ".%s/%s", dir, name);

	if (len < 0 || (size_t) len >= sizeof(path))
		return -1;
	return openat(root, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | flags);
}

bool lb_sys_text(int root, const char *dir, const char *name, char *text,
		 size_t size)
{
	int fd = open_file(root, dir, name, 0);
	ssize_t len = 0;

	if (fd >= 0) {
		len = read(fd, text, size - 1);
		close(fd);
	}
	text[len > 0 ? len : 0] = '\0';
	return len > 0;
}

static double leading_number(const char *text)
{
	char *end;
	double value = strtod(text, &end);

	return end != text && isfinite(value) ? value : NAN;
}

double lb_sys_number(int root, const char *dir, const char *name)
{
	char text[64];

	lb_sys_text(root, dir, name, text, sizeof(text));
	return leading_number(text);
}

bool lb_sys_exists(int root, const char *dir, const char *name)
{
	int fd = open_file(root, dir, name, O_PATH);

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

FILE *lb_sys_stream(int root, const char *dir, const char *name)
{
	int fd = open_file(root, dir, name, 0);
	FILE *stream = fd < 0 ? NULL : fdopen(fd, "r");

	if (!stream && fd >= 0)
		close(fd);
	return stream;
}

DIR *lb_sys_list(int root, const char *dir, const char *name)
{
	int fd = open_file(root, dir, name, O_DIRECTORY);
	DIR *list = fd < 0 ? NULL : fdopendir(fd);

	if (!list && fd >= 0)
		close(fd);
	return list;
}

double lb_keyed_number(const char *text, const char *key)
{
	size_t len = strlen(key);

	for (const char *at = text; (at = strstr(at, key)); at += len)
		if ((at == text || at[-1] == '\n') && at[len] == ' ')
			return leading_number(at + len);
	return NAN;
}

double lb_counter_gain(double *last, double now)
{
	double gain = now - *last;

	*last = now;
	return gain >= 0 ? gain : NAN;
}
