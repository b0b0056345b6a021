/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The select plugin's file on the nodes. srun --no-allocate reaches busy and
 * drained nodes at once, and the probe needs nothing of ours there.
 */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/doctor/checks.h"
#include "formats/config/hostlist.h"

#define CHECK "node-plugins"
#define NODES_AT_ONCE 64
#define PATIENCE_SEC "60"
#define LINE_BYTES 1024

/* Prints the node, "folder" or "file" for what is missing, or the checksums. */
static const char probe[] =
	"set -f; IFS=:; ours=file; stock=file\n"
	"for d in $1; do\n"
	"  [ -d \"$d\" ] || { echo \"lbhoa $SLURMD_NODENAME folder\"; exit; }\n"
	"  [ \"$ours\" = file ] && [ -r \"$d/$2\" ] && ours=$(cksum "
	"<\"$d/$2\")\n"
	"  s=$d/select_cons_tres.so\n"
	"  [ \"$stock\" = file ] && [ -r \"$s\" ] && stock=$(cksum <\"$s\")\n"
	"done\n"
	"echo \"lbhoa $SLURMD_NODENAME $ours,$stock\"\n";

typedef enum {
	UNASKED,
	SILENT,
	NO_FOLDER,
	NO_FILE,
	OTHER_BUILD,
	OTHER_SLURM,
	SAME,
	OUTCOME_COUNT
} outcome_t;

typedef struct {
	lb_exam_t *exam;
	lb_name_t file_name;
	outcome_t *outcomes;	  /* by the exam's nodes */
	char here[LINE_BYTES];	  /* what the probe says on this host */
	char trouble[LINE_BYTES]; /* srun's first complaint */
} visit_t;

static outcome_t _judge(const visit_t *visit, const char *answer)
{
	if (!strcmp(answer, "folder"))
		return NO_FOLDER;
	if (!strncmp(answer, "file,", strlen("file,")))
		return NO_FILE;
	if (!strcmp(answer, visit->here))
		return SAME;
	return strncmp(answer, visit->here, strcspn(answer, ",") + 1) != 0
		       ? OTHER_BUILD
		       : OTHER_SLURM;
}

static outcome_t *_outcome(const visit_t *visit, const char *name)
{
	const lb_surveyed_node_t *node = lb_exam_node(visit->exam, name);
	const lb_surveyed_node_t *first = visit->exam->nodes.items;

	return node ? &visit->outcomes[node - first] : NULL;
}

static void _hear(visit_t *visit, char *line, bool local)
{
	char *name = strstr(line, "lbhoa "), *answer = NULL;
	outcome_t *outcome;

	line[strcspn(line, "\n")] = '\0';
	if (name)
		answer = strchr(name += strlen("lbhoa "), ' ');
	if (!answer) {
		if (!*visit->trouble)
			snprintf(visit->trouble, LINE_BYTES, "%s", line);
		return;
	}
	*answer++ = '\0';
	if (local)
		snprintf(visit->here, LINE_BYTES, "%s", answer);
	else if ((outcome = _outcome(visit, name)))
		*outcome = _judge(visit, answer);
}

/* An allocation or options in the caller's environment are not for the probe.
 */
static void _forget_job(void)
{
	for (size_t v = 0; environ[v];) {
		char *name = strndup(environ[v], strcspn(environ[v], "="));

		if (name &&
		    (!strncmp(name, "SLURM_", strlen("SLURM_")) ||
		     !strncmp(name, "SRUN_", strlen("SRUN_"))) &&
		    strncmp(name, "SLURM_CONF", strlen("SLURM_CONF")) != 0 &&
		    strchr(environ[v], '=') && !unsetenv(name))
			v = 0;
		else
			v++;
		free(name);
	}
}

/* On this host if nodes is NULL. */
static void _probe(visit_t *visit, const char *nodes)
{
	/* clang-format off */
	const char *words[] = {
		"timeout", "--foreground", "--kill-after=5", PATIENCE_SEC,
		"srun", "--no-allocate", "--nodelist", nodes, "--label",
		"--mpi=none", "--chdir=/", "--kill-on-bad-exit=0",
		"/bin/sh", "-c", probe, "sh", visit->exam->conf.plugin_dir,
		visit->file_name.text, NULL};
	/* clang-format on */
	const char **command = words;
	char line[LINE_BYTES];
	int ends[2];
	pid_t child;
	FILE *said;

	while (!nodes && (!*command || strcmp(*command, "/bin/sh") != 0))
		command++;
	if (pipe2(ends, O_CLOEXEC)) {
		snprintf(visit->trouble, LINE_BYTES, "%m");
		return;
	}
	if (!(child = fork())) {
		dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		_forget_job();
		execvp(*command, (char *const *) command);
		dprintf(STDERR_FILENO, "cannot run %s: %m\n", *command);
		_exit(1);
	}
	close(ends[1]);
	if ((said = fdopen(ends[0], "r"))) {
		while (fgets(line, sizeof(line), said))
			_hear(visit, line, !nodes);
		fclose(said);
	}
	if (child > 0)
		waitpid(child, NULL, 0);
}

/* Asks the nodes that have not answered, so many in each srun. */
static void _probe_silent(visit_t *visit, size_t at_once)
{
	const lb_surveyed_node_t *nodes = visit->exam->nodes.items;
	char list[NODES_AT_ONCE * sizeof(nodes->name)], *end = list;
	size_t listed = 0, count = visit->exam->nodes.count;

	for (size_t n = 0; n < count; n++) {
		if (visit->outcomes[n] == SILENT)
			end = stpcpy(stpcpy(end, listed++ ? "," : ""),
				     nodes[n].name);
		if (listed && (listed == at_once || n + 1 == count)) {
			_probe(visit, list);
			end = list;
			listed = 0;
		}
	}
}

static int _choose(const char *name, void *arg, lb_error_t *err)
{
	outcome_t *outcome = _outcome(arg, name);

	if (!outcome)
		return lb_fail(err, "the cluster has no node '%s'", name);
	*outcome = SILENT;
	return 0;
}

static void _report(const visit_t *visit, outcome_t outcome, lb_node_set_t *set)
{
	lb_findings_t *findings = &visit->exam->findings;
	const char *file = visit->file_name.text;
	lb_level_t lack =
		lb_is_our_select(visit->exam->conf.select) ? LB_ERROR : LB_NOTE;

	if (outcome == SAME) {
		lb_find(findings, CHECK, LB_OK, "these have this host's %s",
			file);
	} else if (outcome == SILENT) {
		lb_find(findings, CHECK, LB_ERROR, "no answer (%s) from",
			*visit->trouble ? visit->trouble : "timed out");
		lb_remedy(findings, "see whether slurmd runs there, and was "
				    "restarted since SelectType changed");
	} else if (outcome == NO_FOLDER) {
		lb_find(findings, CHECK, LB_ERROR,
			"a folder of PluginDir=%s is missing on",
			visit->exam->conf.plugin_dir);
		lb_remedy(findings,
			  "install the plugins there: slurmd will not "
			  "start without the folder");
	} else if (outcome == NO_FILE) {
		lb_find(findings, CHECK, lb_select_is_everywhere ? lack : LB_OK,
			"there is no %s on", file);
		if (lb_select_is_everywhere)
			lb_remedy(findings, "install it there before slurmd "
					    "starts with it in SelectType");
	} else {
		lb_find(findings, CHECK, LB_WARNING, "%s %s on", file,
			outcome == OTHER_BUILD ? "differs from this host's"
					       : "is this host's, but Slurm's "
						 "own files differ");
		lb_remedy(findings, "run lbhoa doctor --local there, to see "
				    "whether it fits that node's Slurm");
	}
	lb_concerns(findings, set);
}

static void _visit(visit_t *visit)
{
	const lb_surveyed_node_t *nodes = visit->exam->nodes.items;
	lb_node_set_t sets[OUTCOME_COUNT] = {0};

	_probe(visit, NULL);
	_probe_silent(visit, NODES_AT_ONCE);
	for (size_t n = 0; n < visit->exam->nodes.count; n++)
		if (visit->outcomes[n] != UNASKED)
			lb_node_set_add(&sets[visit->outcomes[n]],
					nodes[n].name);
	for (outcome_t o = SAME; o > UNASKED; o--)
		if (sets[o].count)
			_report(visit, o, &sets[o]);
}

void lb_check_nodes_files(lb_exam_t *exam, const char *hostlist)
{
	const lb_surveyed_node_t *nodes = exam->nodes.items;
	const char *select = exam->conf.select;
	visit_t visit = {
		.exam = exam,
		.file_name = lb_plugin_file_name(
			lb_is_our_select(select) ? select : LB_OUR_SELECT),
		.outcomes = calloc(exam->nodes.count + 1, sizeof(outcome_t))};
	lb_node_set_t away = {0};
	lb_error_t err = {"out of memory"};

	if (geteuid() && geteuid() != exam->controller.site.slurm_uid) {
		lb_find(&exam->findings, CHECK, LB_ERROR,
			"Slurm lets only root and SlurmUser visit the nodes");
		lb_remedy(&exam->findings, "run this as one of them");
	} else if (!visit.outcomes ||
		   (hostlist &&
		    lb_hostlist_each(hostlist, _choose, &visit, &err))) {
		lb_find(&exam->findings, CHECK, LB_ERROR, "%s", err.text);
		lb_remedy(&exam->findings, "give names that sinfo lists");
	} else {
		for (size_t n = 0; n < exam->nodes.count && !hostlist; n++)
			if (nodes[n].up)
				visit.outcomes[n] = SILENT;
			else
				lb_node_set_add(&away, nodes[n].name);
		_visit(&visit);
	}
	if (away.count) {
		lb_find(&exam->findings, CHECK, LB_NOTE,
			"these are not up, and were not checked");
		lb_concerns(&exam->findings, &away);
	}
	free(visit.outcomes);
}
