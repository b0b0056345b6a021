/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the HTTP server where lbhoa.conf wants it. No failure here is fatal. */

#include <curl/curl.h>
#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

#include "daemon/daemon.h"
#include "daemon/http/guests.h"
#include "daemon/http/routes.h"
#include "daemon/listeners.h"
#include "daemon/log.h"

#define TURN_USEC 500000
#define HEADER_BYTES ((size_t) 32 << 10)

typedef struct {
	lb_daemon_t *daemon;
	struct MHD_Daemon *server; /* or NULL */
	lb_http_config_t config;   /* that was last tried */
	bool complained;
} porter_t;

static int _open(porter_t *porter)
{
	lb_addresses_t addresses = {0};
	lb_endpoint_t endpoint;
	int fd;

	lb_addresses_add(&addresses, porter->config.address, AI_NUMERICHOST);
	errno = EADDRNOTAVAIL;
	if (!addresses.count)
		return -1;
	endpoint = lb_endpoint(addresses.of, porter->config.port);
	if ((fd = lb_listener_open(&endpoint, SOCK_STREAM)) < 0)
		return -1;
	/* The second half of the limit is for dropped ones that have yet to
	 * end. */
	porter->server = MHD_start_daemon(
		MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
			MHD_USE_ITC,
		0, NULL, NULL, lb_route, porter->daemon,
		MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_CONNECTION_LIMIT,
		2U * LB_MAX_GUESTS, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
		HEADER_BYTES, MHD_OPTION_NOTIFY_CONNECTION, lb_guest_notice,
		NULL, MHD_OPTION_NOTIFY_COMPLETED, lb_route_done, NULL,
		MHD_OPTION_END);
	return porter->server ? 0 : -1;
}

static void _follow(porter_t *porter)
{
	lb_http_config_t *config = &porter->config, old = *config;
	bool v6;

	pthread_mutex_lock(&porter->daemon->lock);
	*config = porter->daemon->config->http;
	pthread_mutex_unlock(&porter->daemon->lock);
	if (config->port != old.port ||
	    strcmp(config->address, old.address) != 0) {
		if (porter->server)
			MHD_stop_daemon(porter->server);
		porter->server = NULL;
		porter->complained = false;
	}
	if (porter->server || !config->port)
		return;
	v6 = strchr(config->address, ':');
	if (!_open(porter)) {
		lb_log("http", "serving http://%s%s%s:%u/", v6 ? "[" : "",
		       config->address, v6 ? "]" : "", config->port);
	} else if (!porter->complained) {
		lb_log("no_http",
		       "cannot listen on %s port %u: %m; going on without HTTP "
		       "until that is free, or HttpAddress or HttpPort changes",
		       config->address, config->port);
		porter->complained = true;
	}
}

void *lb_porter_main(void *arg)
{
	porter_t porter = {.daemon = arg};

	/* No other thread uses libcurl yet. */
	curl_global_init(CURL_GLOBAL_DEFAULT);
	for (;;) {
		_follow(&porter);
		lb_guests_sweep();
		usleep(TURN_USEC);
	}
	return NULL;
}
