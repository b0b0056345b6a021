/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "history/sql.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>

#define MB 1048576.0
/* slurmctld may save its state on the same disk, and must never lack room. */
#define SPARE_MB 64
#define SPARE_SHARE 0.05

static void _fail(lb_store_t *store)
{
	int code = sqlite3_errcode(store->db);
	int cause = sqlite3_system_errno(store->db);

	if (store->failed)
		return;
	store->failed = true;
	if (cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
		lb_fail(&store->fault, "%s: %s", sqlite3_errmsg(store->db),
			strerror(cause));
	else
		lb_fail(&store->fault, "%s", sqlite3_errmsg(store->db));
}

static sqlite3_stmt *_prepare(lb_store_t *store, const char *sql)
{
	size_t c = 0;

	while (c + 1 < LB_SQL_CACHE && store->cache[c].sql &&
	       store->cache[c].sql != sql)
		c++;
	if (store->cache[c].sql != sql) {
		sqlite3_finalize(store->cache[c].statement);
		store->cache[c].sql = sql;
		if (sqlite3_prepare_v2(store->db, sql, -1,
				       &store->cache[c].statement, NULL)) {
			store->cache[c].sql = NULL;
			_fail(store);
		}
	}
	return store->cache[c].statement;
}

static int _bind(sqlite3_stmt *statement, int place,
		 const lb_sql_value_t *value)
{
	switch (value->type) {
	case SQLITE_INTEGER:
		return sqlite3_bind_int64(statement, place, value->whole);
	case SQLITE_FLOAT:
		return sqlite3_bind_double(statement, place, value->real);
	case SQLITE_TEXT:
		return sqlite3_bind_text(statement, place, value->bytes, -1,
					 SQLITE_STATIC);
	case SQLITE_BLOB:
		return sqlite3_bind_blob(statement, place, value->bytes,
					 (int) value->whole, SQLITE_STATIC);
	default:
		return sqlite3_bind_null(statement, place);
	}
}

sqlite3_stmt *lb_sql_query(lb_store_t *store, const char *sql,
			   const lb_sql_value_t *values)
{
	sqlite3_stmt *statement = store->failed ? NULL : _prepare(store, sql);

	if (!statement)
		return NULL;
	sqlite3_reset(statement);
	for (int p = values ? sqlite3_bind_parameter_count(statement) : 0; p;
	     p--)
		if (_bind(statement, p, &values[p - 1]))
			_fail(store);
	return statement;
}

bool lb_sql_next(lb_store_t *store, sqlite3_stmt *row)
{
	int rc = store->failed ? SQLITE_DONE : sqlite3_step(row);

	if (rc != SQLITE_ROW && rc != SQLITE_DONE)
		_fail(store);
	return rc == SQLITE_ROW;
}

uint64_t lb_sql_do(lb_store_t *store, const char *sql,
		   const lb_sql_value_t *values)
{
	sqlite3_stmt *row = lb_sql_query(store, sql, values);

	while (lb_sql_next(store, row))
		continue;
	return store->failed ? 0 : (uint64_t) sqlite3_changes(store->db);
}

int64_t lb_sql_whole(lb_store_t *store, const char *sql,
		     const lb_sql_value_t *values)
{
	sqlite3_stmt *row = lb_sql_query(store, sql, values);
	int64_t value =
		lb_sql_next(store, row) ? sqlite3_column_int64(row, 0) : 0;

	sqlite3_reset(row);
	return value;
}

double lb_sql_real(sqlite3_stmt *row, int column)
{
	return sqlite3_column_type(row, column) == SQLITE_NULL
		       ? NAN
		       : sqlite3_column_double(row, column);
}

const char *lb_sql_text(sqlite3_stmt *row, int column)
{
	const char *text = (const char *) sqlite3_column_text(row, column);

	return text ? text : "";
}

lb_word_t lb_sql_word(sqlite3_stmt *row, int column)
{
	lb_word_t word = {""};

	snprintf(word.text, sizeof(word.text), "%s", lb_sql_text(row, column));
	return word;
}

void *lb_sql_grow(lb_store_t *store, lb_vector_t *vector, size_t item_bytes)
{
	void *item = lb_vector_grow(vector, 1, item_bytes, &store->fault);

	store->failed |= !item;
	return item;
}

void lb_sql_begin(lb_store_t *store, uint64_t bytes)
{
	struct statvfs disk;

	if (bytes && !store->failed && !statvfs(store->path, &disk)) {
		double block_mb = (double) disk.f_frsize / MB;
		double free_mb = (double) disk.f_bavail * block_mb;
		double spare_mb =
			fmin(SPARE_MB,
			     SPARE_SHARE * block_mb * (double) disk.f_blocks);

		if (disk.f_blocks && free_mb - (double) bytes / MB < spare_mb)
			store->failed = lb_fail(
				&store->fault,
				"its disk is nearly full: %.1f MB are free, "
				"and the %s leaves %.1f MB to others",
				free_mb, store->kind->noun, spare_mb);
	}
	lb_sql_do(store, "BEGIN IMMEDIATE", NULL);
}

int lb_sql_end(lb_store_t *store, lb_error_t *err)
{
	for (size_t c = 0; c < LB_SQL_CACHE && store->cache[c].sql; c++)
		sqlite3_reset(store->cache[c].statement);
	if (!sqlite3_get_autocommit(store->db))
		lb_sql_do(store, "COMMIT", NULL);
	if (!store->failed)
		return 0;
	if (!sqlite3_get_autocommit(store->db))
		sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
	store->failed = false;
	return lb_fail(err, "%s: %s", store->path, store->fault.text);
}
