/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/why/verdict.h"

#include <stdio.h>
#include <string.h>

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

static void read_comment(const lb_record_t *record, lb_verdict_t *verdict)
{
	const lb_policy_t unforced = LB_DEFAULT_POLICY;
	lb_note_t *note = &verdict->note;
	lb_job_type_t type;
	lb_error_t err;

	if (note->heuristic || *note->problem ||
	    starts_with(verdict->text, "not planned: comment"))
		return;
	if (lb_hints_comment_type(record->comment, &type, &err)) {
		snprintf(note->problem, sizeof(note->problem), "%.*s",
			 LB_NOTE_BYTES - 1, err.text);
	} else if (type && !*note->chosen) {
		note->heuristic = lb_heuristic_for(&unforced, type);
		note->origin = LB_ORIGIN_COMMENT;
		verdict->type_unused = verdict->placed == LB_PLACED_STOCK;
	}
}

static lb_placed_t placement(const lb_verdict_t *verdict)
{
	const lb_note_t *note = &verdict->note;

	if (verdict->is_unknown)
		return LB_PLACED_UNKNOWN;
	if (starts_with(verdict->text, "plan "))
		return LB_PLACED_PLAN;
	if (note->advice)
		return LB_PLACED_STOCK;
	if (note->hold == LB_HOLD_EXPIRED)
		return LB_PLACED_LEAST_LOADED;
	if (note->topology)
		return LB_PLACED_TOPOLOGY;
	if (note->heuristic)
		return LB_PLACED_RANKED;
	return *note->loaded || note->hold ? LB_PLACED_CAPPED : LB_PLACED_STOCK;
}

lb_verdict_t lb_judge(const lb_site_t *site, const lb_record_t *record)
{
	lb_verdict_t verdict = {0};
	lb_note_t *note = &verdict.note;
	size_t len;
	const char *text = lb_note_find(record->system_comment, &len);

	if (text)
		snprintf(verdict.text, sizeof(verdict.text), "%.*s", (int) len,
			 text);
	if (text && !lb_note_read(record->system_comment, note)) {
		verdict.is_plan =
			starts_with(text, "plan ") ||
			starts_with(text, "advice, not enforced: plan ") ||
			starts_with(text, "not planned: ");
		verdict.is_unknown = !verdict.is_plan;
	}
	/* Nothing rewrites the note of a job that is held or cancelled. */
	if (note->hold == LB_HOLD_NOW &&
	    (!record->pending || record->ineligible || !site->adaptive))
		note->hold = LB_HOLD_EARLIER;
	if (!record->pending || !site->adaptive)
		*note->lacking = '\0';
	verdict.held_by_load = note->hold == LB_HOLD_NOW && !note->advice;
	/* Accounting may have lost a note, so there its absence says nothing.
	 */
	if (record->started && (text || !record->from_accounting))
		verdict.placed = placement(&verdict);
	if (lb_move_note_read(record->system_comment, &verdict.move) &&
	    record->started && !text && !strcmp(record->nodes, verdict.move.to))
		verdict.placed = LB_PLACED_MOVE;
	read_comment(record, &verdict);
	return verdict;
}
