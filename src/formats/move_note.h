/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A job's moves, kept in SystemComment beside its note. Slurm saves that field,
 * so they are still known after a restart. Links only libc and libm.
 */

#ifndef LBHOA_FORMATS_MOVE_NOTE_H
#define LBHOA_FORMATS_MOVE_NOTE_H

#include "core/moves/moves.h"
#include "formats/note.h"

#define LB_MOVE_PREFIX "lbhoa-move: "

typedef struct {
	uint32_t count; /* of its moves; the fields below are of the last */
	char left[LB_MAX_MOVES][LB_NOTE_NAME_BYTES]; /* the latest first */
	char to[LB_NOTE_NAME_BYTES];
	double at_sec; /* since the epoch */
	double busy;   /* of the node that it left, 0 to 1 */
	lb_move_balance_t balance;
} lb_move_note_t;

/*
 * Make room for one more move, and name its nodes. Returns false, and changes
 * nothing, if the job has had all its moves, has left that target before, or a
 * name could not be read back.
 */
bool lb_move_note_add(lb_move_note_t *note, const char *from, const char *to);

/* With the prefix and the ';', for the caller to free; NULL without memory. */
char *lb_move_note_write(const lb_move_note_t *note);

/*
 * Reads our part of a whole SystemComment, which may be NULL. Returns false,
 * with *note all zero, if that is missing or in another format.
 */
bool lb_move_note_read(const char *system_comment, lb_move_note_t *note);

#endif
