/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/intake.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/credential.h"
#include "system/clock.h"

/* Without munged each try is slow, and a backlog would outlast the outage. */
#define MOST_WAIT_SEC 10.0

#define REFUSE(kind, ...) (lb_fail(err, __VA_ARGS__), kind)

lb_count_t lb_check_sender(lb_daemon_t *daemon, lb_member_t *member,
			   const struct in6_addr *sender, lb_error_t *err)
{
	if (lb_addresses_have(&member->lookup.addresses, sender))
		return LB_COUNT_ACCEPTED;
	member->lookup.wanted = daemon->roster_doubted = true;
	if (!member->lookup.done_sec || !member->lookup.addresses.count)
		return REFUSE(LB_COUNT_UNRESOLVED,
			      "no address is known yet for node %s "
			      "(NodeAddr=%s NodeHostname=%s)",
			      member->name, member->node_addr,
			      member->hostname);
	return REFUSE(LB_COUNT_WRONG_ADDRESS,
		      "that is not an address of node %s (NodeAddr=%s "
		      "NodeHostname=%s)",
		      member->name, member->node_addr, member->hostname);
}

static void _learn(lb_daemon_t *daemon, lb_member_t *member,
		   const lb_agent_report_t *report, double at_sec)
{
	bool was_silent = !lb_fact_confidence(&member->facts.of[LB_OTHER_SHARE],
					      at_sec) &&
			  !isnan(report->values[LB_OTHER_SHARE]);
	bool urgent = report->urgent || was_silent;

	lb_facts_learn(&member->facts, report->values, report->speed_confidence,
		       report->next_sec, at_sec);
	if (!isnan(report->values[LB_OTHER_SHARE]))
		lb_outside_note(&member->outside,
				&member->facts.of[LB_OTHER_SHARE].sample);
	if (!daemon->unpublished || urgent > daemon->urgent)
		pthread_cond_signal(&daemon->wake_publisher);
	daemon->unpublished = true;
	daemon->urgent |= urgent;
}

/* With the lock held. */
static lb_count_t _judge(lb_daemon_t *daemon, const lb_datagram_t *datagram,
			 const lb_signed_t *message, lb_error_t *err)
{
	lb_agent_report_t report;
	lb_member_t *member;
	lb_count_t verdict;

	if (message->uid && message->uid != daemon->site.slurm_uid &&
	    message->uid != daemon->agent_uid)
		return REFUSE(LB_COUNT_WRONG_USER,
			      "uid %u is not root, SlurmUser or lbhoa.conf's "
			      "AgentUser",
			      message->uid);
	if (lb_agent_report_parse(message->payload, message->len, &report, err))
		return message->len > LB_MAX_REPORT_BYTES ? LB_COUNT_OVERSIZED
							  : LB_COUNT_MALFORMED;
	if (!(member = lb_roster_find(&daemon->roster, report.node))) {
		daemon->roster_doubted = true;
		return REFUSE(LB_COUNT_UNKNOWN_NODE,
			      "the cluster has no node \"%s\"", report.node);
	}
	verdict = lb_check_sender(daemon, member, &datagram->sender, err);
	if (verdict != LB_COUNT_ACCEPTED)
		return verdict;
	if (!lb_stamps_accept(&member->stamps, report.sent_usec,
			      datagram->arrived_sec))
		return REFUSE(LB_COUNT_REPLAYED,
			      "node %s has already sent this one, or a later",
			      member->name);
	_learn(daemon, member, &report, datagram->arrived_sec);
	return LB_COUNT_ACCEPTED;
}

static lb_count_t _take(lb_daemon_t *daemon, const lb_datagram_t *datagram,
			lb_error_t *err)
{
	lb_signed_t message;
	lb_count_t verdict;

	if (lb_wall_sec() - datagram->arrived_sec > MOST_WAIT_SEC)
		return REFUSE(LB_COUNT_LOST, "it has waited more than %g s",
			      MOST_WAIT_SEC);
	verdict = lb_credential_open(daemon, datagram->text, &message, err);
	if (verdict != LB_COUNT_ACCEPTED)
		return verdict;
	pthread_mutex_lock(&daemon->lock);
	verdict = _judge(daemon, datagram, &message, err);
	pthread_mutex_unlock(&daemon->lock);
	free(message.payload);
	return verdict;
}

void lb_intake(lb_daemon_t *daemon, const lb_datagram_t *datagram)
{
	lb_error_t err;
	lb_count_t verdict = _take(daemon, datagram, &err);

	if (verdict == LB_COUNT_ACCEPTED)
		lb_count(verdict, 1);
	else
		lb_complain(verdict, "refused a report from %s: %s",
			    lb_address_text(&datagram->sender).text, err.text);
}
