/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "history/inquiry.h"

#include <stdio.h>
#include <string.h>

#include "formats/daemon_query.h"
#include "history/view.h"

lb_inquiry_text_t lb_inquiry_format(const lb_inquiry_t *inquiry)
{
	const lb_selection_t *selection = &inquiry->selection;
	lb_inquiry_text_t out;

	snprintf(out.text, sizeof(out.text), LB_QUERY_HISTORY "%s\n%s\n%s\n%s",
		 inquiry->forget ? "forget" : "show", selection->user.text,
		 selection->nodes, selection->name);
	return out;
}

/* Up to the character end, if it is there and the text fits. */
static bool _take(const char **text, char end, char *field, size_t size)
{
	const char *stop = strchr(*text, end);

	if (!stop || (size_t) (stop - *text) >= size)
		return false;
	snprintf(field, size, "%.*s", (int) (stop - *text), *text);
	*text = stop + 1;
	return true;
}

int lb_inquiry_parse(const char *text, lb_inquiry_t *inquiry, lb_error_t *err)
{
	lb_selection_t *selection = &inquiry->selection;
	char verb[sizeof(LB_QUERY_HISTORY "forget")];

	*inquiry = (lb_inquiry_t){0};
	if (!_take(&text, '\n', verb, sizeof(verb)) ||
	    !_take(&text, '\n', selection->user.text,
		   sizeof(selection->user.text)) ||
	    !_take(&text, '\n', selection->nodes, sizeof(selection->nodes)) ||
	    !_take(&text, '\0', selection->name, sizeof(selection->name)))
		return lb_fail(err, "the query is malformed");
	inquiry->forget = !strcmp(verb, LB_QUERY_HISTORY "forget");
	if (!inquiry->forget && strcmp(verb, LB_QUERY_HISTORY "show") != 0)
		return lb_fail(err, "this version can only show and forget");
	selection->uid = lb_uid_of(selection->user.text);
	return 0;
}

int lb_inquiry_confine(lb_inquiry_t *inquiry, uid_t uid, bool private_nodes,
		       lb_error_t *err)
{
	lb_selection_t *selection = &inquiry->selection;

	if (*selection->user.text && selection->uid != uid)
		return lb_fail(err,
			       "only root and SlurmUser may %s other users' "
			       "jobs, not uid %u",
			       inquiry->forget ? "forget" : "see", uid);
	if (private_nodes && *selection->nodes)
		return lb_fail(err,
			       "with PrivateData=nodes only root and SlurmUser "
			       "may name nodes, not uid %u",
			       uid);
	selection->uid = uid;
	selection->user = lb_user_of(uid);
	if (!*selection->user.text)
		snprintf(selection->user.text, sizeof(selection->user.text),
			 "%u", uid);
	inquiry->own_only = true;
	inquiry->hide_nodes = private_nodes;
	return 0;
}

json_object *lb_inquiry_answer(const lb_inquiry_t *inquiry, lb_store_t *store,
			       double now_sec, lb_error_t *err)
{
	json_object *answer = json_object_new_object();
	uint64_t count = 0;

	if (!answer) {
		lb_fail(err, "out of memory");
		return NULL;
	}
	json_object_object_add(answer, "version", json_object_new_int(1));
	if (inquiry->forget
		    ? lb_store_forget(store, &inquiry->selection, now_sec,
				      &count, err)
		    : lb_view_fill(answer, inquiry, store, now_sec, err)) {
		json_object_put(answer);
		return NULL;
	}
	if (inquiry->forget)
		json_object_object_add(answer, "forgotten",
				       json_object_new_int64((int64_t) count));
	return answer;
}
