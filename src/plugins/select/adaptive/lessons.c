/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "plugins/select/adaptive/lessons.h"

#include <math.h>

#include "core/learn/median.h"
#include "plugins/select/adaptive/sources.h"
#include "system/clock.h"

static lb_lessons_t in_force;

static void _clear(lb_lessons_t *lessons)
{
	lb_learned_clear(&lessons->speeds);
	lb_learned_clear(&lessons->types);
	xfree(lessons->outlooks);
	lessons->outlook_count = 0;
}

static void _look_ahead(lb_pupil_t *pupil, double now_sec)
{
	const lb_learned_week_t *weeks = pupil->weeks.weeks.items;
	size_t count = pupil->weeks.weeks.count;
	lb_lessons_t *fresh = &pupil->fresh;

	fresh->outlooks = xcalloc(count + 1, sizeof(*fresh->outlooks));
	pupil->outlooks_from_sec = now_sec;
	pupil->outlooks_until_sec = INFINITY;
	for (size_t w = 0; w < count; w++) {
		lb_calendar_t *calendar = lb_week_calendar(weeks[w].percents);
		lb_outlook_t outlook;

		if (!calendar)
			continue;
		outlook =
			lb_calendar_outlook(calendar, now_sec, lb_local_offset);
		free(calendar);
		outlook.learned = true;
		fresh->outlooks[fresh->outlook_count++] =
			(lb_week_outlook_t){weeks[w].node, outlook};
		pupil->outlooks_until_sec =
			fmin(pupil->outlooks_until_sec, outlook.until_sec);
	}
}

void lb_pupil_read(lb_pupil_t *pupil, const char *state_dir)
{
	double now_sec = lb_wall_sec();
	lb_learned_t weeks;

	_clear(&pupil->fresh);
	pupil->new_speeds =
		lb_follow_learned(&pupil->speeds_file, state_dir,
				  LB_SPEEDS_FILE, &pupil->fresh.speeds);
	pupil->new_types =
		lb_follow_learned(&pupil->types_file, state_dir, LB_TYPES_FILE,
				  &pupil->fresh.types);
	pupil->new_outlooks = now_sec >= pupil->outlooks_until_sec ||
			      now_sec < pupil->outlooks_from_sec;
	if (lb_follow_learned(&pupil->weeks_file, state_dir, LB_WEEKS_FILE,
			      &weeks)) {
		lb_learned_clear(&pupil->weeks);
		pupil->weeks = weeks;
		pupil->new_outlooks = true;
	}
	if (pupil->new_outlooks)
		_look_ahead(pupil, now_sec);
}

bool lb_pupil_deliver(lb_pupil_t *pupil)
{
	lb_lessons_t *fresh = &pupil->fresh, old = in_force;

	if (pupil->new_speeds) {
		in_force.speeds = fresh->speeds;
		fresh->speeds = old.speeds;
	}
	if (pupil->new_types) {
		in_force.types = fresh->types;
		fresh->types = old.types;
	}
	if (pupil->new_outlooks) {
		in_force.outlooks = fresh->outlooks;
		in_force.outlook_count = fresh->outlook_count;
		fresh->outlooks = old.outlooks;
	}
	return pupil->new_speeds || pupil->new_outlooks;
}

void lb_pupil_clear(lb_pupil_t *pupil)
{
	_clear(&pupil->fresh);
	lb_learned_clear(&pupil->weeks);
}

const lb_learned_speed_t *lb_lessons_speed(uint64_t node)
{
	return lb_learned_speed(&in_force.speeds, node);
}

static int _compare_nodes(const void *key, const void *element)
{
	const lb_week_outlook_t *week = element;

	return LB_COMPARE(*(const uint64_t *) key, week->node);
}

const lb_outlook_t *lb_lessons_week(uint64_t node)
{
	const lb_week_outlook_t *week =
		in_force.outlook_count ? bsearch(&node, in_force.outlooks,
						 in_force.outlook_count,
						 sizeof(*week), _compare_nodes)
				       : NULL;

	return week ? &week->outlook : NULL;
}

lb_job_type_t lb_lessons_type(const job_record_t *job,
			      const lb_config_t *config)
{
	if (!in_force.types.types.count || !(config->learn & LB_LEARN_TYPE))
		return LB_TYPE_NONE;
	return lb_learned_type(&in_force.types, job->user_id,
			       lb_key(job->name));
}

bool lb_lessons_have_weeks(void)
{
	return in_force.outlook_count > 0;
}

void lb_lessons_forget(void)
{
	_clear(&in_force);
}
