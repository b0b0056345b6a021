/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What lbhoad is told by users and by slurmdbd. */

#include "daemon/ledger_job.h"
#include "fuzz.h"
#include "history/inquiry.h"

#define ASKER_UID 1000

/* The machine's list of users may be on a server. */
uid_t __wrap_lb_uid_of(const char *user)
{
	return strcmp(user, "asker") ? LB_NO_UID : ASKER_UID;
}

lb_word_t __wrap_lb_user_of(uid_t uid)
{
	return uid == ASKER_UID ? (lb_word_t){"asker"} : (lb_word_t){""};
}

void fuzz_inquiry(fuzz_input_t *input)
{
	lb_inquiry_t inquiry;
	lb_error_t err = {""};

	if (lb_inquiry_parse(input->text, &inquiry, &err)) {
		fuzz_refused(&err);
		return;
	}
	assert(!strcmp(lb_inquiry_format(&inquiry).text, input->text));
	if (lb_inquiry_confine(&inquiry, ASKER_UID, true, &err))
		fuzz_refused(&err);
	else
		assert(inquiry.own_only && inquiry.selection.uid == ASKER_UID &&
		       !*inquiry.selection.nodes);
}

/* The texts of a job's record in accounting, one to a line. */
void fuzz_ledger(fuzz_input_t *input)
{
	const lb_tres_names_t names = {{{2, "mem"}, {6, "fs/disk"}, {9, "ic"}},
				       3};
	slurmdb_step_rec_t step = {.ntasks = 2, .nnodes = 1};
	slurmdb_job_rec_t job = {.jobid = 1,
				 .uid = ASKER_UID,
				 .start = 100,
				 .end = 160,
				 .elapsed = 60,
				 .state = JOB_COMPLETE,
				 .steps = slurm_list_create(NULL)};
	char **texts[] = {&job.nodes,
			  &job.user,
			  &job.jobname,
			  &job.derived_es,
			  &job.system_comment,
			  &job.admin_comment,
			  &job.tres_alloc_str,
			  &step.stats.tres_usage_in_tot,
			  &step.stats.tres_usage_out_tot,
			  &step.stats.tres_usage_in_max};
	char *rest = input->text;
	lb_vector_t entries = {0};

	for (size_t t = 0; t < COUNT(texts); t++)
		*texts[t] = strsep(&rest, "\n");
	slurm_list_append(job.steps, &step);
	if (lb_ledger_has_run(&job)) {
		assert(!lb_ledger_add(&entries, &job, &names, NULL));
		assert(*((lb_entry_t *) entries.items)->user.text);
	}
	free(entries.items);
	slurm_list_destroy(job.steps);
}
