/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loads texts as lbhoa.conf, in a folder that lasts for one test. */

#ifndef LBHOA_TEST_CONFIG_FIXTURE_H
#define LBHOA_TEST_CONFIG_FIXTURE_H

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/config/config.h"

#define CONF "lbhoa.conf"
#define KEPT "kept"

typedef struct {
	const char *text, *expected;
} example_t;

static char folder[32];
static lb_error_t err;
static lb_config_t *config;

static void enter_folder(void)
{
	snprintf(folder, sizeof(folder), "/tmp/lbhoa-config-XXXXXX");
	ck_assert(mkdtemp(folder) && !chdir(folder));
}

static void remove_folder(void)
{
	lb_config_free(config);
	config = NULL;
	unlink(CONF);
	unlink(KEPT);
	ck_assert_int_eq(rmdir(folder), 0);
}

static void try_load(const char *text)
{
	FILE *file = fopen(CONF, "w");

	ck_assert(file && fputs(text, file) >= 0 && !fclose(file));
	lb_config_free(config);
	config = lb_config_load_or_last_good(CONF, KEPT, &err);
}

/* By way of the kept copy, so that each example tests that too. */
static void load(const char *text)
{
	try_load(text);
	ck_assert_msg(config && !*err.text, "%s", err.text);
	try_load("broken");
	ck_assert(config && *err.text);
}

static void expect_error(const char *text, const char *part)
{
	try_load(text);
	ck_assert_msg(strstr(err.text, part), "got: %s", err.text);
}

#endif
