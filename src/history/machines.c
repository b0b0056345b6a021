/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "history/machines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIXER 0x9e3779b97f4a7c15ULL

int lb_machines_add(lb_machines_t *fleet, const char *name,
		    const lb_machine_t *machine, lb_error_t *err)
{
	lb_word_t *word = lb_vector_grow(&fleet->names, 1, sizeof(*word), err);
	lb_machine_t *copy;

	if (!word)
		return -1;
	if (!(copy = lb_vector_grow(&fleet->machines, 1, sizeof(*copy), err))) {
		fleet->names.count--;
		return -1;
	}
	snprintf(word->text, sizeof(word->text), "%s", name);
	*copy = *machine;
	fleet->count++;
	return 0;
}

void lb_machines_clear(lb_machines_t *fleet)
{
	free(fleet->names.items);
	free(fleet->machines.items);
	*fleet = (lb_machines_t){0};
}

static int _compare_name(const void *name, const void *word)
{
	return strncmp(name, ((const lb_word_t *) word)->text, LB_WORD_BYTES);
}

uint32_t lb_machines_find(const lb_machines_t *fleet, const char *name)
{
	const lb_word_t *names = fleet->names.items;
	const lb_word_t *found = names ? bsearch(name, names, fleet->count,
						 sizeof(*names), _compare_name)
				       : NULL;

	return found ? (uint32_t) (found - names) : LB_NO_NODE;
}

static uint64_t _mix(uint64_t key, double figure)
{
	uint64_t bits;

	memcpy(&bits, &figure, sizeof(bits));
	key = (key ^ bits) * MIXER;
	return key ^ key >> 32;
}

uint64_t lb_machines_key(const lb_machines_t *fleet)
{
	uint64_t key = 1;

	for (uint32_t n = 0; n < fleet->count; n++) {
		const lb_machine_t *machine = lb_machines_at(fleet, n);

		key = _mix(key ^ lb_key(lb_machines_name(fleet, n)),
			   machine->speed);
		key = _mix(_mix(key, machine->speed_given), machine->cpus);
		key = _mix(_mix(key, machine->memory_mb),
			   machine->bandwidth_bps);
	}
	return key;
}
