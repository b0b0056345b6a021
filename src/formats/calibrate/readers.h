/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of `lbhoa calibrate`. Each reader adds its curves to a survey. */

#ifndef LBHOA_FORMATS_CALIBRATE_READERS_H
#define LBHOA_FORMATS_CALIBRATE_READERS_H

#include <json.h>

#include "core/calibrate/series.h"

#define LB_SURVEY_VERSION 1

/* Slowdowns by program and load, either way round. Changes the text. */
int lb_slowdown_table_parse(char *text, lb_series_kind_t kind,
			    lb_survey_t *survey, lb_error_t *err);

/* The output of OSU, IMB or NetPIPE, which ran on nodes. Changes the text. */
int lb_mpi_output_parse(char *text, const char *nodes, lb_survey_t *survey,
			lb_error_t *err);

/* What lb_survey_json() gave. Other keys are ignored. */
int lb_survey_parse(const char *text, lb_survey_t *survey, lb_error_t *err);

json_object *lb_survey_json(const lb_survey_t *survey);

#endif
