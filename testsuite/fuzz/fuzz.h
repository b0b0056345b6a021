/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the fuzz targets share: doc/sanitizers.md. */

#ifndef LBHOA_TESTSUITE_FUZZ_H
#define LBHOA_TESTSUITE_FUZZ_H

#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

typedef struct {
	/* Exactly the input, so that a read past its end is caught. */
	const char *data;
	size_t len;
	/* As far as any NUL, and cut in two at a line of "====". */
	char *text, *second; /* second may be NULL */
} fuzz_input_t;

/* Each has its first inputs in the folder seeds/NAME. */
#define FUZZ_TARGETS(X)                                                        \
	X(hints)                                                               \
	X(config)                                                              \
	X(agent_report)                                                        \
	X(app_file)                                                            \
	X(plan_file)                                                           \
	X(load_file)                                                           \
	X(learned)                                                             \
	X(status)                                                              \
	X(notes)                                                               \
	X(instance)                                                            \
	X(tables)                                                              \
	X(script)                                                              \
	X(calibration)                                                         \
	X(results)                                                             \
	X(trace)                                                               \
	X(workload)                                                            \
	X(simulate)                                                            \
	X(fleet)                                                               \
	X(plugin_file)                                                         \
	X(kernel)                                                              \
	X(inquiry)                                                             \
	X(description)                                                         \
	X(catalogue)                                                           \
	X(http)                                                                \
	X(ledger)                                                              \
	X(worker)                                                              \
	X(options)

#define FUZZ_DECLARE(name) void fuzz_##name(fuzz_input_t *input);
FUZZ_TARGETS(FUZZ_DECLARE)

/* For options.c, whose other headers have some of calibrate's names. */
void fuzz_calibrate_options(int argc, char **argv);

/*
 * The path of a file with this content, until the next call. Whatever it
 * Includes is the input's second part, and never a file of the machine.
 */
const char *fuzz_file(const char *data, size_t len);

/* A stream that drops what it is given. */
extern FILE *fuzz_sink;

/* For each failure: a refusal must name a cause. */
static inline void fuzz_refused(const lb_error_t *err)
{
	assert(err->text[0]);
}

/* A line that SystemComment and sacct's output can carry. */
static inline void fuzz_check_comment(const char *text)
{
	for (; *text; text++)
		assert(*text >= ' ' && *text <= '~' && *text != '|');
}

#endif
