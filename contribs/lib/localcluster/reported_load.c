/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into a slurmd, so that it reports the load average and the free
 * megabytes that the file $LBHOA_LOAD_FILE holds instead of this machine's.
 * acct_gather_energy/pm_counters gets its watts from $LBHOA_POWER_FILE.
 */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define PM_COUNTERS "/sys/cray/pm_counters/"

FILE *fopen(const char *path, const char *mode)
{
	FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
	const char *power = getenv("LBHOA_POWER_FILE");

	if (power && !strcmp(path, PM_COUNTERS "power"))
		return real(power, mode);
	/* The plugin gives up without joules, and any rising number will do. */
	if (power && !strcmp(path, PM_COUNTERS "energy"))
		return real("/proc/uptime", mode);
	return real(path, mode);
}

int sysinfo(struct sysinfo *info)
{
	const char *path = getenv("LBHOA_LOAD_FILE");
	char line[64], *rest;
	FILE *file;

	if (syscall(SYS_sysinfo, info))
		return -1;
	if (!path || !(file = fopen(path, "re")))
		return 0;
	if (fgets(line, sizeof(line), file)) {
		info->loads[0] = info->loads[1] = info->loads[2] =
			(unsigned long) (strtod(line, &rest) *
					 (1 << SI_LOAD_SHIFT));
		info->freeram =
			(strtoul(rest, NULL, 10) << 20) / info->mem_unit;
	}
	fclose(file);
	return 0;
}
