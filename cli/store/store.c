#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "command.h"
#include "io/memory.h"
#include "io/path.h"
#include "store/guard.h"
#include "text/file_name.h"
#include "text/message.h"

#define APPLICATION_ID 1366651502 /* "Qurn" */
#define FORMAT_VERSION 1
#define STRINGIFY(number) #number
#define TEXT_OF(number) STRINGIFY(number)

#define JOURNAL_SUFFIX "-journal"
#define DRAFT_SUFFIX "-new"

/* clang-format off */
static const char schema[] =
    "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; BEGIN;"
    "PRAGMA application_id = " TEXT_OF(APPLICATION_ID) ";"
    "PRAGMA user_version = " TEXT_OF(FORMAT_VERSION) ";"
    "CREATE TABLE seal(algorithm TEXT, salt BLOB, block_size INTEGER, next_id INTEGER,"
    " matched_id INTEGER, sealed_bytes INTEGER, guard_total INTEGER, guard INTEGER,"
    " scrubbed INTEGER);"
    "CREATE TABLE files(path BLOB PRIMARY KEY, digest BLOB, id INTEGER, born INTEGER, size INTEGER,"
    " mtime INTEGER, mtime_ns INTEGER, guard INTEGER, checked INTEGER, failed INTEGER)"
    " WITHOUT ROWID;"
    "CREATE TABLE runs(id INTEGER PRIMARY KEY, guard INTEGER, checked INTEGER, sums BLOB);"
    "CREATE TABLE partial(path BLOB PRIMARY KEY, id INTEGER, size INTEGER, state INTEGER,"
    " guard INTEGER) WITHOUT ROWID;"
    "CREATE TABLE repairs(path BLOB, block INTEGER, mtime INTEGER, mtime_ns INTEGER, guard INTEGER,"
    " sectors BLOB, PRIMARY KEY(path, block));";
/* clang-format on */

static _Noreturn void refuse(const char *path, const char *cause) {
    report_name(path, "%s", cause);
    exit(STATUS_USAGE);
}

static char *with_suffix(const char *path, const char *suffix) {
    size_t size = strlen(path) + strlen(suffix) + 1;
    char *joined = must_allocate(size);
    snprintf(joined, size, "%s%s", path, suffix);
    return joined;
}

/* SQLite reads some relative names, such as ":memory:" and "file:x", as something else. */
static struct db *open_by_real_path(const char *path, const char *label) {
    /* A file size limit should fail a write, not end the process. */
    signal(SIGXFSZ, SIG_IGN);
    char *real = realpath(path, NULL);
    if (!real) {
        refuse(label, strerror(errno));
    }
    struct db *db = db_open(real, label);
    free(real);
    return db;
}

static int64_t header_guard(const struct store *store) {
    const struct block_checksum *checksum = &store->checksum;
    return guard_of(ARGS(PATH(checksum->name), BLOB(checksum->salt, SALT_LEN),
                         INT(checksum->plan.block_len), INT(store->next_id), INT(store->matched_id),
                         INT(store->sealed_bytes), INT(store->guard_total)));
}

void store_commit(struct store *store) {
    db_run(
        store->db,
        "UPDATE seal SET next_id = ?, matched_id = ?, sealed_bytes = ?, guard_total = ?, guard = ?",
        ARGS(INT(store->next_id), INT(store->matched_id), INT(store->sealed_bytes),
             INT(store->guard_total), INT(header_guard(store))));
    db_script(store->db, "COMMIT; BEGIN");
}

static void write_draft(const char *draft, const char *label, const char *algorithm,
                        size_t block_len) {
    struct store store = {0};
    if (!block_checksum_init_random(&store.checksum, algorithm, block_len)) {
        exit(STATUS_USAGE);
    }
    unlink(draft);
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0) {
        refuse(label, strerror(errno));
    }
    close(fd);
    store.db = open_by_real_path(draft, label);
    db_script(store.db, schema);
    db_run(store.db, "INSERT INTO seal VALUES(CAST(? AS TEXT), ?, ?, 0, 0, 0, 0, 0, 0)",
           ARGS(PATH(store.checksum.name), BLOB(store.checksum.salt, SALT_LEN), INT(block_len)));
    store_commit(&store);
    store_close(&store);
}

/* The store gets its name only when it is whole, so an empty or short one is always damage. */
void store_create(const char *path, const char *algorithm, size_t block_len) {
    struct stat status;
    if (lstat(path, &status) == 0) {
        return;
    }
    char *copy = with_suffix(path, "");
    int folder = path_open(AT_FDCWD, dirname(copy), O_RDONLY | O_DIRECTORY);
    if (folder < 0) {
        refuse(path, strerror(errno));
    }
    free(copy);
    flock(folder, LOCK_EX);
    if (lstat(path, &status) != 0) {
        if (errno != ENOENT) {
            refuse(path, strerror(errno));
        }
        char *draft = with_suffix(path, DRAFT_SUFFIX);
        write_draft(draft, path, algorithm, block_len);
        /* The journal of a deleted store would be played back into this one. */
        char *journal = with_suffix(path, JOURNAL_SUFFIX);
        unlink(journal);
        if (rename(draft, path) != 0) {
            refuse(path, strerror(errno));
        }
        free(journal);
        free(draft);
    }
    close(folder);
}

static void check_version(struct db *db) {
    if (db_number(db, "PRAGMA application_id", NULL) != APPLICATION_ID) {
        db_refuse(db, NOT_A_STORE);
    }
    int64_t version = db_number(db, "PRAGMA user_version", NULL);
    if (version > FORMAT_VERSION) {
        char cause[120];
        snprintf(cause, sizeof cause,
                 "the store has format version %lld, from a newer quern; this one reads version %d",
                 (long long)version, FORMAT_VERSION);
        db_refuse(db, cause);
    }
    if (version < 1) {
        db_damaged(db, "it has no format version");
    }
}

static void read_header(struct store *store) {
    struct db *db = store->db;
    db_rows *row = db_query(db,
                            "SELECT algorithm, salt, block_size, next_id, matched_id, sealed_bytes,"
                            " guard_total, guard, scrubbed FROM seal",
                            NULL);
    if (!db_next(db, row)) {
        db_damaged(db, "its settings are missing");
    }
    const char *algorithm = db_text(row, 0);
    quern_buf salt = db_blob(row, 1);
    int64_t block_len = db_int(row, 2);
    store->next_id = db_int(row, 3);
    store->matched_id = db_int(row, 4);
    store->sealed_bytes = (uint64_t)db_int(row, 5);
    store->guard_total = (uint64_t)db_int(row, 6);
    store->scrubbed = db_int(row, 8);
    if (db_int(row, 7) != guard_of(ARGS(PATH(algorithm), BLOB(salt.data, salt.len), INT(block_len),
                                        INT(store->next_id), INT(store->matched_id),
                                        INT(store->sealed_bytes), INT(store->guard_total))) ||
        salt.len != SALT_LEN || !is_block_len((uint64_t)block_len)) {
        db_damaged(db, "its settings fail their checksum");
    }
    if (!block_checksum_init(&store->checksum, algorithm, (size_t)block_len, salt.data)) {
        db_refuse(db, "the store uses an algorithm from a newer quern");
    }
    db_stop(row);
}

/* SQLite takes the missing end of a page for zeros. */
static void check_length(struct db *db, const char *path) {
    int64_t len =
        db_number(db, "PRAGMA page_count", NULL) * db_number(db, "PRAGMA page_size", NULL);
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size < len) {
        db_damaged(db, "it is cut short");
    }
}

void store_open(struct store *store, const char *path) {
    *store = (struct store){0};
    if (stat(path, &store->identity) != 0) {
        refuse(path, errno == ENOENT ? "no such store; 'quern seal' makes one" : strerror(errno));
    }
    if (!S_ISREG(store->identity.st_mode)) {
        refuse(path, "the store must be a regular file");
    }
    if (store->identity.st_size == 0) {
        refuse(path, "the store is damaged (it is empty); delete it to seal afresh");
    }
    struct db *db = store->db = open_by_real_path(path, path);
    /* The lock is taken before it is made permanent, or two runs could each hold half of it. */
    db_script(db, db_is_writable(db) ? "BEGIN EXCLUSIVE" : "BEGIN");
    check_version(db);
    check_length(db, path);
    db_script(db, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF;"
                  "PRAGMA cell_size_check = ON; PRAGMA cache_size = -1024");
    read_header(store);
}

void store_check_pages(struct store *store) {
    db_rows *row = db_query(store->db, "PRAGMA quick_check(1)", NULL);
    if (db_next(store->db, row) && strcmp(db_text(row, 0), "ok") != 0) {
        db_damaged(store->db, "its pages are inconsistent");
    }
    db_stop(row);
}

void store_close(struct store *store) {
    db_close(store->db);
    quern_wipe(store, sizeof *store);
}

/* The length of the path without a side file's suffix. */
static size_t stem_len(const char *path) {
    const char *dash = strrchr(path, '-');
    bool is_side = dash && (strcmp(dash, JOURNAL_SUFFIX) == 0 || strcmp(dash, DRAFT_SUFFIX) == 0);
    return is_side ? (size_t)(dash - path) : strlen(path);
}

bool store_has_side_suffix(const char *path) { return path[stem_len(path)] != '\0'; }

bool store_has_default_name(const char *path) {
    const char *name = last_component(path);
    return strncmp(name, STORE_NAME, strlen(STORE_NAME)) == 0 &&
           stem_len(name) == strlen(STORE_NAME);
}

static bool is_store(const struct store *store, const struct stat *status) {
    return status->st_ino == store->identity.st_ino && status->st_dev == store->identity.st_dev;
}

bool store_owns(const struct store *store, const char *path, const struct stat *status) {
    size_t len = stem_len(path);
    if (path[len] == '\0' || is_store(store, status)) {
        return is_store(store, status);
    }
    char *stem = with_suffix(path, "");
    stem[len] = '\0';
    struct stat stem_status;
    bool owned = path_stat(AT_FDCWD, stem, &stem_status, AT_SYMLINK_NOFOLLOW) == 0 &&
                 is_store(store, &stem_status);
    free(stem);
    return owned;
}
