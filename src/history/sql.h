/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How the store's files talk to SQLite. The first failure sticks, and makes the
 * calls that follow do nothing until lb_sql_end() reports it.
 */

#ifndef LBHOA_HISTORY_SQL_H
#define LBHOA_HISTORY_SQL_H

#include <sqlite3.h>

#include "history/store.h"

#define LB_SQL_CACHE 64
/* A job of the same id and name that is later than this is another. */
#define LB_MOST_REQUEUE_SEC (30 * 86400)

/* The history, or the catalogue. */
typedef struct {
	const char *noun;
	int application_id, version;
	const char *schema;
} lb_store_kind_t;

struct lb_store {
	const lb_store_kind_t *kind;
	sqlite3 *db;
	char *path;
	bool failed;
	lb_error_t fault;
	/* By the address of the text, which must be a literal. */
	struct {
		const char *sql;
		sqlite3_stmt *statement;
	} cache[LB_SQL_CACHE];
};

/* All zero is NULL, and so is a NAN. Texts and blobs are not copied. */
typedef struct {
	int type;
	int64_t whole; /* or a blob's size */
	double real;
	const void *bytes;
} lb_sql_value_t;

#define WHOLE(n)                                                               \
	{                                                                      \
		.type = SQLITE_INTEGER, .whole = (int64_t) (n)                 \
	}
#define REAL(x)                                                                \
	{                                                                      \
		.type = SQLITE_FLOAT, .real = (x)                              \
	}
#define TEXT(s)                                                                \
	{                                                                      \
		.type = SQLITE_TEXT, .bytes = (s)                              \
	}
#define BLOB(a)                                                                \
	{                                                                      \
		.type = SQLITE_BLOB, .whole = sizeof(a), .bytes = (a)          \
	}
#define WITH(...) ((const lb_sql_value_t[]){__VA_ARGS__})

/* As lb_store_open(). */
lb_store_t *lb_sql_open(const lb_store_kind_t *kind, const char *path,
			bool create, lb_error_t *err);

/* values has one for each parameter. Step through it with lb_sql_next(). */
sqlite3_stmt *lb_sql_query(lb_store_t *store, const char *sql,
			   const lb_sql_value_t *values);
bool lb_sql_next(lb_store_t *store, sqlite3_stmt *row);

/* Returns how many rows it changed. */
uint64_t lb_sql_do(lb_store_t *store, const char *sql,
		   const lb_sql_value_t *values);

/* The first row's first column, or 0. */
int64_t lb_sql_whole(lb_store_t *store, const char *sql,
		     const lb_sql_value_t *values);

/* NAN for NULL. */
double lb_sql_real(sqlite3_stmt *row, int column);
/* Empty for NULL. */
const char *lb_sql_text(sqlite3_stmt *row, int column);
lb_word_t lb_sql_word(sqlite3_stmt *row, int column);

/* Appends an item; NULL counts as a failure. */
void *lb_sql_grow(lb_store_t *store, lb_vector_t *vector, size_t item_bytes);

/*
 * Starts to write. Fails if about so many more bytes would leave the disk
 * nearly full; 0 is for what only removes.
 */
void lb_sql_begin(lb_store_t *store, uint64_t bytes);

/* Ends every call, reading too: commits, or rolls back and returns -1. */
int lb_sql_end(lb_store_t *store, lb_error_t *err);

/* These add the row if there is none. A user's uid may be LB_NO_UID. */
int64_t lb_sql_user(lb_store_t *store, const char *name, uid_t uid);
int64_t lb_sql_node(lb_store_t *store, const char *name);

/* Within a transaction. Returns how many runs it removed. */
uint64_t lb_sql_trim(lb_store_t *store);

/* What trimming leaves, so that it is not due again at once. */
static inline uint64_t lb_trimmed_count(uint64_t most_runs)
{
	return most_runs - most_runs / 100;
}

#endif
