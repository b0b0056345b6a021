/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "catalogue/launch.h"

#include <stdlib.h>

#include "catalogue/template.h"
#include "formats/shell_word.h"

/* given gets them under the parameters' own names. */
static int _take_values(json_object *parameters, json_object *values,
			json_object *given, lb_error_t *err)
{
	if (!json_object_is_type(values, json_type_object))
		return lb_fail(err, "the parameters must be an object in { }");
	json_object_object_foreach(values, key, value)
	{
		const char *name = lb_field_text(
			lb_parameter_find(parameters, key, strlen(key)),
			"name");

		if (!*name)
			return lb_fail(err, "there is no parameter \"%.64s\"",
				       key);
		if (lb_field(given, name))
			return lb_fail(err, "\"%s\" is given twice", name);
		/* sbatch would obey a later line that starts with #PBS. */
		if (lb_typed_line(value, name, LB_MAX_VALUE_BYTES, err))
			return -1;
		lb_put_text(given, name, json_object_get_string(value));
	}
	return 0;
}

/* Leaves given with a value for it only if the command is to have one. */
static int _write_value(FILE *out, json_object *parameter, json_object *given,
			lb_error_t *err)
{
	const char *name = lb_field_text(parameter, "name"), *value;

	if (!lb_field(given, name))
		lb_put_text(given, name, lb_field_text(parameter, "default"));
	value = lb_field_text(given, name);
	if (!*value)
		return lb_field_flag(parameter, "required")
			       ? lb_fail(err, "\"%s\" needs a value", name)
			       : 0;
	if (lb_parameter_check(parameter, value, err))
		return -1;
	if (lb_parameter_is(parameter, "flag")) {
		if (!lb_typed_truth(value))
			lb_put_value(given, name, NULL);
		return 0;
	}
	fprintf(out, LB_VARIABLE_PREFIX "%s=", name);
	if (lb_parameter_is(parameter, "file") && *value == '-')
		fputs("./", out);
	lb_shell_word(out, value);
	fputc('\n', out);
	return 0;
}

#define PATH_VARIABLE LB_VARIABLE_PREFIX "path"

/*
 * probe/paths.c keeps the file. A node that has woken with a fresh disk has no
 * folder for it until its prober has asked.
 */
static void _write_head(FILE *out, json_object *app)
{
	const char *name = lb_field_text(app, "name");
	const char *version = lb_field_text(app, "version");

	fputs("#!/bin/sh\n" PATH_VARIABLE "=", out);
	lb_shell_word(out, lb_field_text(app, "path_dir"));
	fputs("/$SLURMD_NODENAME/", out);
	lb_shell_word(out, name);
	fputc('@', out);
	lb_shell_word(out, version);
	fputs("\n[ -d \"${" PATH_VARIABLE
	      "%/*}\" ] || for _ in $(seq 120); do\n"
	      "\t[ -e \"$" PATH_VARIABLE "\" ] && break\n\tsleep 1\ndone\n"
	      "IFS= read -r " PATH_VARIABLE " <\"$" PATH_VARIABLE
	      "\" || {\n\techo ",
	      out);
	lb_shell_word(out, name);
	fputc('/', out);
	lb_shell_word(out, version);
	fputs(" \"is not deployed on $SLURMD_NODENAME\" >&2\n\texit 127\n}\n",
	      out);
}

static int _write(FILE *out, json_object *app, json_object *values,
		  json_object *given, lb_error_t *err)
{
	json_object *parameters = lb_field(app, "parameters"), *parameter;
	char *line;

	if (lb_field_flag(app, "retired"))
		return lb_fail(err, "%s/%s has been retired",
			       lb_field_text(app, "name"),
			       lb_field_text(app, "version"));
	if (values && _take_values(parameters, values, given, err))
		return -1;
	_write_head(out, app);
	LB_EACH (parameter, parameters)
		if (_write_value(out, parameter, given, err))
			return -1;
	if (!(line = lb_template_expand(lb_field_text(app, "command"),
					parameters, given, err)))
		return -1;
	fprintf(out, "%s\n", line);
	free(line);
	return 0;
}

int lb_launch_make(json_object *app, json_object *values, lb_launch_t *launch,
		   lb_error_t *err)
{
	const char *name = lb_field_text(app, "name");
	char *script = NULL;
	size_t len;
	FILE *out = open_memstream(&script, &len);
	json_object *given;
	int rc;

	if (!out)
		return lb_fail(err, "out of memory");
	given = json_object_new_object();
	rc = _write(out, app, values, given, err);
	json_object_put(given);
	if (fclose(out))
		rc = lb_fail(err, "out of memory");
	if (rc) {
		free(script);
		return -1;
	}
	launch->script = script;
	snprintf(launch->name, sizeof(launch->name), "%s", name);
	snprintf(launch->comment, sizeof(launch->comment), "app:%s/%s", name,
		 lb_field_text(app, "version"));
	return 0;
}
