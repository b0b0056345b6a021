/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What lbhoa-agent sends to lbhoad: a munge credential's payload, over UDP. */

#ifndef LBHOA_FORMATS_AGENT_REPORT_H
#define LBHOA_FORMATS_AGENT_REPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/error.h"
#include "core/knowledge/measures.h"

/* For reports over UDP, and for the lbhoa command over TCP. */
#define LB_DEFAULT_PORT 6837
#define LB_MAX_DATAGRAM_BYTES 1200
#define LB_MAX_REPORT_BYTES 640
#define LB_REPORT_NAME_BYTES 256

typedef struct {
	char node[LB_REPORT_NAME_BYTES];
	uint64_t sent_usec; /* since the epoch; rises with each report */
	double next_sec;    /* the next report is due within this */
	double values[LB_MEASURE_COUNT]; /* NAN if not known */
	double speed_confidence;	 /* 0 to 1; low if the node was busy */
	bool urgent; /* the load has changed: publish it at once */
} lb_agent_report_t;

/* Returns the length. */
size_t lb_agent_report_format(const lb_agent_report_t *report,
			      char text[LB_MAX_REPORT_BYTES]);

/* Skips keys that it does not know. Returns 0, or -1 with err set. */
int lb_agent_report_parse(const char *text, size_t len,
			  lb_agent_report_t *report, lb_error_t *err);

#endif
