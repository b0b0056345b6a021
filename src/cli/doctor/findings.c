/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/doctor/findings.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/report.h"
#include "formats/label.h"

#define SHOWN_NODES 10
#define LEAD "%-8s%-13s"

static const char *const level_names[] = {"ok", "note", "warning", "error"};

__attribute__((format(printf, 3, 0))) static void
_set_text(json_object *finding, const char *key, const char *format,
	  va_list args)
{
	char text[2048];

	vsnprintf(text, sizeof(text), format, args);
	lb_json_text(finding, key, text);
}

void lb_find(lb_findings_t *findings, const char *check, lb_level_t level,
	     const char *format, ...)
{
	va_list args;

	if (!findings->list)
		findings->list = json_object_new_array();
	findings->last = lb_json_item(findings->list);
	findings->counts[level]++;
	lb_json_text(findings->last, "check", check);
	lb_json_text(findings->last, "level", level_names[level]);
	va_start(args, format);
	_set_text(findings->last, "message", format, args);
	va_end(args);
	lb_json_text(findings->last, "remedy", NULL);
	lb_json_list(findings->last, "nodes");
}

void lb_remedy(lb_findings_t *findings, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	_set_text(findings->last, "remedy", format, args);
	va_end(args);
}

void lb_concerns(lb_findings_t *findings, lb_node_set_t *nodes)
{
	json_object_object_add(findings->last, "nodes", nodes->names);
	*nodes = (lb_node_set_t){0};
}

void lb_node_set_add(lb_node_set_t *nodes, const char *name)
{
	if (!nodes->names)
		nodes->names = json_object_new_array();
	json_object_array_add(
		nodes->names,
		json_object_new_string(lb_label(name, INT_MAX).text));
	nodes->count++;
}

static const char *_text(json_object *finding, const char *key)
{
	return json_object_get_string(json_object_object_get(finding, key));
}

static void _print_finding(json_object *finding)
{
	json_object *nodes = json_object_object_get(finding, "nodes");
	size_t count = json_object_array_length(nodes);

	printf(LEAD "%s", _text(finding, "level"), _text(finding, "check"),
	       _text(finding, "message"));
	for (size_t n = 0; n < count && n < SHOWN_NODES; n++)
		printf("%s%s", n ? "," : ": ",
		       json_object_get_string(
			       json_object_array_get_idx(nodes, n)));
	if (count > SHOWN_NODES)
		printf(" and %zu more", count - SHOWN_NODES);
	putchar('\n');
	if (_text(finding, "remedy"))
		printf(LEAD "-> %s\n", "", "", _text(finding, "remedy"));
}

void lb_findings_print(lb_findings_t *findings, bool json)
{
	unsigned errors = findings->counts[LB_ERROR];
	unsigned warnings = findings->counts[LB_WARNING];

	if (json) {
		json_object *report = json_object_new_object();

		lb_json_number(report, "version", 1);
		lb_json_number(report, "errors", errors);
		lb_json_number(report, "warnings", warnings);
		json_object_object_add(report, "findings", findings->list);
		lb_json_print(report);
		return;
	}
	for (size_t f = 0; f < json_object_array_length(findings->list); f++)
		_print_finding(json_object_array_get_idx(findings->list, f));
	printf("\n%u error%s, %u warning%s\n", errors, errors == 1 ? "" : "s",
	       warnings, warnings == 1 ? "" : "s");
	json_object_put(findings->list);
}
