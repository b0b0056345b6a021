/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The answers of `lbhoa app`, for people or as JSON. */

#include <inttypes.h>
#include <time.h>

#include "cli/app/actions.h"
#include "formats/label.h"

#define WIDEST 500
#define SUMMARY_COLUMNS 60

/* Users' text, as far as a terminal should get it. */
#define SHOWN(object, key) lb_label(lb_field_text(object, key), WIDEST).text

static int widest(json_object *list, const char *key, int least)
{
	json_object *each;

	LB_EACH (each, list) {
		int columns =
			lb_label(lb_field_text(each, key), WIDEST).columns;

		if (columns > least)
			least = columns;
	}
	return least;
}

static void print_list(json_object *apps)
{
	int name = widest(apps, "name", (int) strlen("NAME"));
	int version = widest(apps, "version", (int) strlen("VERSION"));
	json_object *app;

	if (!lb_item(apps, 0)) {
		puts("No application is published.");
		return;
	}
	printf("%-*s  %-*s  %-8s  %-9s  DESCRIPTION\n", name, "NAME", version,
	       "VERSION", "TYPE", "HEALTHY");
	LB_EACH (app, apps) {
		char healthy[48] = "retired";

		if (!lb_field_flag(app, "retired"))
			snprintf(healthy, sizeof(healthy),
				 "%" PRId64 "/%" PRId64,
				 lb_field_whole(app, "healthy"),
				 lb_field_whole(app, "deployed"));
		printf("%-*s  %-*s  %-8s  %-9s  %s\n", name, SHOWN(app, "name"),
		       version, SHOWN(app, "version"),
		       lb_field(app, "type") ? SHOWN(app, "type") : "-",
		       healthy,
		       lb_label(lb_field_text(app, "description"),
				SUMMARY_COLUMNS)
			       .text);
	}
}

/* Of any length: a label has room for only so much. */
static void print_text(const char *text)
{
	size_t len;

	for (; *text; text += len) {
		char piece[WIDEST + 1];

		len = strnlen(text, WIDEST);
		while (len > 1 && (text[len] & 0xc0) == 0x80)
			len--;
		snprintf(piece, sizeof(piece), "%.*s", (int) len, text);
		fputs(lb_label(piece, WIDEST).text, stdout);
	}
}

/* Nothing for a member that is null or empty. */
static void print_field(const char *before, json_object *object,
			const char *key, const char *after)
{
	if (!*lb_field_text(object, key))
		return;
	fputs(before, stdout);
	print_text(lb_field_text(object, key));
	fputs(after, stdout);
}

static void print_parameters(json_object *parameters)
{
	int name = widest(parameters, "name", 0);
	json_object *each, *choice;

	if (lb_item(parameters, 0))
		puts("\nParameters:");
	LB_EACH (each, parameters) {
		printf("  %-*s  %s", name, SHOWN(each, "name"),
		       SHOWN(each, "type"));
		LB_EACH (choice, lb_field(each, "choices")) {
			fputs(choice_at ? "|" : " of ", stdout);
			print_text(json_object_get_string(choice));
		}
		print_field(" from ", each, "min", "");
		print_field(" up to ", each, "max", "");
		if (lb_field_flag(each, "required"))
			fputs(", required", stdout);
		print_field(", default ", each, "default", "");
		print_field(": ", each, "description", "");
		putchar('\n');
	}
}

static void print_deployment(json_object *deployment)
{
	json_object *group;

	print_field("\nDeployed by ", deployment, "deployer", "");
	print_field(" at ", deployment, "path", "");
	if (lb_field_flag(deployment, "own_build"))
		fputs(" (own build)", stdout);
	print_field(", probe: ", deployment, "probe", "");
	putchar('\n');
	LB_EACH (group, lb_field(deployment, "health")) {
		printf("  %-8s  ", SHOWN(group, "state"));
		print_field("", group, "nodes", "");
		if (!lb_field(group, "nodes"))
			print_field("on ", group, "count", "");
		print_field(": ", group, "cause", "");
		putchar('\n');
	}
}

static void print_app(json_object *app)
{
	time_t published = lb_field_whole(app, "published");
	json_object *deployments = lb_field(app, "deployments"), *each;
	char date[32] = "";
	struct tm parts;

	printf("%s/%s%s", SHOWN(app, "name"), SHOWN(app, "version"),
	       lb_field_flag(app, "retired") ? " (retired)" : "");
	print_field(": ", app, "description", "\n");
	if (published && localtime_r(&published, &parts))
		strftime(date, sizeof(date), " on %F\n", &parts);
	print_field("  Published by ", app, "publisher", date);
	print_field("  Home page: ", app, "homepage", "\n");
	print_field("  Checksum:  ", app, "checksum", "\n");
	print_field("  Type:      ", app, "type", "\n");
	print_field("  Command:   ", app, "command", "\n");
	print_parameters(lb_field(app, "parameters"));
	LB_EACH (each, deployments)
		print_deployment(each);
	if (deployments && !lb_item(deployments, 0))
		puts("\nDeployed nowhere.");
}

static void print_role(json_object *answer, const char *role)
{
	json_object *name;

	printf("%s:", role);
	LB_EACH (name, lb_field(answer, role)) {
		putchar(' ');
		print_text(json_object_get_string(name));
	}
	puts(lb_item(lb_field(answer, role), 0) ? "" : " (none)");
}

static void print_change(const lb_app_options_t *options, json_object *answer)
{
	int64_t nodes = lb_field_whole(answer, "nodes");
	const char *plural = nodes == 1 ? "" : "s";

	if (!strcmp(options->verb, "publish"))
		printf(lb_field_flag(answer, "changed")
			       ? "Published %s\n"
			       : "%s was already published\n",
		       SHOWN(answer, "app"));
	else if (!strcmp(options->verb, "deploy"))
		printf("Deployed %s on %" PRId64
		       " node%s; each is used once its probe has passed\n",
		       SHOWN(answer, "app"), nodes, plural);
	else
		printf("Retired %s%s from %" PRId64 " node%s\n",
		       SHOWN(answer, "app"),
		       options->nodes ? "" : ", and took it", nodes, plural);
}

void lb_app_print(const lb_app_options_t *options, json_object *answer)
{
	json_object *app = lb_field(answer, "app");
	int64_t versions = lb_field_whole(answer, "versions");

	if (options->json) {
		puts(lb_json_line(answer));
	} else if (lb_field(answer, "apps")) {
		print_list(lb_field(answer, "apps"));
	} else if (lb_field(app, "name")) {
		print_app(app);
	} else if (app) {
		print_change(options, answer);
	} else if (lb_field(answer, "versions")) {
		printf("%s the catalogue, with %" PRId64 " version%s\n",
		       strcmp(options->verb, "backup") ? "Restored" : "Saved",
		       versions, versions == 1 ? "" : "s");
	} else {
		print_role(answer, "publisher");
		print_role(answer, "deployer");
		if (lb_field_whole(answer, "retired"))
			print_field(
				"Deployments retired with the role, counted "
				"on each node: ",
				answer, "retired", "\n");
	}
}
