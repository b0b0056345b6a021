/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/network.h"

#include <limits.h>
#include <math.h>
#include <net/route.h>
#include <string.h>

#include "agent/files.h"

typedef struct {
	char name[IF_NAMESIZE];
	unsigned prefix_bits, metric, flags;
} route_t;

static bool parse_ipv4(const char *line, route_t *route)
{
	unsigned mask;

	if (sscanf(line, "%15s %*x %*x %x %*d %*u %u %x", route->name,
		   &route->flags, &route->metric, &mask) != 4)
		return false;
	route->prefix_bits = __builtin_popcount(mask);
	return true;
}

static bool parse_ipv6(const char *line, route_t *route)
{
	return sscanf(line, "%*s %x %*s %*s %*s %x %*x %*x %x %15s",
		      &route->prefix_bits, &route->metric, &route->flags,
		      route->name) == 4 &&
	       !route->prefix_bits;
}

static void find_route(int root, const char *table,
		       bool (*parse)(const char *, route_t *), route_t *best)
{
	FILE *stream = lb_sys_stream(root, "/proc/net", table);
	char line[256];
	route_t route;

	if (!stream)
		return;
	while (fgets(line, sizeof(line), stream)) {
		if (!parse(line, &route) || route.flags & RTF_REJECT ||
		    !strcmp(route.name, "lo") || !strcmp(route.name, "*"))
			continue;
		if (route.prefix_bits < best->prefix_bits ||
		    (route.prefix_bits == best->prefix_bits &&
		     route.metric < best->metric))
			*best = route;
	}
	fclose(stream);
}

static double read_number(int root, const lb_network_t *network,
			  const char *name)
{
	char dir[64];

	snprintf(dir, sizeof(dir), "/sys/class/net/%s", network->name);
	return lb_sys_number(root, dir, name);
}

void lb_network_find(int root, const char *named, lb_network_t *network)
{
	route_t best = {.prefix_bits = UINT_MAX};
	double mbps;

	if (!named) {
		find_route(root, "route", parse_ipv4, &best);
		if (best.prefix_bits)
			find_route(root, "ipv6_route", parse_ipv6, &best);
		named = best.name;
	}
	if (strcmp(named, network->name) != 0) {
		snprintf(network->name, sizeof(network->name), "%s", named);
		network->rx_bytes = network->tx_bytes = NAN;
	}
	mbps = read_number(root, network, "speed");
	network->link_bps = mbps > 0 && mbps < INT_MAX ? mbps * 1e6 : NAN;
}

double lb_network_bits(int root, lb_network_t *network)
{
	double rx = lb_counter_gain(
		&network->rx_bytes,
		read_number(root, network, "statistics/rx_bytes"));
	double tx = lb_counter_gain(
		&network->tx_bytes,
		read_number(root, network, "statistics/tx_bytes"));

	return isnan(rx + tx) ? NAN : 8 * fmax(rx, tx);
}
