/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/cpu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The size of a list such as 0-3,8, or NAN. */
static double count_cpus(int root, const char *dir, const char *name)
{
	char text[4096], *at = text;
	double count = 0;

	lb_sys_text(root, dir, name, text, sizeof(text));
	while (*at >= '0' && *at <= '9') {
		double first = strtoul(at, &at, 10);
		double last = *at == '-' ? strtoul(at + 1, &at, 10) : first;

		count += last - first + 1;
		at += *at == ',';
	}
	return count > 0 ? count : NAN;
}

static double quota_cpus(int root, const lb_cgroup_t *cgroup)
{
	char dir[LB_PATH_BYTES], text[64], *end;
	double quota_usec, period_usec;

	lb_cgroup_dir(cgroup, dir);
	if (cgroup->v2) {
		lb_sys_text(root, dir, "cpu.max", text, sizeof(text));
		quota_usec = strtod(text, &end);
		period_usec = strtod(end, NULL);
	} else {
		quota_usec = lb_sys_number(root, dir, "cpu.cfs_quota_us");
		period_usec =
			quota_usec > 0
				? lb_sys_number(root, dir, "cpu.cfs_period_us")
				: 0;
	}
	return quota_usec > 0 && period_usec > 0 ? quota_usec / period_usec
						 : INFINITY;
}

/* Sets path to the cgroup that has it, if any has. */
static double tightest_quota(int root, lb_cgroup_t level, char *path)
{
	double tightest = INFINITY;

	if (!level.mounted)
		return tightest;
	do {
		double quota;

		if (!*level.path && !level.contained)
			break;
		quota = quota_cpus(root, &level);
		if (isfinite(quota) && quota <= tightest) {
			tightest = quota;
			memcpy(path, level.path, sizeof(level.path));
		}
	} while (lb_cgroup_up(&level));
	return tightest;
}

/* The nearest cpuset at or above path, or NAN. */
static double cpuset_cpus(int root, lb_cgroup_t level, const char *path)
{
	char dir[LB_PATH_BYTES];
	double count;

	if (!level.mounted)
		return NAN;
	memcpy(level.path, path, sizeof(level.path));
	do
		count = count_cpus(root, lb_cgroup_dir(&level, dir),
				   level.v2 ? "cpuset.cpus.effective"
					    : "cpuset.effective_cpus");
	while (isnan(count) && lb_cgroup_up(&level));
	return count;
}

/* Guests' time is already within user and nice. Stolen time is not use. */
static double host_used_sec(int root)
{
	double user, nice, kernel, irq, softirq;
	char text[256];

	lb_sys_text(root, "/proc", "stat", text, sizeof(text));
	if (sscanf(text, "cpu %lf %lf %lf %*f %*f %lf %lf", &user, &nice,
		   &kernel, &irq, &softirq) != 5)
		return NAN;
	return (user + nice + kernel + irq + softirq) / sysconf(_SC_CLK_TCK);
}

void lb_cpu_read(int root, const lb_cgroups_t *cgroups, lb_cpu_t *cpu)
{
	double cpus = count_cpus(root, "/sys/devices/system/cpu", "online");
	lb_cgroup_t *account = &cpu->account;
	char dir[LB_PATH_BYTES];
	double quota;

	*cpu = (lb_cpu_t){.used_sec = NAN, .account = cgroups->cpuacct};
	*account->path = '\0';
	quota = tightest_quota(root, cgroups->cpu, account->path);
	if (account->mounted && (account->contained || *account->path))
		cpu->used_sec = lb_cgroup_used_sec(
			root, lb_cgroup_dir(account, dir), account->v2);

	cpu->whole_host = isnan(cpu->used_sec);
	if (cpu->whole_host) {
		*account->path = '\0';
		cpu->used_sec = host_used_sec(root);
		cpu->capacity_cpus = cpus;
	} else {
		cpus = fmin(cpus,
			    cpuset_cpus(root, cgroups->cpuset, account->path));
		cpu->capacity_cpus = isfinite(quota) ? fmin(cpus, quota) : cpus;
	}
	cpu->quota_cpus = quota >= cpus ? INFINITY : quota;
}
