/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What our programs write for each other. What is read can be written back. */

#include "formats/agent_report.h"
#include "formats/app_file.h"
#include "formats/learned.h"
#include "formats/load_file.h"
#include "formats/move_note.h"
#include "formats/plan_file.h"
#include "formats/plugin_file.h"
#include "formats/status.h"
#include "fuzz.h"

void fuzz_agent_report(fuzz_input_t *input)
{
	char text[LB_MAX_REPORT_BYTES];
	lb_agent_report_t report, again;
	lb_error_t err = {""};
	size_t len;

	if (lb_agent_report_parse(input->data, input->len, &report, &err)) {
		fuzz_refused(&err);
		return;
	}
	for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
		assert(!isinf(report.values[m]) && !(report.values[m] < 0));
	len = lb_agent_report_format(&report, text);
	assert(!lb_agent_report_parse(text, len, &again, NULL));
	assert(!strcmp(again.node, report.node));
	assert(again.sent_usec == report.sent_usec);
}

void fuzz_load_file(fuzz_input_t *input)
{
	lb_error_t err = {""};
	lb_load_file_t *again,
		*file = lb_load_file_parse(input->data, input->len, &err);
	char *text;

	if (!file) {
		fuzz_refused(&err);
		return;
	}
	text = lb_load_file_format(file);
	again = lb_load_file_parse(text, strlen(text), NULL);
	assert(again && again->node_count == file->node_count);
	for (size_t n = 0; n < file->node_count; n++)
		assert(lb_load_file_node(again, file->nodes[n].name) ==
		       &again->nodes[n]);
	free(again);
	free(text);
	free(file);
}

void fuzz_app_file(fuzz_input_t *input)
{
	lb_error_t err = {""};
	lb_app_file_t *again,
		*file = lb_app_file_parse(input->data, input->len, &err);
	char *text;

	if (!file) {
		fuzz_refused(&err);
		return;
	}
	text = lb_app_file_format(file);
	again = lb_app_file_parse(text, strlen(text), NULL);
	assert(again && again->node_count == file->node_count);
	for (size_t a = 0; a < file->app_count; a++)
		assert(lb_app_file_find(again, file->apps[a].key) ==
		       &again->apps[a]);
	free(again);
	free(text);
	free(file);
}

void fuzz_plan_file(fuzz_input_t *input)
{
	lb_error_t err = {""};
	lb_plan_file_t *again,
		*file = lb_plan_file_parse(input->data, input->len, &err);
	char *text;

	if (!file) {
		fuzz_refused(&err);
		return;
	}
	text = lb_plan_file_format(file);
	again = lb_plan_file_parse(text, strlen(text), NULL);
	assert(again && again->plan_count == file->plan_count);
	free(again);
	free(text);
	free(file);
}

/* As the plugins use it. */
static void use_learned(const lb_learned_t *learned)
{
	static const uint32_t indices[] = {0, 1, 2, 7};
	const lb_ask_t ask = {1, 1800000000, 3600, 1000, 2};
	const lb_work_t *work = lb_learned_work(learned, 1);
	const lb_learned_speed_t *node = lb_learned_speed(learned, 1);
	double work_sec[COUNT(indices)];
	double forecast_sec = lb_forecast_sec(&learned->recent, &ask, 10, 1);

	assert(isnan(forecast_sec) ||
	       (isfinite(forecast_sec) && forecast_sec >= 0));
	assert(!node || (node->speed > 0 && node->base_speed > 0));
	assert(lb_learned_factor(learned, 1, 1) > 0);
	assert(lb_learned_type(learned, 1000, 1) <= LB_TYPE_NET);
	if (work && lb_work_apply(work, indices, COUNT(indices), work_sec))
		for (size_t t = 0; t < COUNT(indices); t++)
			assert(isfinite(work_sec[t]) && work_sec[t] >= 0);
}

void fuzz_learned(fuzz_input_t *input)
{
	lb_learned_t learned = {0}, again = {0};
	lb_error_t err = {""};
	char *text;

	if (lb_learned_parse(&learned, input->data, input->len, &err)) {
		fuzz_refused(&err);
		return;
	}
	use_learned(&learned);
	text = lb_learned_format(&learned);
	assert(!lb_learned_parse(&again, text, strlen(text), NULL));
	assert(again.arrays.count == learned.arrays.count);
	free(text);
	lb_learned_clear(&again);
	lb_learned_clear(&learned);
}

void fuzz_status(fuzz_input_t *input)
{
	lb_status_t status, again;
	lb_error_t err = {""};
	char *text;

	if (lb_status_parse(input->data, input->len, &status, &err)) {
		fuzz_refused(&err);
		return;
	}
	text = lb_status_format(&status);
	assert(!lb_status_parse(text, strlen(text), &again, NULL));
	assert(again.node_count == status.node_count);
	free(text);
	free(again.nodes);
	free(status.nodes);
}

/* SystemComment, which others may write in too. */
void fuzz_notes(fuzz_input_t *input)
{
	lb_move_note_t move;
	lb_note_t note;

	if (lb_note_read(input->text, &note)) {
		char text[LB_NOTE_TEXT_BYTES + 1];

		lb_note_write(&note, text);
		fuzz_check_comment(text);
	}
	if (lb_move_note_read(input->text, &move)) {
		char *text;

		lb_move_note_add(&move, move.to, "n9");
		assert(move.count && move.count <= LB_MAX_MOVES);
		text = lb_move_note_write(&move);
		fuzz_check_comment(text);
		free(text);
	}
}

/* A plugin's ELF file, as `lbhoa doctor` reads it. */
void fuzz_plugin_file(fuzz_input_t *input)
{
	lb_plugin_file_t plugin;
	lb_error_t err = {""};

	if (lb_plugin_file_parse(input->data, input->len, &plugin, &err))
		fuzz_refused(&err);
}
