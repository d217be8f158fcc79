#include "store/intent.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "blocks/exact_io.h"
#include "io/memory.h"
#include "io/path.h"
#include "store/compare.h"
#include "store/guard.h"
#include "text/message.h"

#define SELECT_INTENTS "SELECT path, block, mtime, mtime_ns, guard, sectors FROM repairs"

/* Each sector has two: as it was found, and as it should be. */
enum { PRINT_LEN = 4 };

static size_t sector_count(size_t len) { return (len + SECTOR_LEN - 1) / SECTOR_LEN; }

static void fingerprint(uint8_t print[PRINT_LEN], const uint8_t *block, size_t len, size_t sector) {
    static const uint8_t key[16];
    size_t at = sector * SECTOR_LEN;
    uint8_t whole[8];
    put_le64(whole,
             quern_siphash13(key, block + at, len - at < SECTOR_LEN ? len - at : SECTOR_LEN));
    memcpy(print, whole, PRINT_LEN);
}

static int64_t intent_guard(const char *path, int64_t block, struct mtime mtime,
                            quern_buf sectors) {
    return guard_of(ARGS(PATH(path), BLOB(sectors.data, sectors.len), INT(block),
                         INT(mtime.seconds), INT(mtime.nanos)));
}

void intent_add(struct store *store, const char *path, struct mtime mtime, uint64_t block,
                const uint8_t *found, const uint8_t *good, size_t len) {
    uint8_t(*prints)[2][PRINT_LEN] = must_allocate(sector_count(len) * sizeof *prints);
    size_t count = found ? sector_count(len) : 0;
    for (size_t i = 0; i < count; i++) {
        fingerprint(prints[i][0], found, len, i);
        fingerprint(prints[i][1], good ? good : found, len, i);
    }
    quern_buf sectors = {prints, count * sizeof *prints};
    db_run(store->db, "REPLACE INTO repairs VALUES(?, ?, ?, ?, ?, ?)",
           ARGS(PATH(path), INT(block), INT(mtime.seconds), INT(mtime.nanos),
                INT(intent_guard(path, (int64_t)block, mtime, sectors)),
                BLOB(sectors.data, sectors.len)));
    free(prints);
}

void intent_clear(struct store *store, const char *path) {
    db_run(store->db, "DELETE FROM repairs WHERE path = ?", ARGS(PATH(path)));
}

/* Checks the row, and returns the time in it. */
static struct mtime read_intent(struct store *store, db_rows *row) {
    struct mtime mtime = {db_int(row, 2), db_int(row, 3)};
    if (db_int(row, 4) != intent_guard(db_text(row, 0), db_int(row, 1), mtime, db_blob(row, 5))) {
        db_damaged(store->db, "the record of a repair fails its checksum");
    }
    return mtime;
}

struct recovery {
    struct tree *tree;
    const char *path;
    struct record record;
    int fd;
    bool edited;
};

/* Sets `edited` unless each of the block's sectors is as the repair found it or meant it to be. */
static int examine_block(struct recovery *recovery, uint64_t block, uint8_t *bytes) {
    struct store *store = &recovery->tree->store;
    db_rows *row = db_query(store->db, SELECT_INTENTS " WHERE path = ? AND block = ?",
                            ARGS(PATH(recovery->path), INT(block)));
    if (!db_next(store->db, row)) {
        recovery->edited = true;
        return 0;
    }
    read_intent(store, row);
    quern_buf sectors = db_blob(row, 5);
    uint64_t offset = record_offset(store, &recovery->record, block);
    size_t len = (size_t)(record_offset(store, &recovery->record, block + 1) - offset);
    bool known = sectors.len == sector_count(len) * 2 * PRINT_LEN;
    int error = known ? read_exactly(recovery->fd, bytes, len, offset) : 0;
    for (size_t i = 0; known && !error && i < sector_count(len); i++) {
        const uint8_t *pair = (const uint8_t *)sectors.data + i * 2 * PRINT_LEN;
        uint8_t print[PRINT_LEN];
        fingerprint(print, bytes, len, i);
        recovery->edited |=
            memcmp(print, pair, PRINT_LEN) != 0 && memcmp(print, pair + PRINT_LEN, PRINT_LEN) != 0;
    }
    db_stop(row);
    return error;
}

static int examine_file(struct recovery *recovery, const struct stat *status) {
    struct comparison comparison = {0};
    compare_file(&comparison, recovery->tree, recovery->path, status, &recovery->record);
    recovery->edited = comparison.written_to;
    int error = comparison.error;
    uint8_t *bytes = must_allocate(recovery->tree->store.checksum.plan.block_len);
    for (uint64_t block = 0; !error && !recovery->edited && block_set_find(&comparison.bad, &block);
         block++) {
        error = examine_block(recovery, block, bytes);
    }
    free(bytes);
    block_set_free(&comparison.bad);
    return error;
}

static int restore_time(struct recovery *recovery, struct mtime mtime) {
    struct stat status;
    if (fstat(recovery->fd, &status) != 0) {
        return errno;
    }
    if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size != recovery->record.size) {
        return 0;
    }
    if (!mtime_equal(mtime_of(&status), mtime)) {
        int error = examine_file(recovery, &status);
        if (error || recovery->edited || (error = mtime_set(recovery->fd, mtime))) {
            return error;
        }
        report_name(recovery->path, "restored its modification time after an interrupted repair");
    }
    return fsync(recovery->fd) == 0 || errno == EROFS ? 0 : errno;
}

/* Returns whether the intent has served its purpose. */
static bool recover(struct tree *tree, const char *path, struct mtime mtime) {
    struct recovery recovery = {.tree = tree, .path = path};
    if (!record_find(&tree->store, path, &recovery.record)) {
        return true;
    }
    recovery.fd =
        path_open(AT_FDCWD, tree_full_path(tree, path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    int error = recovery.fd < 0 ? errno : restore_time(&recovery, mtime);
    if (recovery.fd >= 0) {
        close(recovery.fd);
    }
    if (error && error != ENOENT && error != ENOTDIR && error != ELOOP) {
        report_name(path, "cannot finish an interrupted repair: %s", pipeline_strerror(error));
        tree_obstruct(tree, path, error);
    }
    return !error;
}

void intents_recover(struct tree *tree) {
    struct store *store = &tree->store;
    char *path = must_have(strdup(""));
    for (bool first = true;; first = false) {
        db_rows *row =
            db_query(store->db, SELECT_INTENTS " WHERE path > ? ORDER BY path", ARGS(PATH(path)));
        free(path);
        if (!db_next(store->db, row)) {
            return;
        }
        struct mtime mtime = read_intent(store, row);
        path = must_have(strdup(db_text(row, 0)));
        db_stop(row);
        if (first) {
            store_check_pages(store);
        }
        if (recover(tree, path, mtime) && db_is_writable(store->db)) {
            /* An intent that outlives its repair does no harm, so a full disk need not stop us. */
            if (db_try(store->db, "DELETE FROM repairs WHERE path = ?", ARGS(PATH(path)))) {
                db_try(store->db, "COMMIT", NULL);
            }
            db_script(store->db, "BEGIN");
        }
    }
}
