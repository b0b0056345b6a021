/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The history's database: doc/history.md. Each thread opens it for itself.
 * Unless they say otherwise, functions return 0, or -1 with err set and nothing
 * changed.
 */

#ifndef LBHOA_HISTORY_STORE_H
#define LBHOA_HISTORY_STORE_H

#include <limits.h>

#include "core/learn/week.h"
#include "formats/config/config.h"
#include "history/machines.h"

/* As many as one transaction should add. */
#define LB_BATCH_RUNS 20000

typedef struct lb_store lb_store_t;

typedef struct {
	char text[PATH_MAX + 32];
} lb_path_t;

/* HistoryFile, or its default. */
lb_path_t lb_store_path(const lb_config_t *config, const char *state_dir);

/* NULL with err set for a foreign or newer file too, which stays as it is. */
lb_store_t *lb_store_open(const char *path, bool create, lb_error_t *err);
void lb_store_close(lb_store_t *store);

/* slurmdbd's jobs that ended in this span have been read. All 0 at first. */
typedef struct {
	int64_t from_sec, until_sec;
} lb_cursor_span_t;

typedef struct {
	lb_cursor_span_t read;
	uint64_t run_count, most_runs;
	bool full; /* an older run would only push out another */
} lb_store_state_t;

int lb_store_state(lb_store_t *store, lb_store_state_t *state, lb_error_t *err);

/* Writing: add.c, forget.c and site.c. */

typedef struct {
	uint64_t added, known, completed; /* the last: known, with more usage */
	uint64_t trimmed;
} lb_additions_t;

/*
 * Adds those of the entries that are new, and counts on in sum. read is NULL
 * for an import. Otherwise it is stored with them, and what has been forgotten
 * stays out.
 */
int lb_store_add(lb_store_t *store, const lb_entry_t *entries, size_t count,
		 const lb_cursor_span_t *read, lb_additions_t *sum,
		 lb_error_t *err);

/* Runs that match all three. An empty text matches any. */
typedef struct {
	lb_word_t user;
	uid_t uid; /* that user's if it is known, and else LB_NO_UID */
	char name[LB_NAME_BYTES + 1];
	char nodes[256]; /* a host list */
} lb_selection_t;

/*
 * With neither a user nor a name, the nodes' weeks go too. It works in steps,
 * so some runs may be gone after a failure.
 */
int lb_store_forget(lb_store_t *store, const lb_selection_t *selection,
		    double now_sec, uint64_t *count, lb_error_t *err);

/* Both write only if something is new. Lowering the limit trims at once. */
/* 0 changes nothing. */
int lb_store_set_limit(lb_store_t *store, uint32_t most_runs, lb_error_t *err);
int lb_store_set_fleet(lb_store_t *store, const lb_machines_t *fleet,
		       lb_error_t *err);

/* Looks again for the users that this host has lacked. */
int lb_store_find_uids(lb_store_t *store, lb_error_t *err);

typedef struct {
	lb_word_t node;
	lb_diary_t diary;
} lb_named_diary_t;

int lb_store_save_diaries(lb_store_t *store, const lb_named_diary_t *diaries,
			  size_t count, lb_error_t *err);

/* Reading: read.c and site.c. Vectors are the caller's to free, come what may.
 */

/* The last that was set; if none ever was, the runs' nodes, at speed 1. */
int lb_store_fleet(lb_store_t *store, lb_machines_t *empty, lb_error_t *err);

/* Of lb_named_diary_t. */
int lb_store_diaries(lb_store_t *store, lb_vector_t *diaries, lb_error_t *err);

/*
 * Of lb_word_t: the nodes whose weeks have been forgotten since *mark, which it
 * advances. An empty one stands for all.
 */
int lb_store_forgotten_weeks(lb_store_t *store, int64_t *mark,
			     lb_vector_t *nodes, lb_error_t *err);

typedef struct {
	int64_t id;
	lb_word_t name;
	uid_t uid; /* LB_NO_UID if this host lacks the user */
	uint64_t run_count;
	uint64_t revision; /* rises with each change to the user's runs */
	double last_end_sec;
} lb_user_t;

/* Of lb_user_t: those with runs, by id. */
int lb_store_users(lb_store_t *store, lb_vector_t *users, lb_error_t *err);

typedef struct {
	const lb_user_t
		*users; /* by id; with only one, only that user's runs */
	size_t user_count;
	const char *name; /* NULL for any */
	/* The latest so many; and each user's, to an equal part of half that.
	 */
	uint32_t most;
} lb_run_filter_t;

/*
 * Of lb_past_t, in the order of their ends. Each user is a lb_user_t's id. Ids
 * rise with the time of submission, even where Slurm's have started again.
 */
int lb_store_runs(lb_store_t *store, const lb_machines_t *fleet,
		  const lb_run_filter_t *filter, lb_vector_t *runs,
		  lb_error_t *err);

/* The texts behind a run's keys; empty if it has gone meanwhile. */
typedef struct {
	char name[LB_NAME_BYTES + 1];
	lb_app_name_t app;
} lb_run_names_t;

int lb_store_names(lb_store_t *store, const lb_past_t *run,
		   lb_run_names_t *names, lb_error_t *err);

#endif
