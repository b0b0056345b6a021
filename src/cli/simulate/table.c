/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A simulation's figures, for people. */

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/report.h"
#include "cli/simulate/simulate.h"
#include "formats/label.h"

#define MAX_USERS 3
#define USER_COLUMNS 32

/* A column has one unit, which suits its first figure. */
static lb_short_text_t in_column(double sec, double first_sec)
{
	lb_short_text_t out;

	if (first_sec >= 3600)
		snprintf(out.text, sizeof(out.text), "%.2f h", sec / 3600);
	else
		snprintf(out.text, sizeof(out.text), "%.1f s", sec);
	return out;
}

static lb_short_text_t time_text(double sec)
{
	return in_column(sec, sec);
}

/* Whether the lowest Weight lacks the fastest nodes. */
static bool weights_hide_speed(const lb_fleet_t *fleet, double fastest)
{
	uint32_t lightest = UINT32_MAX, lightest_fast = UINT32_MAX;

	for (uint32_t i = 0; i < fleet->count; i++) {
		const lb_fleet_node_t *node = &fleet->nodes[i];

		if (node->weight < lightest)
			lightest = node->weight;
		if (node->speed == fastest && node->weight < lightest_fast)
			lightest_fast = node->weight;
	}
	return lightest < lightest_fast;
}

static void print_head(const lb_simulation_t *s, size_t jobs)
{
	const lb_workload_t *workload = &s->workload;
	double slowest = INFINITY, fastest = 0;
	uint64_t cpus = 0;

	for (uint32_t i = 0; i < s->fleet.count; i++) {
		cpus += s->fleet.nodes[i].cpus;
		slowest = fmin(slowest, s->fleet.nodes[i].speed);
		fastest = fmax(fastest, s->fleet.nodes[i].speed);
	}
	printf("Jobs     %zu\n", jobs);
	for (uint32_t r = 0; r < workload->skip_reason_count; r++)
		printf("Skipped  %" PRIu64 " %s\n", workload->skipped[r].count,
		       workload->skipped[r].reason);
	printf("Nodes    %u, with %" PRIu64 " CPU%s, ", s->fleet.count, cpus,
	       cpus == 1 ? "" : "s");
	if (slowest < fastest)
		printf("at speeds from %g to %g\n", slowest, fastest);
	else
		printf("at speed %g; Speed= in lbhoa.conf tells nodes apart\n",
		       fastest);
	if (weights_hide_speed(&s->fleet, fastest))
		puts("Weights  put slower nodes first, which lbhoa respects "
		     "for single jobs with no hints");
}

static void print_figures(const lb_simulation_t *s, int width)
{
	const lb_figures_t *figures = s->report.scenarios[0];
	const lb_setup_figures_t *first = figures->setups;

	printf("\n%-*s %10s %14s %7s %10s %9s %5s %6s\n", width, "Policy",
	       "Makespan", "Mean response", "Change", "95%", "Slowdown", "Held",
	       "Spread");
	for (uint32_t p = 0; p < s->options.policy_count; p++) {
		const lb_setup_figures_t *f = &figures->setups[p];
		double ratio = f->mean_response_sec / first->mean_response_sec;
		char change[32] = "";

		if (p && isfinite(ratio))
			snprintf(change, sizeof(change), "%+.1f%%",
				 100 * (ratio - 1));
		printf("%-*s %10s %14s %7s %10s %9.2f %4.0f%% %6.0f\n", width,
		       s->options.policies[p]->name,
		       in_column(f->of[LB_MAKESPAN].mean,
				 first->of[LB_MAKESPAN].mean)
			       .text,
		       in_column(f->mean_response_sec, first->mean_response_sec)
			       .text,
		       change,
		       in_column(f->response_sec[95], first->response_sec[95])
			       .text,
		       f->mean_slowdown, 100 * f->held_share,
		       100 * (f->held_by_node.most - f->held_by_node.least));
	}
}

static void print_changes(const lb_simulation_t *s, uint32_t p, int width)
{
	const lb_figures_t *figures = s->report.scenarios[0];
	const lb_changes_t *changes = &figures->setups[p].changes;

	printf("%-*s %10zu %10zu %11s", width, s->options.policies[p]->name,
	       changes->faster, changes->slower,
	       changes->slower ? time_text(changes->worst_sec).text : "-");
	for (uint32_t u = 0; u < changes->user_count && u < MAX_USERS; u++) {
		const lb_user_change_t *user = &changes->users[u];

		printf("%s%s (+%s)", u ? ", " : "  ",
		       lb_label(lb_scenario_user(figures->scenario, user->user),
				USER_COLUMNS)
			       .text,
		       time_text(user->response_sec - user->before_sec).text);
	}
	if (changes->user_count > MAX_USERS)
		printf(", %u more", changes->user_count - MAX_USERS);
	putchar('\n');
}

void lb_simulation_print_table(const lb_simulation_t *s)
{
	const lb_scenario_t *scenario = s->results->scenarios.items;
	const lb_simulate_options_t *o = &s->options;
	int width = strlen("Policy");
	const char *gap = "\n";

	for (uint32_t p = 0; p < o->policy_count; p++)
		width = (int) fmax(width,
				   (double) strlen(o->policies[p]->name));
	print_head(s, lb_scenario_run(scenario, 0, 1)->jobs.count);
	print_figures(s, width);
	if (o->policy_count > 1)
		printf("\nJobs whose response differs by over %.0f%% from that "
		       "under %s:\n"
		       "%-*s %10s %10s %11s  Users whose mean response is "
		       "slower\n",
		       100 * LB_NOTICED_SHARE, o->policies[0]->name, width,
		       "Policy", "Faster", "Slower", "Worst loss");
	for (uint32_t p = 1; p < o->policy_count; p++)
		print_changes(s, p, width);
	for (uint32_t p = 0; p < o->policy_count; p++) {
		if (!s->over_limit[p])
			continue;
		printf("%sJobs that ran past their time limit under %s: "
		       "%" PRIu64 "\n",
		       gap, o->policies[p]->name, s->over_limit[p]);
		gap = "";
	}
}
