#include "store/partial.h"

#include "store/guard.h"

#define SELECT_PARTIAL "SELECT path, id, size, state, guard FROM partial"

/* No program can set the change time, so this differs after any write. */
static int64_t file_state(const struct stat *status) {
    return guard_of(ARGS(INT(status->st_size), INT(status->st_mtim.tv_sec),
                         INT(status->st_mtim.tv_nsec), INT(status->st_ctim.tv_sec),
                         INT(status->st_ctim.tv_nsec)));
}

static int64_t partial_guard(const char *path, const struct record *record, int64_t state) {
    return guard_of(ARGS(PATH(path), INT(record->id), INT(record->size), INT(state)));
}

/* Returns the state. */
static int64_t read_partial(struct store *store, db_rows *row, struct record *begun) {
    *begun = (struct record){.id = db_int(row, 1), .size = (uint64_t)db_int(row, 2)};
    int64_t state = db_int(row, 3);
    if (db_int(row, 4) != partial_guard(db_text(row, 0), begun, state)) {
        db_damaged(store->db, "an unfinished file's record fails its checksum");
    }
    return state;
}

uint64_t partial_begin(struct store *store, const char *path, const struct stat *status,
                       struct record *record) {
    uint64_t runs = record_runs(store, record);
    if (runs < 2) {
        record_assign_id(store, record);
        return 0;
    }
    int64_t state = file_state(status);
    db_rows *row = db_query(store->db, SELECT_PARTIAL " WHERE path = ?", ARGS(PATH(path)));
    if (db_next(store->db, row)) {
        struct record begun;
        bool same = read_partial(store, row, &begun) == state;
        db_stop(row);
        if (same) {
            record->id = begun.id;
            /* The last run is always read again, so that there is something to read. */
            return RUN_BLOCKS *
                   (uint64_t)db_number(store->db,
                                       "SELECT count(*) FROM runs WHERE id >= ?1 AND id < ?1 + ?2",
                                       ARGS(INT(begun.id), INT(runs - 1)));
        }
        runs_remove(store, &begun);
    }
    record_assign_id(store, record);
    db_run(store->db, "REPLACE INTO partial VALUES(?, ?, ?, ?, ?)",
           ARGS(PATH(path), INT(record->id), INT(record->size), INT(state),
                INT(partial_guard(path, record, state))));
    return 0;
}

void partial_end(struct store *store, const char *path, const struct record *record) {
    if (record_runs(store, record) >= 2) {
        db_run(store->db, "DELETE FROM partial WHERE path = ?", ARGS(PATH(path)));
    }
}

void partial_discard_all(struct store *store) {
    db_rows *rows = db_query(store->db, SELECT_PARTIAL, NULL);
    bool any = false;
    for (; db_next(store->db, rows); any = true) {
        struct record begun;
        read_partial(store, rows, &begun);
        runs_remove(store, &begun);
    }
    if (any) {
        db_run(store->db, "DELETE FROM partial", NULL);
    }
}
