#include "store/db.h"

#include <dlfcn.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

#include "command.h"
#include "io/memory.h"
#include "text/message.h"

#ifdef __APPLE__
#define SQLITE_LIBRARY "libsqlite3.dylib"
#else
#define SQLITE_LIBRARY "libsqlite3.so.0"
#endif

/* clang-format off */
#define SQLITE_CALLS(X) \
    X(bind_blob) X(bind_int64) X(busy_timeout) X(close) X(column_blob) X(column_bytes) \
    X(column_int64) X(column_text) X(config) X(db_readonly) X(errcode) X(errmsg) X(exec) \
    X(finalize) X(open_v2) X(prepare_v2) X(reset) X(step) X(system_errno)
/* clang-format on */

enum { LOCK_WAIT_MS = 3000, ROWS_AT_ONCE = 32 };

static struct {
#define DECLARE(name) __typeof__(sqlite3_##name) *(name);
    SQLITE_CALLS(DECLARE)
} sqlite;

struct statement {
    const char *sql;
    size_t rows; /* of placeholders that follow the text */
    sqlite3_stmt *prepared;
};

struct db {
    sqlite3 *handle;
    const char *label;
    struct statement *statements;
    size_t count, capacity;

    struct {
        const char *sql;
        size_t columns, rows;
        struct db_value *values; /* with the blobs one after another in `bytes` */
        uint8_t *bytes;
        size_t value_capacity, byte_len, byte_capacity;
    } held;
};

static void *loaded(void *address) {
    if (!address) {
        report("cannot load SQLite: %s", dlerror());
        exit(STATUS_USAGE);
    }
    return address;
}

static void load_sqlite(void) {
    void *library = loaded(dlopen(SQLITE_LIBRARY, RTLD_LAZY));
#define LOAD(name) *(void **)&sqlite.name = loaded(dlsym(library, "sqlite3_" #name));
    SQLITE_CALLS(LOAD)
    sqlite.config(SQLITE_CONFIG_SINGLETHREAD);
    sqlite.config(SQLITE_CONFIG_MEMSTATUS, 0);
}

void db_close(struct db *db) {
    for (size_t i = 0; i < db->count; i++) {
        sqlite.finalize(db->statements[i].prepared);
    }
    sqlite.close(db->handle);
    free(db->statements);
    free(db->held.values);
    free(db->held.bytes);
    free(db);
}

void db_refuse(struct db *db, const char *cause) {
    report_name(db->label, "%s", cause);
    db_close(db);
    exit(STATUS_USAGE);
}

void db_damaged(struct db *db, const char *detail) {
    char cause[400];
    snprintf(cause, sizeof cause,
             "the store is damaged (%.200s); this says nothing about the sealed files", detail);
    /* SQLite's messages may quote damaged bytes. */
    for (char *at = cause; *at; at++) {
        *at = *at >= ' ' && *at <= '~' ? *at : '?';
    }
    db_refuse(db, cause);
}

/* NULL if the last failure comes from the file's contents and not from its surroundings. */
static const char *outside_cause(const struct db *db) {
    int system_error = sqlite.system_errno(db->handle);
    switch (sqlite.errcode(db->handle)) {
    case SQLITE_BUSY:
        return "another run is using the store";
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return system_error ? strerror(system_error) : sqlite.errmsg(db->handle);
    case SQLITE_FULL:
        return "the disk is full";
    case SQLITE_READONLY:
        return "the store or its folder is read-only";
    case SQLITE_NOMEM:
    case SQLITE_PERM:
        return sqlite.errmsg(db->handle);
    default:
        return NULL;
    }
}

static _Noreturn void fail(struct db *db) {
    const char *cause = outside_cause(db);
    if (cause) {
        db_refuse(db, cause);
    }
    if (sqlite.errcode(db->handle) == SQLITE_NOTADB) {
        db_refuse(db, NOT_A_STORE);
    }
    db_damaged(db, sqlite.errmsg(db->handle));
}

static void require(struct db *db, int code) {
    if (code != SQLITE_OK) {
        fail(db);
    }
}

struct db *db_open(const char *path, const char *label) {
    if (!sqlite.open_v2) {
        load_sqlite();
    }
    struct db *db = must_allocate(sizeof *db);
    *db = (struct db){.label = label};
    require(db, sqlite.open_v2(path, &db->handle, SQLITE_OPEN_READWRITE, NULL));
    sqlite.busy_timeout(db->handle, LOCK_WAIT_MS);
    return db;
}

bool db_is_writable(const struct db *db) { return sqlite.db_readonly(db->handle, "main") == 0; }

/* Appends "(?,?),(?,?)" and so on. */
static char *with_placeholders(const char *sql, size_t columns, size_t rows) {
    char *text = must_allocate(strlen(sql) + rows * (2 * columns + 2) + 1);
    char *end = stpcpy(text, sql);
    for (size_t i = 0; i < rows * columns; i++) {
        end = stpcpy(end, i == 0 ? "(?" : i % columns ? ",?" : "),(?");
    }
    stpcpy(end, rows ? ")" : "");
    return text;
}

static sqlite3_stmt *prepare(struct db *db, const char *sql, size_t columns, size_t rows) {
    for (size_t i = 0; i < db->count; i++) {
        if (db->statements[i].sql == sql && db->statements[i].rows == rows) {
            sqlite.reset(db->statements[i].prepared);
            return db->statements[i].prepared;
        }
    }
    sqlite3_stmt *prepared = NULL;
    char *text = with_placeholders(sql, columns, rows);
    int code = sqlite.prepare_v2(db->handle, text, -1, &prepared, NULL);
    free(text);
    require(db, code);
    db->statements =
        must_reserve(db->statements, &db->capacity, db->count + 1, sizeof *db->statements);
    db->statements[db->count++] = (struct statement){sql, rows, prepared};
    return prepared;
}

static void bind_value(struct db *db, sqlite3_stmt *statement, size_t index, struct db_value value,
                       sqlite3_destructor_type keep_blob) {
    int place = (int)index + 1;
    require(db, value.type == DB_INT
                    ? sqlite.bind_int64(statement, place, value.number)
                    : sqlite.bind_blob(statement, place, value.blob, (int)value.number, keep_blob));
}

static void send_held_rows(struct db *db) {
    size_t rows = db->held.rows == ROWS_AT_ONCE ? ROWS_AT_ONCE : 1;
    const struct db_value *next = db->held.values;
    const uint8_t *bytes = db->held.bytes;
    for (; db->held.rows > 0; db->held.rows -= rows) {
        sqlite3_stmt *statement = prepare(db, db->held.sql, db->held.columns, rows);
        for (size_t i = 0; i < rows * db->held.columns; i++, next++) {
            bind_value(db, statement, i, (struct db_value){next->type, next->number, bytes},
                       SQLITE_STATIC);
            bytes += next->type == DB_BLOB ? next->number : 0;
        }
        db_next(db, statement);
    }
    db->held.byte_len = 0;
}

void db_insert(struct db *db, const char *sql, const struct db_value *row) {
    if (db->held.sql != sql || db->held.rows == ROWS_AT_ONCE) {
        send_held_rows(db);
    }
    size_t columns = 0;
    for (; row[columns].type != DB_END; columns++) {
        if (row[columns].type == DB_BLOB) {
            size_t len = (size_t)row[columns].number;
            db->held.bytes = must_reserve(db->held.bytes, &db->held.byte_capacity,
                                          db->held.byte_len + len + 1, 1);
            memcpy(db->held.bytes + db->held.byte_len, row[columns].blob, len);
            db->held.byte_len += len;
        }
    }
    db->held.values = must_reserve(db->held.values, &db->held.value_capacity,
                                   ROWS_AT_ONCE * columns, sizeof *row);
    memcpy(db->held.values + db->held.rows++ * columns, row, columns * sizeof *row);
    db->held.sql = sql;
    db->held.columns = columns;
}

void db_script(struct db *db, const char *sql) {
    send_held_rows(db);
    require(db, sqlite.exec(db->handle, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *start(struct db *db, const char *sql, const struct db_value *args,
                           sqlite3_destructor_type keep_blobs) {
    send_held_rows(db);
    sqlite3_stmt *statement = prepare(db, sql, 0, 0);
    for (size_t i = 0; args && args[i].type != DB_END; i++) {
        bind_value(db, statement, i, args[i], keep_blobs);
    }
    return statement;
}

db_rows *db_query(struct db *db, const char *sql, const struct db_value *args) {
    return start(db, sql, args, SQLITE_TRANSIENT);
}

bool db_next(struct db *db, db_rows *rows) {
    int code = sqlite.step(rows);
    if (code != SQLITE_ROW && code != SQLITE_DONE) {
        fail(db);
    }
    return code == SQLITE_ROW;
}

void db_stop(db_rows *rows) { sqlite.reset(rows); }

void db_run(struct db *db, const char *sql, const struct db_value *args) {
    db_next(db, start(db, sql, args, SQLITE_STATIC));
}

bool db_try(struct db *db, const char *sql, const struct db_value *args) {
    if (sqlite.step(start(db, sql, args, SQLITE_STATIC)) == SQLITE_DONE) {
        return true;
    }
    const char *cause = outside_cause(db);
    if (!cause) {
        fail(db);
    }
    report_name(db->label, "cannot record this run: %s", cause);
    sqlite.exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

int64_t db_number(struct db *db, const char *sql, const struct db_value *args) {
    db_rows *rows = start(db, sql, args, SQLITE_STATIC);
    int64_t number = db_next(db, rows) ? db_int(rows, 0) : 0;
    db_stop(rows);
    return number;
}

int64_t db_int(db_rows *rows, int column) { return sqlite.column_int64(rows, column); }

quern_buf db_blob(db_rows *rows, int column) {
    const void *bytes = sqlite.column_blob(rows, column);
    return (quern_buf){bytes ? bytes : "", bytes ? (size_t)sqlite.column_bytes(rows, column) : 0};
}

const char *db_text(db_rows *rows, int column) {
    const unsigned char *text = sqlite.column_text(rows, column);
    return text ? (const char *)text : "";
}
