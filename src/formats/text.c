/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/text.h"

#include <errno.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/cell.h"
#include "formats/vector.h"

#define MAX_BYTES ((size_t) LB_MAX_FILE_MIB << 20)
#define CHUNK_BYTES 65536

static int fail_size(lb_error_t *err)
{
	return lb_fail(err, "larger than the limit of %d MiB", LB_MAX_FILE_MIB);
}

static int read_stream(FILE *in, lb_vector_t *bytes, lb_error_t *err)
{
	struct stat info;
	size_t got;

	if (!fstat(fileno(in), &info) && (size_t) info.st_size > MAX_BYTES)
		return fail_size(err);
	do {
		char *chunk = lb_vector_grow(bytes, CHUNK_BYTES, 1, err);

		if (!chunk)
			return -1;
		got = fread(chunk, 1, CHUNK_BYTES, in);
		bytes->count -= CHUNK_BYTES - got;
		if (ferror(in))
			return lb_fail(err, "%s", strerror(errno));
		if (memchr(chunk, '\0', got))
			return lb_fail(err, "holds NUL bytes, as UTF-16 and "
					    "binary files do; save it as "
					    "UTF-8 text");
		if (bytes->count > MAX_BYTES)
			return fail_size(err);
	} while (got == CHUNK_BYTES);
	return 0;
}

int lb_text_read(const char *path, lb_text_t *text, lb_error_t *err)
{
	FILE *in = strcmp(path, "-") ? fopen(path, "re") : stdin;
	lb_vector_t bytes = {0};
	int rc;

	if (!in)
		return lb_fail(err, "%s", strerror(errno));
	rc = read_stream(in, &bytes, err);
	if (in != stdin)
		fclose(in);
	if (rc) {
		free(bytes.items);
		return -1;
	}
	/* The last chunk was short, and the rest of it is zeroed. */
	*text = (lb_text_t){bytes.items, bytes.count};
	return 0;
}

const char *lb_text_skip_bom(const char *text)
{
	return strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3;
}

const char *lb_text_start(const char *text)
{
	text = lb_text_skip_bom(text);
	return text + strspn(text, " \t\r\n");
}

bool lb_path_has_extension(const char *path, const char *extensions)
{
	const char *dot = strrchr(path, '.');

	return dot && lb_cell_is_named(dot + 1, extensions);
}

lb_number_text_t lb_number_text(double value)
{
	lb_number_text_t number;

	for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
		snprintf(number.text, sizeof(number.text), "%.*g", digits,
			 value);
		if (strtod(number.text, NULL) == value)
			break;
	}
	return number;
}
