/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa nodes`: the nodes as select/adaptive sees them. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/nodes/print.h"
#include "cli/query.h"
#include "cli/remote.h"
#include "cli/report.h"
#include "cli/slurm/site.h"
#include "formats/config/hostlist.h"
#include "formats/text.h"

#define COMMAND "lbhoa nodes"
#define SILENCE_SEC 10
#define MAX_NAMES 100000

static const char help[] =
	"Usage: lbhoa nodes [HOSTLIST] [--json]\n"
	"Show each node's speed and load, and the CPUs that Slurm may use "
	"there.\n"
	"\n"
	"HOSTLIST, such as n[1-4],gpu1, names the nodes to show. This reads\n"
	"StateSaveLocation/" LB_STATUS_FILE " or, failing that, asks lbhoad.\n"
	"\n"
	"  --json      print JSON\n"
	"  -h, --help  show this help\n";

/* If so, lbhoad would not find the file either. */
static bool is_missing_on_controller(const lb_site_t *site, const char *path)
{
	char witness[sizeof(site->state_dir) + sizeof("/clustername")];

	snprintf(witness, sizeof(witness), "%s/clustername", site->state_dir);
	return access(path, F_OK) && !access(witness, F_OK);
}

static int fetch(const lb_site_t *site, lb_text_t *text, lb_error_t *err)
{
	char path[sizeof(site->state_dir) + sizeof(LB_STATUS_FILE)];
	lb_error_t local, remote;

	snprintf(path, sizeof(path), "%s/" LB_STATUS_FILE, site->state_dir);
	if (!lb_text_read(path, text, &local))
		return 0;
	if (is_missing_on_controller(site, path))
		return lb_fail(err,
			       "cannot read %s: %s; see slurmctld's log on %s",
			       path, local.text, site->controller);
	if (!lb_remote_ask(site, LB_QUERY_NODES, SILENCE_SEC, text, &remote))
		return 0;
	return lb_fail(err, "cannot read %s (%s), nor get it from %s", path,
		       local.text, remote.text);
}

static int load(lb_status_t *status, lb_error_t *err)
{
	lb_error_t cause;
	lb_site_t site;
	lb_text_t text;
	int rc;

	if (lb_site_open(&site, err))
		return -1;
	if (!site.adaptive)
		return lb_fail(
			err,
			"select/adaptive is not configured: this cluster "
			"places jobs with %s, which keeps no table of load",
			site.select_type);
	if (fetch(&site, &text, err))
		return -1;
	rc = lb_status_parse(text.data, text.len, status, &cause);
	free(text.data);
	return rc ? lb_fail(err, LB_STATUS_FILE ": %s", cause.text) : 0;
}

static int count_name(const char *name, void *count, lb_error_t *err)
{
	(void) name;
	if (++*(size_t *) count > MAX_NAMES)
		return lb_fail(err, "more than the limit of %d names",
			       MAX_NAMES);
	return 0;
}

/* The first `kept` nodes are those named so far. */
typedef struct {
	lb_status_t *status;
	size_t kept;
} selection_t;

static int keep_node(const char *name, void *arg, lb_error_t *err)
{
	selection_t *selection = arg;
	lb_node_status_t *nodes = selection->status->nodes;

	for (size_t n = 0; n < selection->status->node_count; n++) {
		if (strcmp(nodes[n].name, name) != 0)
			continue;
		if (n >= selection->kept) {
			lb_node_status_t node = nodes[n];

			nodes[n] = nodes[selection->kept];
			nodes[selection->kept++] = node;
		}
		return 0;
	}
	return lb_fail(err, "the cluster has no node '%s'", name);
}

static int show(const lb_cli_query_t *query, lb_status_t *status)
{
	double now_sec = (double) time(NULL);
	selection_t selection = {status, 0};
	lb_error_t err;

	if (now_sec - status->written_sec > LB_STATUS_STALE_SEC)
		return lb_cli_fail(
			LB_STATUS_FILE
			" is stale: it was written %s ago and should "
			"be every %d s; see slurmctld's log, and "
			"whether this host has only a copy",
			lb_span_text(now_sec - status->written_sec).text,
			LB_STATUS_HEARTBEAT_SEC);
	if (query->operand) {
		if (lb_hostlist_each(query->operand, keep_node, &selection,
				     &err))
			return lb_cli_fail("%s", err.text);
		status->node_count = selection.kept;
	}
	if (query->json)
		lb_json_print(lb_nodes_json(status, now_sec));
	else
		lb_nodes_print_table(status, now_sec);
	return LB_EXIT_OK;
}

int lb_nodes_main(int argc, char **argv)
{
	lb_cli_query_t query;
	lb_status_t status = {0};
	lb_error_t err;
	size_t name_count = 0;
	int rc = lb_cli_read_query(COMMAND, "HOSTLIST", argc, argv, &query);

	if (rc)
		return rc;
	if (query.help) {
		fputs(help, stdout);
		return LB_EXIT_OK;
	}
	if (query.operand && !*query.operand)
		return lb_cli_usage(COMMAND, "HOSTLIST is empty");
	if (query.operand &&
	    lb_hostlist_each(query.operand, count_name, &name_count, &err))
		return lb_cli_usage(COMMAND, "HOSTLIST '%s': %s", query.operand,
				    err.text);
	if (load(&status, &err))
		return lb_cli_fail("%s", err.text);
	rc = show(&query, &status);
	free(status.nodes);
	return rc;
}
