/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "catalogue/desk.h"

#include <string.h>

#include "history/sql.h"

#define ROOM_BYTES 65536

static const struct {
	const char *name;
	lb_verb_t *run;
	bool adds; /* and so is refused on a disk that is nearly full */
} verbs[] = {
	{"roles", lb_verb_roles, false},   {"grant", lb_verb_grant, true},
	{"revoke", lb_verb_revoke, false}, {"publish", lb_verb_publish, true},
	{"deploy", lb_verb_deploy, true},  {"retire", lb_verb_retire, false},
	{"due", lb_verb_due, false},	   {"report", lb_verb_report, false},
};

json_object *lb_desk_serve(const lb_desk_t *desk, json_object *request,
			   lb_error_t *err)
{
	const char *verb = lb_field_text(request, "verb");
	lb_store_t *store = desk->store;

	for (size_t v = 0; v < sizeof(verbs) / sizeof(*verbs); v++) {
		json_object *answer;
		bool refused;

		if (strcmp(verb, verbs[v].name) != 0)
			continue;
		answer = lb_new_answer();
		lb_sql_begin(store, verbs[v].adds ? ROOM_BYTES : 0);
		/* A fault of the store is the cause of any refusal after it. */
		refused = verbs[v].run(desk, request, answer, err) &&
			  !store->failed;
		store->failed |= refused;
		if (!lb_sql_end(store, refused ? NULL : err))
			return answer;
		json_object_put(answer);
		return NULL;
	}
	lb_fail(err, "this version of lbhoad cannot \"%.32s\"", verb);
	return NULL;
}
