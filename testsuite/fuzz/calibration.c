/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of `lbhoa calibrate`, as far as its advice. */

#include "cli/calibrate/options.h"
#include "core/calibrate/advice.h"
#include "formats/calibrate/readers.h"
#include "fuzz.h"

static void advise(const lb_survey_t *survey)
{
	const lb_premises_t premises = {10, 0, {0.1, 0.6}, {0.15, 0.81}};
	static lb_advice_t advice;
	json_object *saved = lb_survey_json(survey);
	lb_survey_t again = {0};

	lb_advise(survey, &premises, &advice);
	for (lb_setting_id_t s = 0; s < LB_SETTING_COUNT; s++) {
		double percent = advice.settings[s].percent;

		assert(isnan(percent) || (percent >= 0 && percent < 100));
	}
	assert(!lb_survey_parse(json_object_to_json_string(saved), &again,
				NULL));
	assert(again.count == survey->count);
	lb_survey_cut(&again, 0);
	json_object_put(saved);
}

static void finish(int rc, lb_survey_t *survey, lb_error_t *err)
{
	if (rc)
		fuzz_refused(err);
	else
		advise(survey);
	lb_survey_cut(survey, 0);
	err->text[0] = '\0';
}

void fuzz_calibration(fuzz_input_t *input)
{
	char *table = strdup(input->text);
	lb_survey_t survey = {0};
	lb_error_t err = {""};

	finish(lb_survey_parse(input->text, &survey, &err), &survey, &err);
	finish(lb_slowdown_table_parse(table, LB_SERIES_ALL_CPUS, &survey,
				       &err),
	       &survey, &err);
	finish(lb_mpi_output_parse(input->text, "n[1-2]", &survey, &err),
	       &survey, &err);
	free(table);
}

void fuzz_calibrate_options(int argc, char **argv)
{
	static lb_calibration_t options;

	if (!lb_calibration_read(argc, argv, &options))
		assert(options.repeats && options.trial_sec > 0);
}
