/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What every Check program does in main(). */

#ifndef LBHOA_TEST_SUITE_H
#define LBHOA_TEST_SUITE_H

#include <check.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/* Returns the program's exit status. */
static inline int run_suite(const char *name, TCase *cases)
{
	Suite *suite = suite_create(name);
	SRunner *runner = srunner_create(suite);
	int failed;

	tcase_set_timeout(cases, 600);
	suite_add_tcase(suite, cases);
	srunner_run_all(runner, CK_NORMAL);
	failed = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failed != 0;
}

#endif
