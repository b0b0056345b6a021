/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/history/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

#define COMMAND "lbhoa history"

const char lb_history_help[] =
	"Usage: " COMMAND " [show] [--user USER] [--name NAME] [--nodes LIST]\n"
	"       " COMMAND
	" forget [--user USER] [--name NAME] [--nodes LIST] [--all]\n"
	"       " COMMAND " import FILE... [--fields LIST] [--user USER]\n"
	"       " COMMAND " evaluate FILE... (see its --help)\n"
	"Show what has been learned from past jobs, forget some, or add "
	"others.\n"
	"\n"
	"All but root and SlurmUser see and forget only their own jobs. Each "
	"FILE is\n"
	"output of sacct -P, plain or gzipped; - is standard input.\n"
	"\n"
	"  --user USER    only this user's jobs; for import, the owner of jobs "
	"with none\n"
	"  --name NAME    only jobs of this name; show then lists an array's "
	"tasks\n"
	"  --nodes LIST   show only these nodes, or forget only the runs on "
	"them\n"
	"  --all          forget everything\n"
	"  --fields LIST  the columns of a file with no header, such as\n"
	"                 JobID,User,,Start,End or 1=JobID,2=User,4=Start,End\n"
	"  --db FILE      use this database, with no Slurm; import creates it\n"
	"  --json         print JSON\n"
	"  -h, --help     show this help\n";

/* An empty one would select everything. */
static int take_word(const char *option, char *field, size_t size)
{
	if (*field)
		return lb_cli_usage(COMMAND, "%s is given twice", option);
	if (!*optarg || strlen(optarg) >= size || strchr(optarg, '\n'))
		return lb_cli_usage(COMMAND,
				    "%s needs one line of 1 to %zu bytes",
				    option, size - 1);
	snprintf(field, size, "%s", optarg);
	return 0;
}

static int take_option(int code, const char *word,
		       lb_history_options_t *options, bool *all)
{
	lb_selection_t *selection = &options->inquiry.selection;

	switch (code) {
	case 'u':
		return take_word("--user", selection->user.text,
				 sizeof(selection->user.text));
	case 'n':
		/* The history keeps no more of a name. */
		if (strlen(optarg) > LB_NAME_BYTES)
			optarg[LB_NAME_BYTES] = '\0';
		return take_word("--name", selection->name,
				 sizeof(selection->name));
	case 'w':
		return take_word("--nodes", selection->nodes,
				 sizeof(selection->nodes));
	case 'a':
		*all = true;
		return 0;
	case 'f':
		options->fields = optarg;
		return 0;
	case 'd':
		options->db = optarg;
		return *optarg ? 0 : lb_cli_usage(COMMAND, "--db is empty");
	case 'j':
		options->json = true;
		return 0;
	case 'h':
		options->help = true;
		return 0;
	case ':':
		return lb_cli_usage(COMMAND, "%s needs a value", word);
	default:
		return lb_cli_usage(COMMAND, "unknown option '%s'", word);
	}
}

/* words are what follows the options, and end in NULL. */
static int take_verb(char **words, lb_history_options_t *options, bool all)
{
	const lb_selection_t *selection = &options->inquiry.selection;
	bool narrow = *selection->name || *selection->nodes;
	const char *verb = *words ? *words++ : "show";
	bool forget = options->inquiry.forget = !strcmp(verb, "forget");

	if (all && !forget)
		return lb_cli_usage(COMMAND, "--all is only for forget");
	if (!strcmp(verb, "import")) {
		options->files = words;
		if (narrow)
			return lb_cli_usage(
				COMMAND, "import takes no --name or --nodes");
		return *words ? 0 : lb_cli_usage(COMMAND, "no FILE is given");
	}
	if (!forget && strcmp(verb, "show") != 0)
		return lb_cli_usage(COMMAND,
				    "expected show, forget, import or, as the "
				    "first word, evaluate; found '%s'",
				    verb);
	if (*words)
		return lb_cli_usage(COMMAND,
				    "unexpected '%s': give --user, --name or "
				    "--nodes before it",
				    *words);
	if (options->fields)
		return lb_cli_usage(COMMAND, "--fields is only for import");
	if (forget && all == (narrow || *selection->user.text))
		return lb_cli_usage(COMMAND,
				    "forget needs either --all, or some of "
				    "--user, --name and --nodes");
	return 0;
}

int lb_history_read_options(int argc, char **argv,
			    lb_history_options_t *options)
{
	static const struct option known[] = {
		{"user", required_argument, NULL, 'u'},
		{"name", required_argument, NULL, 'n'},
		{"nodes", required_argument, NULL, 'w'},
		{"all", no_argument, NULL, 'a'},
		{"fields", required_argument, NULL, 'f'},
		{"db", required_argument, NULL, 'd'},
		{"json", no_argument, NULL, 'j'},
		{"help", no_argument, NULL, 'h'},
		{0}};
	lb_selection_t *selection = &options->inquiry.selection;
	bool all = false;
	int code, rc;

	*options = (lb_history_options_t){0};
	while ((code = getopt_long(argc, argv, ":h", known, NULL)) != -1)
		if ((rc = take_option(code, argv[optind - 1], options, &all)))
			return rc;
	selection->uid = lb_uid_of(selection->user.text);
	return options->help ? 0 : take_verb(argv + optind, options, all);
}
