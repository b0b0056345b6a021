/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into a slurmd, so that it reports the load average and the free
 * megabytes that the file $LBHOA_LOAD_FILE holds instead of this machine's.
 */

#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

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
