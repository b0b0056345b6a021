/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the experiments as Slurm jobs. */

#ifndef LBHOA_CLI_CALIBRATE_MEASURE_H
#define LBHOA_CLI_CALIBRATE_MEASURE_H

#include "cli/calibrate/options.h"

/*
 * Adds the kinds of curve that the survey lacks. A job that fails is reported,
 * adds nothing, and does not stop the others. Returns whether all succeeded.
 */
bool lb_measure(const lb_calibration_t *options, lb_survey_t *survey);

#endif
