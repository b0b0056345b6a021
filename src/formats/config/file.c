/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char *read_stream(FILE *stream, size_t max_bytes, size_t *len)
{
	struct stat status;
	char *text;

	if (fstat(fileno(stream), &status))
		return NULL;
	if (!S_ISREG(status.st_mode)) {
		errno = S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP;
		return NULL;
	}
	if ((size_t) status.st_size > max_bytes) {
		errno = EFBIG;
		return NULL;
	}
	if (!(text = calloc((size_t) status.st_size + 1, 1)))
		return NULL;
	*len = fread(text, 1, (size_t) status.st_size, stream);
	if (!ferror(stream))
		return text;
	free(text);
	return NULL;
}

char *lb_file_read(const char *path, size_t max_bytes, size_t *len)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	FILE *stream;
	char *text;

	if (fd < 0)
		return NULL;
	if (!(stream = fdopen(fd, "r"))) {
		close(fd);
		return NULL;
	}
	text = read_stream(stream, max_bytes, len);
	fclose(stream);
	return text;
}

int lb_file_replace(const char *path, const char *text)
{
	char *draft;
	bool done;
	int fd;

	if (asprintf(&draft, "%s.XXXXXX", path) < 0)
		return -1;
	if ((fd = mkostemp(draft, O_CLOEXEC)) < 0) {
		free(draft);
		return -1;
	}
	done = dprintf(fd, "%s", text) >= 0 && !fsync(fd);
	done = !close(fd) && done && !rename(draft, path);
	if (!done)
		unlink(draft);
	free(draft);
	return done ? 0 : -1;
}
