/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Who got slower than under the baseline. */

#include "report/html.h"
#include "report/sections.h"

#define MAX_USERS 10

static void write_users(FILE *out, const lb_scenario_t *scenario,
			const lb_changes_t *changes)
{
	for (uint32_t u = 0; u < changes->user_count && u < MAX_USERS; u++) {
		const lb_user_change_t *user = &changes->users[u];

		lb_html(out, "@: @, from @<br>",
			lb_scenario_user(scenario, user->user),
			lb_html_time(user->response_sec).text,
			lb_html_time(user->before_sec).text);
	}
	if (changes->user_count > MAX_USERS)
		fprintf(out, "and %u more", changes->user_count - MAX_USERS);
	if (!changes->user_count)
		fputs("–", out);
}

void lb_write_slower(FILE *out, const lb_figures_t *figures)
{
	const lb_scenario_t *scenario = figures->scenario;
	int baseline = figures->with_role[LB_ROLE_BASELINE];

	if (!scenario->same_jobs || baseline < 0 || scenario->setups.count < 2)
		return;
	fprintf(out,
		"<h3>Who got slower</h3>\n<p class=note>Jobs and users whose "
		"response differs by over %.0f%% ",
		100 * LB_NOTICED_SHARE);
	lb_html(out,
		"from that under @.</p>\n<div "
		"class=scroll><table><tr><th>Set-up</th>"
		"<th>Faster jobs</th><th>Slower jobs</th><th>Worst loss</th>"
		"<th>Slower users' mean response</th></tr>\n",
		lb_scenario_setup(scenario, baseline)->name);
	for (uint32_t s = 0; s < scenario->setups.count; s++) {
		const lb_changes_t *changes = &figures->setups[s].changes;

		if (s == (uint32_t) baseline)
			continue;
		fputs("<tr><td>", out);
		lb_html_setup(out, scenario, s);
		fprintf(out, "</td><td>%zu</td><td>%zu</td><td>%s</td><td>",
			changes->faster, changes->slower,
			changes->slower ? lb_html_time(changes->worst_sec).text
					: "–");
		write_users(out, scenario, changes);
		fputs("</td></tr>\n", out);
	}
	fputs("</table></div>\n", out);
}
