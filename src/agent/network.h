/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Traffic and link speed of one interface. */

#ifndef LBHOA_AGENT_NETWORK_H
#define LBHOA_AGENT_NETWORK_H

#include <net/if.h>

typedef struct {
	char name[IF_NAMESIZE]; /* empty if there is none */
	double link_bps;	/* NAN if the driver does not say */
	double rx_bytes, tx_bytes;
} lb_network_t;

/*
 * Choose the interface: `named` unless NULL, else the default route's, else
 * that of the widest route. network starts zeroed.
 */
void lb_network_find(int root, const char *named, lb_network_t *network);

/* Bits in the busier direction since the last call, or NAN. */
double lb_network_bits(int root, lb_network_t *network);

#endif
