/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report on standard output, with how it was measured. */

#ifndef LBHOA_AGENT_PRINT_H
#define LBHOA_AGENT_PRINT_H

#include "agent/sampler.h"
#include "formats/agent_report.h"

void lb_print_text(const lb_agent_report_t *report, const lb_sample_t *sample);
void lb_print_json(const lb_agent_report_t *report, const lb_sample_t *sample);

#endif
