/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/json_walk.h"

#include <stdbool.h>
#include <string.h>

#include "formats/text.h"

static int fail_here(const lb_json_walk_t *walk, const char *cause)
{
	size_t line = 1, column = 1;

	for (const char *c = walk->start; c < walk->at; c++) {
		if (*c == '\n') {
			line++;
			column = 1;
		} else if ((*c & 0xc0) != 0x80) {
			column++;
		}
	}
	if (walk->at == walk->end)
		cause = "the file ends before the JSON is complete";
	return lb_fail(walk->err, "line %zu, column %zu: %s", line, column,
		       cause);
}

static char peek(lb_json_walk_t *walk)
{
	walk->at += strspn(walk->at, " \t\r\n");
	return *walk->at;
}

static bool take(lb_json_walk_t *walk, char wanted)
{
	if (peek(walk) != wanted)
		return false;
	walk->at++;
	return true;
}

int lb_json_walk_open(lb_json_walk_t *walk, const char *text, lb_error_t *err)
{
	text = lb_text_skip_bom(text);
	*walk = (lb_json_walk_t){text, text, text + strlen(text),
				 json_tokener_new(), err};
	if (!walk->tokener)
		return lb_fail(err, "out of memory");
	/* Not JSON_TOKENER_STRICT: json-c 0.18 then takes only ASCII. */
	return 0;
}

void lb_json_walk_close(lb_json_walk_t *walk)
{
	json_tokener_free(walk->tokener);
}

bool lb_json_walk_at_null(lb_json_walk_t *walk)
{
	return peek(walk) == 'n' && !strncmp(walk->at, "null", 4);
}

int lb_json_walk_value(lb_json_walk_t *walk, json_object **value)
{
	size_t left = walk->end - walk->at, used;
	enum json_tokener_error status;

	json_tokener_reset(walk->tokener);
	/* The final NUL tells json-c that no more is coming. */
	*value = json_tokener_parse_ex(walk->tokener, walk->at, (int) left + 1);
	used = json_tokener_get_parse_end(walk->tokener);
	walk->at += used < left ? used : left;
	status = json_tokener_get_error(walk->tokener);
	if (status != json_tokener_success)
		return fail_here(walk, json_tokener_error_desc(status));
	return 0;
}

int lb_json_walk_list(lb_json_walk_t *walk, const char *name,
		      lb_json_item_fn on_item, void *context)
{
	size_t index = 0;

	if (!take(walk, '[')) {
		lb_error_t cause;

		lb_fail(&cause, "\"%s\" must be a list in [ ]", name);
		return fail_here(walk, cause.text);
	}
	if (take(walk, ']'))
		return 0;
	do {
		json_object *item;
		int rc;

		if (peek(walk) == ']')
			return fail_here(walk, "remove the comma before ']'");
		if (lb_json_walk_value(walk, &item))
			return -1;
		rc = on_item(context, index++, item);
		json_object_put(item);
		if (rc)
			return -1;
	} while (take(walk, ','));
	return take(walk, ']') ? 0 : fail_here(walk, "expected ',' or ']'");
}

static int walk_member(lb_json_walk_t *walk, lb_json_member_fn on_member,
		       void *context)
{
	json_object *key;
	int rc;

	if (peek(walk) == '}')
		return fail_here(walk, "remove the comma before '}'");
	if (peek(walk) != '"')
		return fail_here(walk, "expected a key in double quotes");
	if (lb_json_walk_value(walk, &key))
		return -1;
	if (take(walk, ':'))
		rc = on_member(context, json_object_get_string(key));
	else
		rc = fail_here(walk, "expected ':'");
	json_object_put(key);
	return rc;
}

int lb_json_walk_document(lb_json_walk_t *walk, lb_json_member_fn on_member,
			  void *context)
{
	if (!peek(walk))
		return lb_fail(walk->err, "the file is empty");
	if (!take(walk, '{'))
		return fail_here(walk, "expected a JSON object in { }");
	if (!take(walk, '}')) {
		do {
			if (walk_member(walk, on_member, context))
				return -1;
		} while (take(walk, ','));
		if (!take(walk, '}'))
			return fail_here(walk, "expected ',' or '}'");
	}
	return peek(walk) ? fail_here(walk, "text after the final '}'") : 0;
}
