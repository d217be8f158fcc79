/* SQLite, loaded on first use. A failure is reported with its cause, undoes what is not committed,
 * and ends the process with STATUS_USAGE, so no caller can mistake it for a finding about data. */
#ifndef QUERN_CLI_STORE_DB_H
#define QUERN_CLI_STORE_DB_H

#include <quern/quern.h>
#include <stdbool.h>
#include <string.h>

struct db;
struct sqlite3_stmt;
typedef struct sqlite3_stmt db_rows;

struct db_value {
    enum { DB_END, DB_INT, DB_BLOB } type;
    int64_t number; /* or the blob's length */
    const void *blob;
};

#define INT(number)                                                                                \
    { DB_INT, (int64_t)(number), NULL }
#define BLOB(bytes, len)                                                                           \
    { DB_BLOB, (int64_t)(len), bytes }
#define PATH(path) BLOB(path, strlen(path))
#define ARGS(...) ((const struct db_value[]){__VA_ARGS__, {DB_END, 0, NULL}})

/* Opens an existing file by its absolute path, or a temporary database if that is empty. `label`
 * names it in messages and must last. */
struct db *db_open(const char *path, const char *label);
/* Undoes what is not committed. */
void db_close(struct db *db);
bool db_is_writable(const struct db *db);

#define NOT_A_STORE "not a seal store, or its header is damaged"

_Noreturn void db_refuse(struct db *db, const char *cause);
_Noreturn void db_damaged(struct db *db, const char *detail);

/* Any number of statements, with no arguments. */
void db_script(struct db *db, const char *sql);

/* In these, `sql` is one statement in a string that lasts, and `args` is ARGS(...) or NULL. */
void db_run(struct db *db, const char *sql, const struct db_value *args);
/* As db_run for an "INSERT ... VALUES" that lacks its row. Rows are saved up and inserted together,
 * which halves their cost. Any other call but db_next and the columns' sends them first. */
void db_insert(struct db *db, const char *sql, const struct db_value *row);
/* If the disk is full or read-only, this warns, undoes what is not committed and returns false. */
bool db_try(struct db *db, const char *sql, const struct db_value *args);
/* The first column of the first row, or 0. */
int64_t db_number(struct db *db, const char *sql, const struct db_value *args);
/* The rows last until the same `sql` is used again. Call db_stop to leave before the last. */
db_rows *db_query(struct db *db, const char *sql, const struct db_value *args);
bool db_next(struct db *db, db_rows *rows);
void db_stop(db_rows *rows);

/* Columns, valid until the next row. */
int64_t db_int(db_rows *rows, int column);
quern_buf db_blob(db_rows *rows, int column);
const char *db_text(db_rows *rows, int column);

#endif
