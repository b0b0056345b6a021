/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/options.h"

#include <net/if.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/number.h"

#define NAME_CHARS                                                             \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

/* clang-format off */
const char lb_options_help[] =
	"Usage: lbhoa-agent [OPTION]...\n"
	"Measure this node's load and speed, and report them to lbhoad.\n"
	"\n"
	"  --server HOST[:PORT]  where lbhoad runs; may be repeated (default: each\n"
	"                        SlurmctldHost in slurm.conf, at DaemonPort)\n"
	"  --node NAME           the node's name in Slurm (default: short host name)\n"
	"  --source ADDRESS      send from this IP address\n"
	"  --munge-socket PATH   munged's socket\n"
	"  --interface NAME      the network to watch (default: the default route's)\n"
	"  --root DIR            read DIR/proc and DIR/sys\n"
	"  --once                print one measurement and send nothing\n"
	"  --json                print JSON; without --once, a line for each report\n"
	"  -h, --help            show this help\n";
/* clang-format on */

static bool made_of(const char *text, const char *chars, size_t size)
{
	size_t len = strlen(text);

	return len && len < size && strspn(text, chars) == len;
}

int lb_options_add_server(lb_options_t *options, const char *text,
			  lb_error_t *err)
{
	const char *host = text, *end = strchrnul(text, ':'), *rest = end;
	uint32_t port = options->default_port;
	lb_endpoint_t server = {0};

	if (*text == '[' && strchr(text, ']')) {
		host++;
		end = strchr(text, ']');
		rest = end + 1;
	} else if (*end && strchr(end + 1, ':')) {
		rest = end = strchr(text, '\0'); /* a bare IPv6 address */
	}
	if ((size_t) (end - host) < sizeof(server.host))
		memcpy(server.host, host, end - host);
	if (!made_of(server.host, NAME_CHARS ":%", sizeof(server.host)) ||
	    (*rest && (*rest != ':' ||
		       !lb_read_uint32(rest + 1, strlen(rest + 1), &port))) ||
	    !port || port > UINT16_MAX)
		return lb_fail(err,
			       "\"%s\" is not a server: write HOST, HOST:PORT "
			       "or [IPV6]:PORT, with a port from 1 to 65535",
			       text);
	snprintf(server.port, sizeof(server.port), "%u", port);
	for (size_t i = 0; i < options->server_count; i++)
		if (!memcmp(&options->servers[i], &server, sizeof(server)))
			return 0;
	if (options->server_count == LB_MAX_SERVERS)
		return lb_fail(err, "more than the limit of %d servers",
			       LB_MAX_SERVERS);
	options->servers[options->server_count++] = server;
	return 0;
}

int lb_options_set_munge_socket(lb_options_t *options, const char *path,
				lb_error_t *err)
{
	size_t size = sizeof(options->munge_socket);

	if (!*path || strlen(path) >= size)
		return lb_fail(
			err,
			"the path of munged's socket must have 1 to %zu bytes",
			size - 1);
	snprintf(options->munge_socket, size, "%s", path);
	return 0;
}

int lb_options_set_slurm_user(lb_options_t *options, const char *name,
			      lb_error_t *err)
{
	if (!*name || strlen(name) >= sizeof(options->slurm_user))
		return lb_fail(err, "SlurmUser must have 1 to %zu bytes",
			       sizeof(options->slurm_user) - 1);
	memcpy(options->slurm_user, name, strlen(name) + 1);
	return 0;
}

static int set_node(lb_options_t *options, const char *name, lb_error_t *err)
{
	if (!made_of(name, NAME_CHARS, sizeof(options->node)))
		return lb_fail(err,
			       "\"%s\" is not a node's name: give --node up to "
			       "%zu letters, digits, \".\", \"_\" and \"-\"",
			       name, sizeof(options->node) - 1);
	memcpy(options->node, name, strlen(name) + 1);
	return 0;
}

static int set_source(lb_options_t *options, const char *text, lb_error_t *err)
{
	struct addrinfo hints = {.ai_flags = AI_NUMERICHOST}, *found;

	if (getaddrinfo(text, NULL, &hints, &found))
		return lb_fail(err, "--source: \"%s\" is not an IP address",
			       text);
	memcpy(&options->source, found->ai_addr, found->ai_addrlen);
	options->source_len = found->ai_addrlen;
	freeaddrinfo(found);
	return 0;
}

static int apply(lb_options_t *options, int option, const char *word,
		 lb_error_t *err)
{
	switch (option) {
	case 's':
		return lb_options_add_server(options, optarg, err);
	case 'n':
		return set_node(options, optarg, err);
	case 'a':
		return set_source(options, optarg, err);
	case 'm':
		return lb_options_set_munge_socket(options, optarg, err);
	case 'i':
		if (!*optarg || strlen(optarg) >= IF_NAMESIZE ||
		    strpbrk(optarg, "/ "))
			return lb_fail(err,
				       "--interface: \"%s\" is not a name such "
				       "as eth0",
				       optarg);
		options->interface = optarg;
		return 0;
	case 'u':
		return lb_options_set_slurm_user(options, optarg, err);
	case 'r':
		options->root = optarg;
		return 0;
	case 'o':
		options->once = true;
		return 0;
	case 'j':
		options->json = true;
		return 0;
	case 'h':
		options->help = true;
		return 0;
	case ':':
		return lb_fail(err, "%s needs a value", word);
	default:
		return lb_fail(err, "unknown option %s", word);
	}
}

int lb_options_parse(int argc, char **argv, lb_options_t *options,
		     lb_error_t *err)
{
	static const struct option known[] = {
		{"server", required_argument, NULL, 's'},
		{"node", required_argument, NULL, 'n'},
		{"source", required_argument, NULL, 'a'},
		{"munge-socket", required_argument, NULL, 'm'},
		{"interface", required_argument, NULL, 'i'},
		{"root", required_argument, NULL, 'r'},
		{"once", no_argument, NULL, 'o'},
		{"json", no_argument, NULL, 'j'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};

	return lb_options_parse_known(argc, argv, known, options, err);
}

int lb_options_parse_known(int argc, char **argv, const struct option *known,
			   lb_options_t *options, lb_error_t *err)
{
	char host[LB_REPORT_NAME_BYTES] = "";

	*options = (lb_options_t){.root = "/", .default_port = LB_DEFAULT_PORT};
	for (;;) {
		const char *word = argv[optind];
		int option = getopt_long(argc, argv, "+:h", known, NULL);

		if (option == -1)
			break;
		if (apply(options, option, word, err))
			return -1;
	}
	if (optind < argc)
		return lb_fail(err, "unexpected argument \"%s\"", argv[optind]);
	if (*options->node || options->help)
		return 0;
	gethostname(host, sizeof(host) - 1);
	*strchrnul(host, '.') = '\0';
	return set_node(options, host, err);
}
