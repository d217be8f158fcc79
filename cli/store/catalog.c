#include "store/catalog.h"

#include <stdlib.h>

#include "io/memory.h"
#include "store/guard.h"

#define SELECT_RECORDS                                                                             \
    "SELECT path, digest, id, born, size, mtime, mtime_ns, guard, checked, failed FROM files"
#define GUARDED_COLUMNS(path, record)                                                              \
    PATH(path), BLOB((record)->digest, SUM_LEN), INT((record)->id), INT((record)->born),           \
        INT((record)->size), INT((record)->mtime.seconds), INT((record)->mtime.nanos)

enum { GUARD_COLUMN = 7 };

uint64_t record_blocks(const struct store *store, const struct record *record) {
    return record->size ? (record->size - 1) / store->checksum.plan.block_len + 1 : 0;
}

uint64_t record_runs(const struct store *store, const struct record *record) {
    uint64_t blocks = record_blocks(store, record);
    return blocks > 1 ? (blocks - 1) / RUN_BLOCKS + 1 : 0;
}

uint64_t record_offset(const struct store *store, const struct record *record, uint64_t block) {
    uint64_t offset = block * store->checksum.plan.block_len;
    return offset < record->size ? offset : record->size;
}

const char *record_doubt(const struct record *record, uint64_t size, struct mtime mtime) {
    if (record->failed) {
        return "it failed its last scrub";
    }
    return size != record->size && mtime_unchanged(record->mtime, mtime)
               ? "its size changed and its time did not"
               : NULL;
}

static int64_t record_guard(const char *path, const struct record *record) {
    return guard_of(ARGS(GUARDED_COLUMNS(path, record)));
}

/* Returns the guard. */
static uint64_t read_record(struct store *store, db_rows *row, const char *path,
                            struct record *record) {
    *record = (struct record){.id = db_int(row, 2),
                              .born = db_int(row, 3),
                              .size = (uint64_t)db_int(row, 4),
                              .mtime = {db_int(row, 5), db_int(row, 6)},
                              .checked = db_int(row, 8),
                              .failed = db_int(row, 9) != 0};
    quern_buf digest = db_blob(row, 1);
    if (digest.len == SUM_LEN) {
        memcpy(record->digest, digest.data, SUM_LEN);
    }
    int64_t guard = record_guard(path, record);
    if (guard != db_int(row, GUARD_COLUMN)) {
        db_damaged(store->db, "a file's record fails its checksum");
    }
    return (uint64_t)guard;
}

struct catalog_cursor catalog_begin(struct store *store) {
    return (struct catalog_cursor){.store = store,
                                   .rows =
                                       db_query(store->db, SELECT_RECORDS " ORDER BY path", NULL),
                                   .total_left = store->guard_total};
}

bool catalog_next(struct catalog_cursor *cursor) {
    struct db *db = cursor->store->db;
    char *spare = cursor->previous_path;
    size_t spare_capacity = cursor->previous_capacity;
    cursor->previous_path = cursor->path;
    cursor->previous_capacity = cursor->capacity;
    cursor->path = spare;
    cursor->capacity = spare_capacity;
    if (!db_next(db, cursor->rows)) {
        if (cursor->total_left != 0) {
            db_damaged(db, "records of files are lost or out of date");
        }
        return false;
    }
    quern_buf path = db_blob(cursor->rows, 0);
    if (cursor->previous_path && strncmp(cursor->previous_path, path.data, path.len) >= 0) {
        db_damaged(db, "records of files are out of order");
    }
    cursor->path = must_reserve(cursor->path, &cursor->capacity, path.len + 1, 1);
    memcpy(cursor->path, path.data, path.len);
    cursor->path[path.len] = '\0';
    cursor->total_left -= read_record(cursor->store, cursor->rows, cursor->path, &cursor->record);
    return true;
}

void catalog_end(struct catalog_cursor *cursor) {
    free(cursor->path);
    free(cursor->previous_path);
}

void catalog_check_all(struct store *store) {
    store_check_pages(store);
    struct run run = {0};
    struct catalog_cursor cursor = catalog_begin(store);
    while (catalog_next(&cursor)) {
        for (uint64_t i = record_runs(store, &cursor.record); i-- > 0;) {
            record_sum(store, &cursor.record, i * RUN_BLOCKS, &run);
        }
    }
    catalog_end(&cursor);
}

bool record_find(struct store *store, const char *path, struct record *record) {
    db_rows *row = db_query(store->db, SELECT_RECORDS " WHERE path = ?", ARGS(PATH(path)));
    bool found = db_next(store->db, row);
    if (found) {
        read_record(store, row, path, record);
        db_stop(row);
    }
    return found;
}

void record_assign_id(struct store *store, struct record *record) {
    uint64_t runs = record_runs(store, record);
    record->id = store->next_id;
    store->next_id += runs ? (int64_t)runs : 1;
}

void record_add(struct store *store, const char *path, const struct record *record) {
    int64_t guard = record_guard(path, record);
    /* FAIL spares SQLite a journal for the statement. Any failure undoes the transaction. */
    db_insert(
        store->db, "INSERT OR FAIL INTO files VALUES",
        ARGS(GUARDED_COLUMNS(path, record), INT(guard), INT(record->checked), INT(record->failed)));
    store->sealed_bytes += record->size;
    store->guard_total += (uint64_t)guard;
}

static void remove_row(struct store *store, const char *path, const struct record *record) {
    db_run(store->db, "DELETE FROM files WHERE path = ?", ARGS(PATH(path)));
    db_run(store->db, "DELETE FROM repairs WHERE path = ?", ARGS(PATH(path)));
    store->sealed_bytes -= record->size;
    store->guard_total -= (uint64_t)record_guard(path, record);
}

void record_remove(struct store *store, const char *path, const struct record *record) {
    remove_row(store, path, record);
    runs_remove(store, record);
}

void record_rename(struct store *store, const char *from, const char *to,
                   const struct record *record) {
    remove_row(store, from, record);
    record_add(store, to, record);
}

static int64_t run_guard(int64_t id, const void *sums, size_t len) {
    return guard_of(ARGS(BLOB(sums, len), INT(id)));
}

static void load_run(struct store *store, struct run *run, int64_t id, size_t count) {
    db_rows *row = db_query(store->db, "SELECT guard, sums FROM runs WHERE id = ?", ARGS(INT(id)));
    if (!db_next(store->db, row)) {
        db_damaged(store->db, "block checksums are lost");
    }
    quern_buf sums = db_blob(row, 1);
    if (sums.len != count * SUM_LEN || db_int(row, 0) != run_guard(id, sums.data, sums.len)) {
        db_damaged(store->db, "a run of block checksums fails its own checksum");
    }
    memcpy(run->sums, sums.data, sums.len);
    run->id = id;
    run->count = count;
    db_stop(row);
}

const uint8_t *record_sum(struct store *store, const struct record *record, uint64_t block,
                          struct run *cache) {
    if (record->size <= store->checksum.plan.block_len) {
        return record->digest;
    }
    int64_t id = record->id + (int64_t)(block / RUN_BLOCKS);
    if (cache->count == 0 || cache->id != id) {
        uint64_t left = record_blocks(store, record) - block / RUN_BLOCKS * RUN_BLOCKS;
        load_run(store, cache, id, left < RUN_BLOCKS ? (size_t)left : RUN_BLOCKS);
    }
    return cache->sums[block % RUN_BLOCKS];
}

void run_put(struct store *store, const struct run *run, int64_t checked) {
    size_t len = run->count * SUM_LEN;
    db_run(store->db, "REPLACE INTO runs VALUES(?, ?, ?, ?)",
           ARGS(INT(run->id), INT(run_guard(run->id, run->sums, len)), INT(checked),
                BLOB(run->sums, len)));
}

void runs_remove(struct store *store, const struct record *record) {
    uint64_t runs = record_runs(store, record);
    if (runs) {
        db_run(store->db, "DELETE FROM runs WHERE id >= ?1 AND id < ?1 + ?2",
               ARGS(INT(record->id), INT(runs)));
    }
}
