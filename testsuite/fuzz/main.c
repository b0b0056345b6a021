/* SPDX-License-Identifier: GPL-2.0-or-later */
/* libFuzzer's entry points. It leaves --target=NAME to us. */

#include <errno.h>
#include <locale.h>
#include <sys/mman.h>
#include <unistd.h>

#include "formats/vector.h"
#include "fuzz.h"

#define OPTION "--target="
#define CUT "\n====\n"
#define MAX_ITEMS 20000
#define ENTRY(name) {#name, fuzz_##name},

static const struct {
	const char *name;
	void (*run)(fuzz_input_t *input);
} targets[] = {FUZZ_TARGETS(ENTRY)};

FILE *fuzz_sink;
static void (*run_target)(fuzz_input_t *input);
static const char *included;
static char file_path[32];
static int file;

const char *fuzz_file(const char *data, size_t len)
{
	if (ftruncate(file, 0) || pwrite(file, data, len, 0) != (ssize_t) len)
		abort();
	return file_path;
}

char *__real_lb_file_read(const char *path, size_t max_bytes, size_t *len);

char *__wrap_lb_file_read(const char *path, size_t max_bytes, size_t *len)
{
	if (!strcmp(path, file_path))
		return __real_lb_file_read(path, max_bytes, len);
	errno = included ? EFBIG : ENOENT;
	if (!included || (*len = strlen(included)) > max_bytes)
		return NULL;
	return strdup(included);
}

void *__real_lb_vector_grow(lb_vector_t *vector, size_t count,
			    size_t item_bytes, lb_error_t *err);

/* A short input may rightly ask for millions of jobs. Here memory runs out. */
void *__wrap_lb_vector_grow(lb_vector_t *vector, size_t count,
			    size_t item_bytes, lb_error_t *err)
{
	if (vector->count + count <= MAX_ITEMS)
		return __real_lb_vector_grow(vector, count, item_bytes, err);
	lb_fail(err, "out of memory");
	return NULL;
}

/* Under AddressSanitizer, a block of a megabyte costs more than the parsing. */
void __wrap_csv_set_blk_size(void *parser, size_t bytes)
{
	(void) parser, (void) bytes;
}

/* Without a target it lists them all. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	for (int a = 1; a < *argc; a++)
		for (size_t t = 0; t < COUNT(targets); t++)
			if (!strncmp((*argv)[a], OPTION, strlen(OPTION)) &&
			    !strcmp((*argv)[a] + strlen(OPTION),
				    targets[t].name))
				run_target = targets[t].run;
	if (!run_target) {
		for (size_t t = 0; t < COUNT(targets); t++)
			puts(targets[t].name);
		exit(*argc > 1 ? 2 : 0);
	}
	setlocale(LC_CTYPE, "C.UTF-8");
	file = memfd_create("input", 0);
	fuzz_sink = fopen("/dev/null", "w");
	assert(file >= 0 && fuzz_sink);
	snprintf(file_path, sizeof(file_path), "/proc/self/fd/%d", file);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
	char *text = strndup((const char *) data, len);
	char *cut = strstr(text, CUT);
	fuzz_input_t input = {.data = (const char *) data,
			      .len = len,
			      .text = cut ? strndup(text, cut + 1 - text)
					  : strdup(text),
			      .second = cut ? strdup(cut + strlen(CUT)) : NULL};

	included = input.second;
	run_target(&input);
	free(input.text);
	free(input.second);
	free(text);
	return 0;
}
