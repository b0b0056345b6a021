/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What publishers, deployers, users and probers tell the catalogue. */

#include <unistd.h>

#include "catalogue/description.h"
#include "catalogue/health.h"
#include "catalogue/launch.h"
#include "catalogue/view.h"
#include "cli/app/actions.h"
#include "formats/app_file.h"
#include "fuzz.h"
#include "history/sql.h"

/* Of a job's script, beside one for each parameter. */
#define FIXED_LINES 11

static size_t count_lines(const char *text)
{
	size_t count = 0;

	for (; *text; text++)
		count += *text == '\n';
	return count;
}

/* A publisher's file, and then a user's values. */
void fuzz_description(fuzz_input_t *input)
{
	lb_error_t err = {""};
	json_object *app = lb_app_read_description(input->text, &err);
	json_object *sent, *again, *values;
	lb_launch_t launch;

	if (!app) {
		fuzz_refused(&err);
		return;
	}
	sent = json_tokener_parse(lb_json_line(app));
	assert((again = lb_description_read(sent, NULL)));
	assert(!strcmp(lb_json_line(app), lb_json_line(again)));
	values = input->second ? json_tokener_parse(input->second) : NULL;
	err.text[0] = '\0';
	if (lb_launch_make(app, values, &launch, &err)) {
		fuzz_refused(&err);
	} else {
		assert(count_lines(launch.script) <=
		       FIXED_LINES + json_object_array_length(
					     lb_field(app, "parameters")));
		fuzz_check_comment(launch.comment);
		free(launch.script);
	}
	json_object_put(values);
	json_object_put(again);
	json_object_put(sent);
	json_object_put(app);
}

static void ignore(const char *event, const char *format, ...)
{
	(void) event, (void) format;
}

/* An empty catalogue in memory, so that no disk slows it. */
static lb_store_t *empty_store(void)
{
	static lb_store_t *model, *store;

	if (!store) {
		char path[] = "/tmp/lbhoa-fuzz-XXXXXX";

		close(mkstemp(path));
		assert((model = lb_catalogue_open(path, true, NULL)) &&
		       (store = lb_catalogue_open(path, true, NULL)));
		unlink(path);
		for (size_t c = 0; c < LB_SQL_CACHE; c++) {
			sqlite3_finalize(store->cache[c].statement);
			store->cache[c].statement = NULL;
			store->cache[c].sql = NULL;
		}
		sqlite3_close(store->db);
		assert(!sqlite3_open(":memory:", &store->db));
	}
	assert(!lb_catalogue_copy(model, store, NULL));
	return store;
}

/* Requests, one to a line, each with the "uid" that munge would give. */
void fuzz_catalogue(fuzz_input_t *input)
{
	static const lb_heard_t nodes[] = {{{"n1"}, 0}, {{"n2"}, 0}};
	lb_desk_t desk = {.store = empty_store(),
			  .slurm_uid = 64030,
			  .rules = {60, 30, 100, "/apps"},
			  .log = ignore};
	char *rest = input->text, *line;
	lb_catalogue_view_t view;
	lb_app_file_t *file;

	assert(!lb_health_follow(&desk, nodes, COUNT(nodes), true, NULL));
	while ((line = strsep(&rest, "\n"))) {
		json_object *request = json_tokener_parse(line), *answer,
			    *order;
		lb_error_t err = {""};

		desk.uid = (uid_t) lb_field_whole(request, "uid");
		if (!(answer = lb_desk_serve(&desk, request, &err)))
			fuzz_refused(&err);
		LB_EACH (order, lb_field(answer, "orders"))
			assert(!lb_desk_is_admin(
				&desk, (uid_t) lb_field_whole(order, "uid")));
		json_object_put(answer);
		json_object_put(request);
	}
	assert(!lb_catalogue_view(desk.store, "/apps", &view, NULL));
	assert((file = lb_app_file_parse(view.app_file, strlen(view.app_file),
					 NULL)));
	free(file);
	lb_catalogue_view_clear(&view);
}
