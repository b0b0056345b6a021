/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/server.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "daemon/intake.h"
#include "daemon/log.h"
#include "daemon/queries.h"

typedef struct {
	const lb_server_options_t *options;
	lb_daemon_t daemon;
	int signal_fd;
	pthread_t publisher;
	lb_listeners_t listeners;
	lb_queries_t *queries; /* NULL until it listens */
	lb_inbox_t inbox;
} server_t;

/* At start only: later, a name server could stall the reports. */
static int _find_addresses(const server_t *server, const lb_site_t *site,
			   lb_addresses_t *found, lb_error_t *err)
{
	const char *host = server->options->listen;
	int rc = EAI_NONAME;

	if (host)
		rc = lb_addresses_add(found, host, 0);
	else
		for (unsigned c = site->controller_count; c--;)
			rc = lb_addresses_add(found, site->controllers[c], 0);
	if (found->count)
		return 0;
	return lb_fail(err, "cannot find the address of \"%s\": %s",
		       host ? host : site->controllers[0], gai_strerror(rc));
}

static int _listen(server_t *server, const lb_addresses_t *addresses,
		   uint16_t port, lb_error_t *err)
{
	lb_listeners_t fresh;
	lb_queries_t *queries;

	if (lb_listeners_open(&fresh, addresses, port, err))
		return -1;
	if (!(queries = lb_queries_start(&server->daemon, &fresh))) {
		lb_fail(err, "cannot start a thread: %m");
		lb_listeners_close(&fresh);
		return -1;
	}
	lb_queries_stop(server->queries);
	lb_listeners_close(&server->listeners);
	server->queries = queries;
	server->listeners = fresh;
	for (unsigned a = 0; a < fresh.addresses.count; a++)
		lb_log("listening", "on %s port %u, UDP and TCP",
		       lb_address_text(&fresh.addresses.of[a]).text, port);
	return 0;
}

/* Debian's /etc/hosts gives a host's own name a loopback address. */
static void _warn_if_unreachable(const lb_addresses_t *addresses)
{
	for (unsigned a = 0; a < addresses->count; a++) {
		const struct in6_addr *address = &addresses->of[a];

		if (IN6_IS_ADDR_V4MAPPED(address)
			    ? address->s6_addr[12] != IN_LOOPBACKNET
			    : !IN6_IS_ADDR_LOOPBACK(address))
			return;
	}
	lb_log("loopback",
	       "SlurmctldHost has only a loopback address here, which agents "
	       "on other hosts cannot reach: give --listen another");
}

/* Only a failure of the first listening is fatal. */
static int _follow_config(server_t *server, lb_error_t *err)
{
	lb_daemon_t *daemon = &server->daemon;
	lb_addresses_t addresses = server->listeners.addresses;
	uint16_t port = server->options->port;
	eventfd_t ignored;
	pthread_t unjoined;
	lb_site_t site;

	eventfd_read(daemon->wake_main_fd, &ignored);
	pthread_mutex_lock(&daemon->lock);
	site = daemon->site;
	if (!port)
		port = daemon->config->daemon_port;
	pthread_mutex_unlock(&daemon->lock);
	if (server->queries) {
		if (port != server->listeners.port &&
		    _listen(server, &addresses, port, err))
			lb_log("bad_config", "%s; staying on port %u",
			       err->text, server->listeners.port);
		return 0;
	}
	if (geteuid() != site.slurm_uid)
		return lb_fail(
			err, "run lbhoad as SlurmUser (uid %u), not as uid %u",
			site.slurm_uid, geteuid());
	if (_find_addresses(server, &site, &addresses, err) ||
	    _listen(server, &addresses, port, err))
		return -1;
	if (!server->options->listen)
		_warn_if_unreachable(&server->listeners.addresses);
	if ((errno = pthread_create(&unjoined, NULL, lb_porter_main, daemon)))
		return lb_fail(err, "cannot start a thread: %m");
	return 0;
}

/* Returns whether to stop. */
static bool _take_signal(server_t *server)
{
	lb_daemon_t *daemon = &server->daemon;
	struct signalfd_siginfo signal;

	if (read(server->signal_fd, &signal, sizeof(signal)) < 0)
		return false;
	if (signal.ssi_signo == SIGUSR1) {
		lb_log_counts();
	} else if (signal.ssi_signo == SIGHUP) {
		pthread_mutex_lock(&daemon->lock);
		daemon->reload = true;
		pthread_cond_signal(&daemon->wake_follower);
		pthread_mutex_unlock(&daemon->lock);
	} else {
		return true;
	}
	return false;
}

/* One report a turn, so that the sockets are emptied between any two. */
static int _serve(server_t *server, lb_error_t *err)
{
	lb_listeners_t *listeners = &server->listeners;

	for (;;) {
		struct pollfd fds[2 + LB_MAX_ADDRESSES] = {
			{.fd = server->signal_fd, .events = POLLIN},
			{.fd = server->daemon.wake_main_fd, .events = POLLIN}};
		unsigned count = listeners->addresses.count;
		const lb_datagram_t *datagram;

		for (unsigned a = 0; a < count; a++)
			fds[2 + a] = (struct pollfd){.fd = listeners->udp[a],
						     .events = POLLIN};
		poll(fds, 2 + count, server->inbox.count ? 0 : -1);
		for (unsigned a = 0; a < count; a++)
			if (fds[2 + a].revents)
				lb_inbox_fill(&server->inbox, listeners->udp[a],
					      &listeners->drops[a]);
		if ((datagram = lb_inbox_take(&server->inbox)))
			lb_intake(&server->daemon, datagram);
		if (fds[0].revents && _take_signal(server))
			return 0;
		if (fds[1].revents && _follow_config(server, err))
			return -1;
	}
}

static int _start(server_t *server, lb_error_t *err)
{
	lb_daemon_t *daemon = &server->daemon;
	pthread_t unjoined;
	sigset_t signals;

	pthread_mutex_init(&daemon->lock, NULL);
	pthread_cond_init(&daemon->wake_follower, NULL);
	pthread_cond_init(&daemon->wake_resolver, NULL);
	pthread_cond_init(&daemon->wake_publisher, NULL);
	pthread_cond_init(&daemon->wake_historian, NULL);
	pthread_cond_init(&daemon->wake_curator, NULL);
	signal(SIGPIPE, SIG_IGN);
	sigemptyset(&signals);
	sigaddset(&signals, SIGHUP);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGUSR1);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	if (!(daemon->slurm_conf = lb_site_init(err)))
		return -1;
	if ((server->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC)) < 0 ||
	    (daemon->wake_main_fd = eventfd(0, EFD_CLOEXEC)) < 0 ||
	    (errno = pthread_create(&server->publisher, NULL, lb_publisher_main,
				    daemon)) ||
	    (errno = pthread_create(&unjoined, NULL, lb_poller_main, daemon)) ||
	    (errno = pthread_create(&unjoined, NULL, lb_historian_main,
				    daemon)) ||
	    (errno = pthread_create(&unjoined, NULL, lb_curator_main,
				    daemon)) ||
	    (errno = pthread_create(&unjoined, NULL, lb_resolver_main,
				    daemon)) ||
	    (errno = pthread_create(&unjoined, NULL, lb_follower_main, daemon)))
		return lb_fail(err, "cannot start: %m");
	return 0;
}

int lb_server_run(const lb_server_options_t *options, lb_error_t *err)
{
	/* Large, and used by threads that outlive this call. */
	static server_t server;

	server.options = options;
	if (_start(&server, err) || _serve(&server, err))
		return -1;
	pthread_mutex_lock(&server.daemon.lock);
	server.daemon.stopping = true;
	pthread_cond_signal(&server.daemon.wake_publisher);
	pthread_mutex_unlock(&server.daemon.lock);
	pthread_join(server.publisher, NULL);
	lb_log_counts();
	return 0;
}
