/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/app/options.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>

#include "cli/cli.h"

#define COMMAND "lbhoa app"

/* clang-format off */
const char lb_app_help[] =
	"Usage: lbhoa app [list] [--all]\n"
	"       lbhoa app show APP\n"
	"       lbhoa app run APP [NAME=VALUE...] [-- SBATCH_OPTION...]\n"
	"       lbhoa app publish FILE [--dry-run]\n"
	"       lbhoa app deploy APP --nodes HOSTLIST --path PATH [--probe COMMAND]\n"
	"       lbhoa app retire APP [--nodes HOSTLIST]\n"
	"       lbhoa app roles\n"
	"       lbhoa app grant publisher|deployer USER|@GROUP...\n"
	"       lbhoa app revoke publisher|deployer USER|@GROUP...\n"
	"       lbhoa app backup FILE\n"
	"       lbhoa app restore FILE\n"
	"Use and keep the catalogue of applications. APP is NAME or NAME/VERSION.\n"
	"\n"
	"Anyone may list, show and run. A publisher describes an application in a JSON\n"
	"file, and may retire that version. A deployer says where it is installed, and\n"
	"may retire it from those nodes. The rest is for root and SlurmUser.\n"
	"\n"
	"  --all             list retired versions too\n"
	"  --comment TEXT    for run: more for the job's comment, such as other hints\n"
	"  --dry-run         for run: print the script; for publish: only check FILE\n"
	"  --nodes HOSTLIST  or ALL, which for deploy includes nodes that join later\n"
	"  --path PATH       where it is on those nodes\n"
	"  --probe COMMAND   a further check, such as '{path} -h'\n"
	"  --own-build       do not compare PATH with the published checksum\n"
	"  --as USER         the deployer, when root or SlurmUser deploys\n"
	"  --json            print JSON\n"
	"  -h, --help        show this help\n";
/* clang-format on */

static const struct option known[] = {{"all", no_argument, NULL, 'a'},
				      {"comment", required_argument, NULL, 'c'},
				      {"dry-run", no_argument, NULL, 'd'},
				      {"nodes", required_argument, NULL, 'w'},
				      {"path", required_argument, NULL, 'p'},
				      {"probe", required_argument, NULL, 'b'},
				      {"own-build", no_argument, NULL, 'o'},
				      {"as", required_argument, NULL, 'u'},
				      {"json", no_argument, NULL, 'j'},
				      {"help", no_argument, NULL, 'h'},
				      {0}};

typedef struct {
	const char *name, *operands;
	int least, most;
	const char *takes, *needs; /* options, by their letters in known */
} verb_t;

static const verb_t verbs[] = {
	{"list", "", 0, 0, "a", ""},
	{"show", "APP", 1, 1, "", ""},
	{"run", "APP", 1, INT_MAX, "cd", ""},
	{"publish", "FILE", 1, 1, "d", ""},
	{"deploy", "APP", 1, 1, "wpbou", "wp"},
	{"retire", "APP", 1, 1, "w", ""},
	{"roles", "", 0, 0, "", ""},
	{"grant", "a role, and a USER or @GROUP", 2, INT_MAX, "", ""},
	{"revoke", "a role, and a USER or @GROUP", 2, INT_MAX, "", ""},
	{"backup", "FILE", 1, 1, "", ""},
	{"restore", "FILE", 1, 1, "", ""},
	{0}};

static int take_option(int code, const char *word, const char *name,
		       lb_app_options_t *options)
{
	const char **texts[] = {&options->comment, &options->nodes,
				&options->path, &options->probe, &options->as};
	bool *flags[] = {&options->all, &options->dry_run, &options->own_build,
			 &options->json, &options->help};
	static const char text_codes[] = "cwpbu", flag_codes[] = "adojh";
	const char *at;

	if ((at = strchr(flag_codes, code))) {
		*flags[at - flag_codes] = true;
		return 0;
	}
	if (code == '?')
		return lb_cli_usage(COMMAND,
				    "unknown option '%s'; those for sbatch "
				    "follow --",
				    word);
	if (!(at = strchr(text_codes, code)))
		return lb_cli_usage(COMMAND, "%s needs a value", word);
	/* An empty --nodes must not retire the whole version. */
	if (!*optarg || *texts[at - text_codes])
		return lb_cli_usage(COMMAND, "--%s needs one value", name);
	*texts[at - text_codes] = optarg;
	return 0;
}

static int take_verb(lb_app_options_t *options, const bool *given)
{
	const verb_t *verb = verbs;

	options->verb = options->word_count ? *options->words : "list";
	if (options->word_count) {
		options->words++;
		options->word_count--;
	}
	while (verb->name && strcmp(verb->name, options->verb) != 0)
		verb++;
	if (!verb->name)
		return lb_cli_usage(COMMAND, "unknown action '%s'",
				    options->verb);
	for (const struct option *each = known; each->val != 'j'; each++) {
		if (given[each->val] && !strchr(verb->takes, each->val))
			return lb_cli_usage(COMMAND, "%s takes no --%s",
					    verb->name, each->name);
		if (!given[each->val] && strchr(verb->needs, each->val))
			return lb_cli_usage(COMMAND, "%s needs --%s",
					    verb->name, each->name);
	}
	if (options->word_count < verb->least)
		return lb_cli_usage(COMMAND, "%s needs %s", verb->name,
				    verb->operands);
	if (options->word_count > verb->most)
		return lb_cli_usage(COMMAND, "unexpected '%s'",
				    options->words[verb->most]);
	if (*options->for_sbatch && strcmp(verb->name, "run") != 0)
		return lb_cli_usage(COMMAND, "only run takes words after --");
	return 0;
}

int lb_app_read_options(int argc, char **argv, lb_app_options_t *options)
{
	bool given[UCHAR_MAX + 1] = {false};
	int end = 1, code, place = 0, rc;

	while (end < argc && strcmp(argv[end], "--") != 0)
		end++;
	*options = (lb_app_options_t){.for_sbatch = argv + end + (end < argc)};
	while ((code = getopt_long(end, argv, ":h", known, &place)) != -1) {
		if ((rc = take_option(code, argv[optind - 1], known[place].name,
				      options)))
			return rc;
		given[code] = true;
	}
	options->words = argv + optind;
	options->word_count = end - optind;
	return options->help ? 0 : take_verb(options, given);
}
