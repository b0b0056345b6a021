/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/inbox.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>

#include "daemon/log.h"
#include "system/clock.h"

/* So that a flood cannot keep the reports already here waiting. */
#define MOST_AT_ONCE 512

static void _read_control(struct msghdr *message, lb_datagram_t *datagram,
			  uint32_t *drops)
{
	datagram->arrived_sec = lb_wall_sec();
	for (struct cmsghdr *item = CMSG_FIRSTHDR(message); item;
	     item = CMSG_NXTHDR(message, item)) {
		struct timeval when;
		uint32_t total;

		if (item->cmsg_type == SCM_TIMESTAMP) {
			memcpy(&when, CMSG_DATA(item), sizeof(when));
			datagram->arrived_sec = (double) when.tv_sec +
						(double) when.tv_usec / 1e6;
		} else if (item->cmsg_type == SO_RXQ_OVFL) {
			memcpy(&total, CMSG_DATA(item), sizeof(total));
			if (total == *drops)
				continue;
			lb_count(LB_COUNT_LOST, total - *drops - 1);
			lb_complain(LB_COUNT_LOST,
				    "the kernel has dropped datagrams: raise "
				    "net.core.rmem_max if this goes on");
			*drops = total;
		}
	}
}

/* Returns the datagram's whole length, or -1. */
static ssize_t _receive(int fd, lb_datagram_t *datagram, uint32_t *drops)
{
	_Alignas(struct cmsghdr) char
		control[CMSG_SPACE(sizeof(struct timeval)) +
			CMSG_SPACE(sizeof(uint32_t))];
	struct iovec room = {datagram->text, LB_MAX_DATAGRAM_BYTES};
	lb_endpoint_t sender = {0};
	struct msghdr message = {.msg_name = &sender,
				 .msg_namelen = sizeof(sender),
				 .msg_iov = &room,
				 .msg_iovlen = 1,
				 .msg_control = control,
				 .msg_controllen = sizeof(control)};
	ssize_t len = recvmsg(fd, &message, MSG_TRUNC);

	if (len >= 0) {
		datagram->sender = lb_address_of(&sender.any);
		_read_control(&message, datagram, drops);
	}
	return len;
}

void lb_inbox_fill(lb_inbox_t *inbox, int fd, uint32_t *drops)
{
	/* Memory is then touched only as far as the longest burst reached. */
	if (!inbox->count)
		inbox->first = 0;
	for (int i = 0; i < MOST_AT_ONCE && inbox->count < LB_INBOX_SLOTS;
	     i++) {
		lb_datagram_t *datagram =
			&inbox->slots[(inbox->first + inbox->count) %
				      LB_INBOX_SLOTS];
		ssize_t len = _receive(fd, datagram, drops);

		if (len < 0)
			return;
		if (len > LB_MAX_DATAGRAM_BYTES) {
			lb_complain(LB_COUNT_OVERSIZED,
				    "refused a report from %s: %zd bytes, and "
				    "the limit is %d",
				    lb_address_text(&datagram->sender).text,
				    len, LB_MAX_DATAGRAM_BYTES);
			continue;
		}
		datagram->text[len] = '\0';
		inbox->count++;
	}
}

const lb_datagram_t *lb_inbox_take(lb_inbox_t *inbox)
{
	const lb_datagram_t *datagram = &inbox->slots[inbox->first];

	if (!inbox->count)
		return NULL;
	inbox->first = (inbox->first + 1) % LB_INBOX_SLOTS;
	inbox->count--;
	return datagram;
}
