/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `lbhoa calibrate` prints. */

#ifndef LBHOA_CLI_CALIBRATE_PRINT_H
#define LBHOA_CLI_CALIBRATE_PRINT_H

#include <stdio.h>

#include "core/calibrate/advice.h"

/* Comments only, so that all the output may go into lbhoa.conf. */
void lb_print_curves(const lb_survey_t *survey, const lb_advice_t *advice);

/* Settings, and comments in place of the missing. Returns how many it has. */
size_t lb_write_settings(FILE *out, const lb_advice_t *advice);

void lb_print_calibration_json(const lb_survey_t *survey,
			       const lb_advice_t *advice, const char *settings);

#endif
