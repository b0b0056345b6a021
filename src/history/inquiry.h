/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `lbhoa history` asks of a store, directly or through lbhoad. */

#ifndef LBHOA_HISTORY_INQUIRY_H
#define LBHOA_HISTORY_INQUIRY_H

#include <json.h>

#include "history/store.h"

typedef struct {
	bool forget; /* or else show */
	lb_selection_t selection;
	/* These are set where the store is, and are not sent. */
	bool own_only; /* the selection's uid alone picks the user */
	bool hide_nodes;
	double light; /* as for lb_week_learn() */
} lb_inquiry_t;

typedef struct {
	char text[64 + sizeof(lb_selection_t)];
} lb_inquiry_text_t;

/* The user and the nodes must be free of newlines. */
lb_inquiry_text_t lb_inquiry_format(const lb_inquiry_t *inquiry);
int lb_inquiry_parse(const char *text, lb_inquiry_t *inquiry, lb_error_t *err);

/* For an asker who is neither root nor SlurmUser. Fails for others' jobs. */
int lb_inquiry_confine(lb_inquiry_t *inquiry, uid_t uid, bool private_nodes,
		       lb_error_t *err);

/*
 * The answer as doc/history.md has it, but with names as they were stored,
 * in any encoding; or NULL with err set.
 */
json_object *lb_inquiry_answer(const lb_inquiry_t *inquiry, lb_store_t *store,
			       double now_sec, lb_error_t *err);

#endif
