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

/* Closes fd, and either renames the draft or removes it. */
static int finish_draft(int fd, const char *draft, const char *path,
			bool written)
{
	int cause;

	if (!close(fd) && written && !rename(draft, path))
		return 0;
	cause = errno;
	unlink(draft);
	errno = cause;
	return -1;
}

int lb_file_replace(const char *path, const char *text)
{
	char *draft;
	int fd, rc = -1;

	if (asprintf(&draft, "%s.XXXXXX", path) < 0)
		return -1;
	if ((fd = mkostemp(draft, O_CLOEXEC)) >= 0)
		rc = finish_draft(fd, draft, path,
				  dprintf(fd, "%s", text) >= 0 && !fsync(fd));
	free(draft);
	return rc;
}

int lb_file_publish(const char *path, const char *suffix, mode_t mode,
		    const char *text)
{
	char *draft;
	int fd, rc = -1;

	if (asprintf(&draft, "%s%s", path, suffix) < 0)
		return -1;
	unlink(draft);
	if ((fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) >=
	    0)
		rc = finish_draft(fd, draft, path,
				  !fchmod(fd, mode) &&
					  dprintf(fd, "%s", text) >= 0);
	free(draft);
	return rc;
}
