/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "catalogue/template.h"

#include <stdlib.h>

#include "formats/shell_word.h"

#define NAME_CHARS LB_LOWER "ABCDEFGHIJKLMNOPQRSTUVWXYZ" LB_DIGITS "_"

typedef struct {
	json_object *parameters, *values;
	json_object *used; /* its keys */
	FILE *out;
} expansion_t;

static void _write_parameter(expansion_t *it, json_object *parameter)
{
	const char *name = lb_field_text(parameter, "name");
	const char *option = lb_field_text(parameter, "option");

	lb_put_flag(it->used, name, true);
	if (!lb_field(it->values, name))
		return;
	if (*option)
		lb_shell_word(it->out, option);
	if (lb_parameter_is(parameter, "flag"))
		return;
	if (*option && option[strlen(option) - 1] != '=')
		fputc(' ', it->out);
	fprintf(it->out, "\"$" LB_VARIABLE_PREFIX "%s\"", name);
}

/* At a brace. Returns the placeholder's length, 0 if it is none, or -1. */
static int _take_brace(expansion_t *it, const char *at, bool quoted,
		       lb_error_t *err)
{
	const char *name = at + 1;
	int len = (int) strspn(name, NAME_CHARS);
	json_object *parameter = lb_parameter_find(it->parameters, name, len);
	bool known = parameter || !strncasecmp(name, "path}", strlen("path}"));

	if (!len || name[len] != '}' || (quoted && !known))
		return 0;
	if (!known)
		return lb_fail(err, "{%.*s} is neither {path} nor a parameter",
			       len, name);
	if (quoted)
		return lb_fail(err,
			       "{%.*s} must stand outside quotes: it is always "
			       "one word",
			       len, name);
	if (parameter)
		_write_parameter(it, parameter);
	else
		fputs("\"$" LB_VARIABLE_PREFIX "path\"", it->out);
	return len + 2;
}

static int _expand(expansion_t *it, const char *at, lb_error_t *err)
{
	json_object *parameter;
	char quote = '\0';

	while (*at) {
		int taken = *at == '{' ? _take_brace(it, at, quote, err) : 0;

		if (taken < 0)
			return -1;
		if (taken) {
			at += taken;
			continue;
		}
		if (*at == quote)
			quote = '\0';
		else if (!quote && (*at == '\'' || *at == '"'))
			quote = *at;
		else if (quote != '\'' && at[1] &&
			 (*at == '\\' || (*at == '$' && at[1] == '{')))
			fputc(*at++, it->out);
		fputc(*at++, it->out);
	}
	if (quote)
		return lb_fail(err, "a %c is not closed", quote);
	LB_EACH (parameter, it->parameters)
		if (!lb_field(it->used, lb_field_text(parameter, "name")))
			return lb_fail(err, "the parameter {%s} is not in it",
				       lb_field_text(parameter, "name"));
	return 0;
}

char *lb_template_expand(const char *line, json_object *parameters,
			 json_object *values, lb_error_t *err)
{
	char *text = NULL;
	size_t len;
	expansion_t it = {parameters, values, NULL,
			  open_memstream(&text, &len)};
	int rc;

	if (!it.out) {
		lb_fail(err, "out of memory");
		return NULL;
	}
	it.used = json_object_new_object();
	rc = _expand(&it, line, err);
	json_object_put(it.used);
	if (fclose(it.out))
		rc = lb_fail(err, "out of memory");
	if (!rc)
		return text;
	free(text);
	return NULL;
}
