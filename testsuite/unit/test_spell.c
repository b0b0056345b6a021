/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Spells, with stand-ins for slurmctld's locks and for sleeping. */

#include "controller/spell.h"

#include <unistd.h>

#include "suite.h"

int node_record_count;
slurmctld_config_t slurmctld_config;

static char calls[16];

static void note(char call)
{
	calls[strlen(calls)] = call;
}

void lock_slurmctld(slurmctld_lock_t locks)
{
	(void) locks;
	note('L');
}

void unlock_slurmctld(slurmctld_lock_t locks)
{
	(void) locks;
	note('U');
}

int usleep(useconds_t useconds)
{
	note(useconds ? 's' : '0');
	return 0;
}

START_TEST(only_a_writer_pauses_between_its_spells)
{
	static const slurmctld_lock_t locks[] = {
		{.job = READ_LOCK, .node = READ_LOCK},
		{.conf = WRITE_LOCK},
		{.job = WRITE_LOCK, .node = READ_LOCK},
		{.job = READ_LOCK, .node = WRITE_LOCK},
		{.part = WRITE_LOCK},
		{.fed = WRITE_LOCK}};
	lb_spell_t spell = lb_spell_begin(locks[_i]);

	spell.until_sec = 0;
	ck_assert(lb_spell_yield(&spell));
	lb_spell_end(&spell);
	ck_assert_str_eq(calls, _i ? "LUsLU" : "LULU");
}
END_TEST

START_TEST(a_change_of_the_nodes_ends_the_walk_for_good)
{
	lb_spell_t spell = lb_spell_begin((slurmctld_lock_t){.job = READ_LOCK});

	node_record_count++;
	ck_assert(!lb_spell_yield(&spell));
	node_record_count--;
	ck_assert(!lb_spell_yield(&spell));
}
END_TEST

START_TEST(a_shutdown_ends_the_walk_and_is_remembered)
{
	lb_spell_t spell = lb_spell_begin((slurmctld_lock_t){.job = READ_LOCK});

	slurmctld_config.shutdown_time = 1;
	ck_assert(lb_locked_at_shutdown());
	ck_assert(!lb_spell_yield(&spell));
	lb_spell_end(&spell);
	ck_assert(lb_locked_at_shutdown());
}
END_TEST

START_TEST(a_spell_before_the_shutdown_is_not_in_its_way)
{
	lb_spell_t spell = lb_spell_begin((slurmctld_lock_t){.job = READ_LOCK});

	lb_spell_end(&spell);
	slurmctld_config.shutdown_time = 1;
	ck_assert(!lb_locked_at_shutdown());
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_loop_test(cases, only_a_writer_pauses_between_its_spells, 0,
			    6);
	tcase_add_test(cases, a_change_of_the_nodes_ends_the_walk_for_good);
	tcase_add_test(cases, a_shutdown_ends_the_walk_and_is_remembered);
	tcase_add_test(cases, a_spell_before_the_shutdown_is_not_in_its_way);
	return run_suite("spell", cases);
}
