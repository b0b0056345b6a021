/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/sbatch/options.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* As of Slurm 22.05 to 24.11. */
static const char short_with_value[] = "aAbBcCdDeFGiJLmMnNopqStwx";

/* These take no value, or one only after '='. */
static const char long_without_value[] =
	"contiguous exclusive get-user-env help hold ignore-pbs nice no-kill "
	"no-requeue oom-kill-step overcommit oversubscribe parsable propagate "
	"quiet reboot requeue resv-ports spread-job stepmgr test-only usage "
	"use-min-nodes verbose version wait x11 ";

static const char long_with_value[] =
	"account acctg-freq array batch bb bbf begin chdir cluster-constraint "
	"clusters comment constraint container container-id context core-spec "
	"cores-per-socket cpu-freq cpus-per-gpu cpus-per-task deadline "
	"delay-boot dependency distribution error exclude export export-file "
	"extra extra-node-info gid gpu-bind gpu-freq gpus gpus-per-node "
	"gpus-per-socket gpus-per-task gres gres-flags hint input job-name "
	"kill-on-invalid-dep licenses mail-type mail-user mcs-label mem "
	"mem-bind mem-per-cpu mem-per-gpu mincpus network nodefile nodelist "
	"nodes ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node "
	"ntasks-per-socket open-mode output partition power prefer priority "
	"profile qos reservation segment signal sockets-per-node switches "
	"tasks-per-node thread-spec threads-per-core time time-min tmp "
	"tres-bind tres-per-task uid wait-all-nodes wckey wrap ";

bool lb_sbatch_is_option(const char *word)
{
	return word[0] == '-' && word[1];
}

bool lb_sbatch_is_script(const char *path)
{
	struct stat info;
	char start[3] = "";
	bool is_script;
	FILE *in;

	if (stat(path, &info) || !S_ISREG(info.st_mode))
		return false;
	in = fopen(path, "re");
	if (!in)
		return false;
	is_script = fgets(start, sizeof(start), in) && !strcmp(start, "#!");
	fclose(in);
	return is_script;
}

/* sbatch takes any unambiguous start of a name, and refuses the others. */
static bool abbreviates(const char *name, size_t len, const char *list)
{
	for (; *list; list = strchr(list, ' ') + 1)
		if (len && !strncmp(name, list, len))
			return true;
	return false;
}

/*
 * SPANK plugins and later versions add options. Those are taken to have a
 * value unless an option or a script follows.
 */
static bool takes_next(const char *name, const char *next)
{
	size_t len = strlen(name);

	if (!next || abbreviates(name, len, long_without_value))
		return false;
	return abbreviates(name, len, long_with_value) ||
	       (!lb_sbatch_is_option(next) && !lb_sbatch_is_script(next));
}

static int read_long(char *const *words, lb_sbatch_options_t *options)
{
	const char *name = words[0] + 2;
	size_t len = strcspn(name, "=");
	bool separate = !name[len] && takes_next(name, words[1]);
	const char *value = separate ? words[1] : NULL;

	if (name[len])
		value = name + len + 1;
	if (abbreviates(name, len, "array "))
		options->array = value;
	else if (abbreviates(name, len, "comment "))
		options->comment = value;
	else if (abbreviates(name, len, "job-name "))
		options->job_name = value;
	else if (abbreviates(name, len, "wrap "))
		options->wrap = value;
	else if (abbreviates(name, len, "ignore-pbs "))
		options->ignore_pbs = true;
	return 1 + separate;
}

static int read_short(char *const *words, lb_sbatch_options_t *options)
{
	/* The rest of the word after -k is its optional value. */
	for (const char *c = words[0] + 1; *c && *c != 'k'; c++) {
		const char *value = c[1] ? c + 1 : words[1];

		if (!strchr(short_with_value, *c))
			continue;
		if (*c == 'a')
			options->array = value;
		if (*c == 'J')
			options->job_name = value;
		return !c[1] && words[1] ? 2 : 1;
	}
	return 1;
}

int lb_sbatch_read_option(char *const *words, lb_sbatch_options_t *options)
{
	return words[0][1] == '-' ? read_long(words, options)
				  : read_short(words, options);
}
