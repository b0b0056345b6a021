/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/calendars.h"

#include <search.h>

#include "formats/config/busy.h"
#include "formats/config/grow.h"

/* Windows read for the whole file, which bounds its time and memory. */
#define MAX_TOTAL_WINDOWS 2000000
#define SHOWN_BYTES 60

typedef struct {
	uint32_t number; /* as in lb_node_config_t */
	size_t count;
	lb_busy_list_t lists[];
} by_lists_t;

typedef struct {
	uint32_t number;
	const lb_calendar_t *calendar;
} by_windows_t;

/* One node's windows, and where each was written. */
typedef struct {
	lb_calendars_t *all;
	const lb_line_t *line; /* the one being read */
	size_t count;
	lb_window_t windows[LB_MAX_WINDOWS];
	const lb_line_t *lines[LB_MAX_WINDOWS];
	span_t entries[LB_MAX_WINDOWS];
} draft_t;

typedef struct {
	lb_calendars_t *all;
	size_t count;
} tally_t;

static int count_window(lb_calendars_t *all, size_t earlier, lb_error_t *err)
{
	if (earlier == LB_MAX_WINDOWS)
		return lb_fail(err,
			       "Busy has more than %d windows for one node, "
			       "counting one for each day",
			       LB_MAX_WINDOWS);
	if (++all->window_count > MAX_TOTAL_WINDOWS)
		return lb_fail(err,
			       "Busy has more than %d windows in all: let "
			       "nodes share their lines",
			       MAX_TOTAL_WINDOWS);
	return 0;
}

static int tally_window(const lb_window_t *window, span_t entry, void *arg,
			lb_error_t *err)
{
	tally_t *tally = arg;

	(void) window, (void) entry;
	return count_window(tally->all, tally->count++, err);
}

int lb_calendars_check(lb_calendars_t *all, const char *text, lb_error_t *err)
{
	return lb_busy_each(text, tally_window, &(tally_t){all, 0}, err);
}

static int add_window(const lb_window_t *window, span_t entry, void *arg,
		      lb_error_t *err)
{
	draft_t *draft = arg;

	if (count_window(draft->all, draft->count, err))
		return -1;
	draft->windows[draft->count] = *window;
	draft->lines[draft->count] = draft->line;
	draft->entries[draft->count++] = entry;
	return 0;
}

static int shown(span_t text)
{
	return (int) (text.len < SHOWN_BYTES ? text.len : SHOWN_BYTES);
}

static int report_clash(const draft_t *draft, const lb_window_t *clash[2],
			const char *node, lb_error_t *err)
{
	ptrdiff_t a = clash[0] - draft->windows, b = clash[1] - draft->windows;

	return lb_line_fail(draft->lines[b], err,
			    "node %s: Busy \"%.*s\" overlaps \"%.*s\", from "
			    "%s:%u, with another percentage: shorten one",
			    node, shown(draft->entries[b]),
			    draft->entries[b].at, shown(draft->entries[a]),
			    draft->entries[a].at, draft->lines[a]->path,
			    draft->lines[a]->number);
}

static int compare_windows(const void *left, const void *right)
{
	const by_windows_t *a = left, *b = right;

	return lb_calendar_compare(a->calendar, b->calendar);
}

/* Takes calendar over. Returns its number, or 0 without memory. */
static uint32_t share(lb_calendars_t *all, lb_calendar_t *calendar,
		      lb_config_t *config)
{
	by_windows_t key = {config->calendar_count + 1, calendar}, *copy = NULL;
	by_windows_t **known = tfind(&key, &all->by_windows, compare_windows);
	lb_calendar_t **items;

	if (known) {
		lb_calendar_free(calendar);
		return (*known)->number;
	}
	items = lb_grow(config->calendars, config->calendar_count,
			sizeof(*items));
	if (!items) {
		lb_calendar_free(calendar);
		return 0;
	}
	config->calendars = items;
	items[config->calendar_count++] = calendar;
	if (!(copy = malloc(sizeof(*copy))))
		return 0;
	*copy = key;
	if (tsearch(copy, &all->by_windows, compare_windows))
		return key.number;
	free(copy);
	return 0;
}

static int build(draft_t *draft, by_lists_t *made, const char *node,
		 lb_config_t *config, lb_error_t *err)
{
	const lb_window_t *clash[2];
	lb_calendar_t *calendar;
	lb_error_t cause;

	for (size_t i = 0; i < made->count; i++) {
		draft->line = made->lists[i].line;
		if (lb_busy_each(made->lists[i].text, add_window, draft,
				 &cause))
			return lb_line_fail(draft->line, err, "node %s: %s",
					    node, cause.text);
	}
	if (!draft->count)
		return 0;
	calendar = lb_calendar_new(draft->windows, draft->count, clash);
	if (!calendar && clash[0])
		return report_clash(draft, clash, node, err);
	if (!calendar || !(made->number = share(draft->all, calendar, config)))
		return lb_line_fail(draft->line, err, "out of memory");
	return 0;
}

static int compare_lists(const void *left, const void *right)
{
	const by_lists_t *a = left, *b = right;

	if (a->count != b->count)
		return a->count < b->count ? -1 : 1;
	return memcmp(a->lists, b->lists, a->count * sizeof(*a->lists));
}

int lb_calendars_assign(lb_calendars_t *all, const lb_busy_list_t *lists,
			size_t count, lb_config_t *config,
			lb_node_config_t *node, lb_error_t *err)
{
	by_lists_t *made = calloc(1, sizeof(*made) + count * sizeof(*lists));
	by_lists_t **known;
	draft_t *draft;
	int rc;

	if (!made)
		return lb_line_fail(lists->line, err, "out of memory");
	made->count = count;
	memcpy(made->lists, lists, count * sizeof(*lists));
	known = tsearch(made, &all->by_lists, compare_lists);
	if (!known || *known != made) {
		free(made);
		if (!known)
			return lb_line_fail(lists->line, err, "out of memory");
		node->calendar = (*known)->number;
		return 0;
	}
	if (!(draft = malloc(sizeof(*draft))))
		return lb_line_fail(lists->line, err, "out of memory");
	draft->all = all;
	draft->line = lists->line;
	draft->count = 0;
	rc = build(draft, made, node->name, config, err);
	node->calendar = made->number;
	free(draft);
	return rc;
}

void lb_calendars_clear(lb_calendars_t *all)
{
	tdestroy(all->by_lists, free);
	tdestroy(all->by_windows, free);
	*all = (lb_calendars_t){0};
}
