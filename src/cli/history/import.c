/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/history/import.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/report.h"
#include "formats/trace/trace.h"

typedef struct {
	const lb_home_t *home;
	const char *owner; /* of jobs with no user; may be empty */
	lb_store_t *store; /* NULL until there is something to store */
	lb_vector_t batch; /* of lb_entry_t */
	lb_trace_summary_t file;
	lb_additions_t sum;
	uint64_t skipped[LB_SKIP_COUNT], without_user;
	lb_error_t fault; /* the store's, or empty */
} importer_t;

static int open_store(importer_t *importer, lb_error_t *err)
{
	const lb_home_t *home = importer->home;
	uid_t self = geteuid();

	/* What root creates would be closed to lbhoad. */
	if (seteuid(home->owner))
		return lb_fail(err, "cannot act as uid %u: %m", home->owner);
	importer->store = lb_store_open(home->path.text, true, err);
	if (seteuid(self))
		return lb_fail(err, "cannot act as uid %u: %m", self);
	if (!importer->store)
		return -1;
	return lb_store_set_limit(importer->store, home->most_runs, err);
}

static int flush(importer_t *importer)
{
	lb_vector_t *batch = &importer->batch;
	lb_error_t err;

	if (batch->count &&
	    ((!importer->store && open_store(importer, &err)) ||
	     lb_store_add(importer->store, batch->items, batch->count, NULL,
			  &importer->sum, &err))) {
		importer->fault = err;
		return -1;
	}
	batch->count = 0;
	return 0;
}

static int take_run(const lb_run_t *run, void *arg)
{
	importer_t *importer = arg;
	lb_entry_t *entry;

	if (!*run->user && !*importer->owner) {
		importer->without_user++;
		return 0;
	}
	if (!(entry = lb_vector_grow(&importer->batch, 1, sizeof(*entry),
				     &importer->fault)))
		return -1;
	*entry = lb_entry_of(run);
	if (!*run->user)
		snprintf(entry->user.text, sizeof(entry->user.text), "%s",
			 importer->owner);
	/* That format's numbers are not this cluster's uids. */
	else if (!strcmp(importer->file.format, "swf"))
		snprintf(entry->user.text, sizeof(entry->user.text), "swf:%s",
			 run->user);
	return importer->batch.count < LB_BATCH_RUNS ? 0 : flush(importer);
}

static int read_file(importer_t *importer, const char *path, const char *fields,
		     lb_error_t *err)
{
	const lb_trace_options_t options = {.fields = fields};
	const char *name = lb_cli_input_name(path);
	uint64_t without_user = importer->without_user;
	lb_trace_summary_t *file = &importer->file;
	lb_error_t cause;

	if (lb_trace_read(path, &options, take_run, importer, file, &cause) ||
	    flush(importer))
		return *importer->fault.text
			       ? lb_fail(err, "%s", importer->fault.text)
			       : lb_fail(err, "%s: %s", name, cause.text);
	if (file->runs && file->runs == importer->without_user - without_user)
		return lb_fail(err,
			       "%s: no job has a user; add the field User or "
			       "UID, or give --user",
			       name);
	if (*file->first_damage.text)
		lb_cli_warn("%s: skipped rows that cannot be read; the first "
			    "is %s",
			    name, file->first_damage.text);
	for (lb_skip_t s = 0; s < LB_SKIP_COUNT; s++)
		importer->skipped[s] += file->skipped[s];
	return 0;
}

static json_object *describe(const importer_t *importer)
{
	json_object *answer = json_object_new_object(), *skipped;

	lb_json_number(answer, "version", 1);
	lb_json_number(answer, "added", (double) importer->sum.added);
	lb_json_number(answer, "known", (double) importer->sum.known);
	lb_json_number(answer, "trimmed", (double) importer->sum.trimmed);
	skipped = lb_json_group(answer, "skipped", true);
	for (lb_skip_t s = 0; s < LB_SKIP_COUNT; s++)
		lb_json_number(skipped, lb_skip_name(s),
			       (double) importer->skipped[s]);
	lb_json_number(skipped, "without_user",
		       (double) importer->without_user);
	return answer;
}

int lb_history_import(const lb_home_t *home,
		      const lb_history_options_t *options, json_object **answer,
		      lb_error_t *err)
{
	importer_t importer = {.home = home,
			       .owner = options->inquiry.selection.user.text};
	int rc = 0;

	for (char **path = options->files; *path && !rc; path++)
		rc = read_file(&importer, *path, options->fields, err);
	if (!rc)
		*answer = describe(&importer);
	else if (importer.sum.added)
		lb_cli_warn("%" PRIu64 " runs were stored before the failure; "
			    "importing them again does no harm",
			    importer.sum.added);
	lb_store_close(importer.store);
	free(importer.batch.items);
	return rc;
}
