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

enum { LOCK_WAIT_MS = 3000 };

static struct {
#define DECLARE(name) __typeof__(sqlite3_##name) *(name);
    SQLITE_CALLS(DECLARE)
} sqlite;

struct statement {
    const char *sql;
    sqlite3_stmt *prepared;
};

struct db {
    sqlite3 *handle;
    const char *label;
    struct statement *statements;
    size_t count, capacity;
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

void db_script(struct db *db, const char *sql) {
    require(db, sqlite.exec(db->handle, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(struct db *db, const char *sql) {
    for (size_t i = 0; i < db->count; i++) {
        if (db->statements[i].sql == sql) {
            sqlite.reset(db->statements[i].prepared);
            return db->statements[i].prepared;
        }
    }
    sqlite3_stmt *prepared = NULL;
    require(db, sqlite.prepare_v2(db->handle, sql, -1, &prepared, NULL));
    db->statements =
        must_reserve(db->statements, &db->capacity, db->count + 1, sizeof *db->statements);
    db->statements[db->count++] = (struct statement){sql, prepared};
    return prepared;
}

static sqlite3_stmt *start(struct db *db, const char *sql, const struct db_value *args,
                           sqlite3_destructor_type keep_blobs) {
    sqlite3_stmt *statement = prepare(db, sql);
    for (int i = 0; args && args[i].type != DB_END; i++) {
        require(db, args[i].type == DB_INT ? sqlite.bind_int64(statement, i + 1, args[i].number)
                                           : sqlite.bind_blob(statement, i + 1, args[i].blob,
                                                              (int)args[i].number, keep_blobs));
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
