/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The files of /proc and /sys, in which users choose the names of processes,
 * cgroups and mounts. The input is as in testsuite/unit/test_agent_trees.c.
 */

#include <ftw.h>
#include <limits.h>
#include <sys/stat.h>

#include "agent/sampler.h"
#include "fuzz.h"

#define DIRECTIVE "@file "
#define STEP_SEC 20

static int remove_entry(const char *path, const struct stat *status, int kind,
			struct FTW *walk)
{
	(void) status, (void) kind, (void) walk;
	return remove(path);
}

static FILE *create(const char *root, const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", root, name);
	for (char *at = path + strlen(root) + 1; (at = strchr(at, '/'));
	     *at++ = '/') {
		*at = '\0';
		mkdir(path, 0700);
	}
	return fopen(path, "w");
}

static void take(lb_sampler_t *sampler, double now_sec)
{
	lb_sample_t sample;

	lb_sampler_take(sampler, now_sec, 0, &sample);
	assert(!(sample.values[LB_OTHER_SHARE] > 1));
	assert(!(sample.values[LB_JOBS_SHARE] > 1));
}

void fuzz_kernel(fuzz_input_t *input)
{
	char *rest = input->text, *line, *root;
	lb_sampler_t *sampler;
	double now_sec = 0;
	FILE *file = NULL;

	/* No path may lead out of the folder. */
	if (strstr(rest, ".."))
		return;
	if (asprintf(&root, "%s/lbhoa-fuzz-XXXXXX",
		     getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir) < 0 ||
	    !mkdtemp(root) || !(sampler = lb_sampler_create(root, NULL)))
		abort();
	while ((line = strsep(&rest, "\n"))) {
		if (*line != '@') {
			fprintf(file ? file : fuzz_sink, "%s\n", line);
			continue;
		}
		if (file)
			fclose(file);
		file = NULL;
		if (!strncmp(line, DIRECTIVE, strlen(DIRECTIVE)))
			file = create(root, line + strlen(DIRECTIVE));
		else
			take(sampler, now_sec += STEP_SEC);
	}
	if (file)
		fclose(file);
	lb_sampler_destroy(sampler);
	nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	free(root);
}
