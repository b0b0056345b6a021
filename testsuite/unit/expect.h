/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compares what a reader gave with a test's table. */

#ifndef LBHOA_TEST_EXPECT_H
#define LBHOA_TEST_EXPECT_H

#include <check.h>
#include <string.h>

#include "core/error.h"

/* If wanted starts with '!', the rest is a part of the expected error. */
static inline void expect(const char *wanted, int rc, const char *result,
			  const lb_error_t *err)
{
	if (*wanted == '!')
		ck_assert_msg(rc && strstr(err->text, wanted + 1),
			      "wanted '%s', got '%s'", wanted,
			      rc ? err->text : result);
	else
		ck_assert_str_eq(rc ? err->text : result, wanted);
}

#endif
