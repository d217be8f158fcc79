#include "store/moves.h"

#include <fcntl.h>

#include "io/path.h"
#include "text/file_name.h"

#define SELECT_MISSING "SELECT rowid, path, record FROM missing"
#define SELECT_ADDED "SELECT rowid, path, digest, size, seconds, nanos FROM added"
#define SAME_CONTENTS " WHERE size = ?1 AND digest = ?2"
/* The limit keeps a tree of like files from being compared pair by pair. */
#define LIKE_SIZE_AND_TIME " size = ?1 AND seconds BETWEEN ?2 - 2 AND ?2 + 2 LIMIT 8"

struct added {
    int64_t row;
    const char *path;
    quern_buf digest;
    uint64_t size;
    struct mtime mtime;
};

struct missing {
    int64_t row;
    const char *path;
    struct record record;
};

struct matcher {
    struct tree *tree;
    struct db *db;
    const struct move_handler *handler;
    struct file_digest digest;
    bool unreadable;
    struct comparison comparison;
};

void moves_note_missing(struct tree *tree, const char *path, const struct record *record) {
    db_run(tree_scratch(tree), "INSERT INTO missing VALUES(?, ?, ?, ?, ?, ?)",
           ARGS(PATH(path), PATH(last_component(path)), BLOB(record->digest, SUM_LEN),
                INT(record->size), INT(record->mtime.seconds), BLOB(record, sizeof *record)));
}

void moves_note_added(struct tree *tree, const char *path, uint64_t size, struct mtime mtime,
                      const uint8_t *digest) {
    db_run(
        tree_scratch(tree), "INSERT INTO added VALUES(?, ?, ?, ?, ?)",
        ARGS(PATH(path), BLOB(digest, SUM_LEN), INT(size), INT(mtime.seconds), INT(mtime.nanos)));
}

void moves_index(struct tree *tree) {
    db_script(tree_scratch(tree), "CREATE INDEX by_path ON missing(path);"
                                  "CREATE INDEX by_contents ON missing(size, digest, name)");
}

bool moves_is_missing(struct tree *tree, const char *path) {
    return db_number(tree_scratch(tree), "SELECT 1 FROM missing WHERE path = ?", ARGS(PATH(path)));
}

static bool next_added(struct db *db, db_rows *rows, struct added *added) {
    if (!db_next(db, rows)) {
        return false;
    }
    *added = (struct added){db_int(rows, 0),
                            db_text(rows, 1),
                            db_blob(rows, 2),
                            (uint64_t)db_int(rows, 3),
                            {db_int(rows, 4), db_int(rows, 5)}};
    return true;
}

static bool next_missing(struct db *db, db_rows *rows, struct missing *missing) {
    if (!db_next(db, rows)) {
        return false;
    }
    missing->row = db_int(rows, 0);
    missing->path = db_text(rows, 1);
    memcpy(&missing->record, db_blob(rows, 2).data, sizeof missing->record);
    return true;
}

static void on_blocks(void *user, const struct reading *reading, const struct block_run *run) {
    (void)reading;
    struct matcher *matcher = user;
    matcher->unreadable |= run->error != 0;
    if (!run->error) {
        file_digest_add(&matcher->digest, run->digests, run->count);
    }
}

static void on_result(void *user, const char *path, const struct reading *reading,
                      const struct job_result *result) {
    (void)path;
    struct matcher *matcher = user;
    uint8_t digest[SUM_LEN];
    file_digest_take(&matcher->digest, digest);
    if (!result->error && !matcher->unreadable) {
        db_run(matcher->db, "UPDATE added SET digest = ? WHERE rowid = ?",
               ARGS(BLOB(digest, SUM_LEN), INT(reading->record.id)));
    }
    matcher->unreadable = false;
}

static void hash_candidates(struct matcher *matcher) {
    struct reader reader = {on_blocks, on_result, matcher, NULL};
    db_rows *rows = db_query(matcher->db,
                             SELECT_ADDED " WHERE digest IS NULL AND EXISTS"
                                          " (SELECT 1 FROM missing WHERE size = added.size)",
                             NULL);
    for (struct added added; next_added(matcher->db, rows, &added);) {
        tree_read(matcher->tree, added.path, NULL,
                  &(struct reading){.reader = &reader, .record.id = added.row});
    }
    pipeline_drain(matcher->tree->pipeline);
}

/* Copies of one file are told apart by name where that is possible. Empty files are all alike, so
 * one that was renamed must have kept its time. */
static int64_t match_contents(struct matcher *matcher, const struct added *added, bool same_name) {
    const struct db_value size = INT(added->size);
    const struct db_value digest = BLOB(added->digest.data, added->digest.len);
    db_rows *rows =
        same_name
            ? db_query(matcher->db, SELECT_MISSING SAME_CONTENTS " AND name = ?3 LIMIT 1",
                       ARGS(size, digest, PATH(last_component(added->path))))
            : db_query(matcher->db, SELECT_MISSING SAME_CONTENTS " LIMIT 8", ARGS(size, digest));
    for (struct missing missing; next_missing(matcher->db, rows, &missing);) {
        if (same_name || added->size > 0 || mtime_unchanged(missing.record.mtime, added->mtime)) {
            matcher->handler->moved(matcher->handler->user, added->path, missing.path,
                                    &missing.record);
            db_stop(rows);
            return missing.row;
        }
    }
    return 0;
}

/* Repair would overwrite a file that is wrongly taken for a damaged one, and unrelated files can
 * share a size and a time. So half the blocks must match, or else the name and a time so fine that
 * no archive or build gave it to both. */
static bool is_damaged_copy(struct matcher *matcher, const struct added *added,
                            const struct missing *missing, bool same_name, struct stat *status) {
    const struct record *record = &missing->record;
    uint64_t blocks = record_blocks(&matcher->tree->store, record);
    bool same_identity = same_name && record->mtime.nanos != 0;
    if ((!same_identity && blocks < 2) || !mtime_unchanged(record->mtime, added->mtime) ||
        path_stat(AT_FDCWD, tree_full_path(matcher->tree, added->path), status,
                  AT_SYMLINK_NOFOLLOW) != 0 ||
        (uint64_t)status->st_size != added->size || !mtime_equal(mtime_of(status), added->mtime)) {
        return false;
    }
    struct comparison *comparison = &matcher->comparison;
    compare_file(comparison, matcher->tree, added->path, status, record);
    return !comparison->error && !comparison->written_to && comparison->bad.count > 0 &&
           (same_identity || comparison->bad.count <= blocks / 2);
}

static int64_t match_damaged(struct matcher *matcher, const struct added *added, bool same_name) {
    const struct db_value size = INT(added->size);
    const struct db_value seconds = INT(added->mtime.seconds);
    db_rows *rows =
        same_name ? db_query(matcher->db, SELECT_MISSING " WHERE name = ?3 AND" LIKE_SIZE_AND_TIME,
                             ARGS(size, seconds, PATH(last_component(added->path))))
                  : db_query(matcher->db, SELECT_MISSING " WHERE" LIKE_SIZE_AND_TIME,
                             ARGS(size, seconds));
    for (struct missing missing; next_missing(matcher->db, rows, &missing);) {
        struct stat status;
        if (is_damaged_copy(matcher, added, &missing, same_name, &status)) {
            matcher->handler->moved_and_damaged(matcher->handler->user, added->path, missing.path,
                                                &missing.record, &status, &matcher->comparison);
            db_stop(rows);
            return missing.row;
        }
    }
    return 0;
}

/* `match` gives the row of the missing record that it took, or 0. */
static void match_all(struct matcher *matcher,
                      int64_t (*match)(struct matcher *, const struct added *, bool same_name)) {
    for (int same_name = 1; same_name >= 0; same_name--) {
        db_rows *rows = db_query(matcher->db, SELECT_ADDED, NULL);
        for (struct added added; next_added(matcher->db, rows, &added);) {
            int64_t row = match(matcher, &added, same_name);
            if (row) {
                db_run(matcher->db, "DELETE FROM missing WHERE rowid = ?", ARGS(INT(row)));
                db_run(matcher->db, "DELETE FROM added WHERE rowid = ?", ARGS(INT(added.row)));
            }
        }
    }
}

static bool both_remain(struct db *db) {
    return db_number(db, "SELECT 1 FROM missing, added", NULL);
}

void moves_resolve(struct tree *tree, const struct move_handler *handler) {
    struct db *db = tree_scratch(tree);
    struct matcher matcher = {.tree = tree, .db = db, .handler = handler};
    if (both_remain(db)) {
        hash_candidates(&matcher);
        match_all(&matcher, match_contents);
    }
    if (both_remain(db)) {
        db_script(db, "CREATE INDEX by_name ON missing(name, size, seconds);"
                      "CREATE INDEX by_time ON missing(size, seconds)");
        match_all(&matcher, match_damaged);
    }
    block_set_free(&matcher.comparison.bad);

    db_rows *rows = db_query(db, SELECT_ADDED, NULL);
    for (struct added added; handler->added && next_added(db, rows, &added);) {
        handler->added(handler->user, added.path);
    }
    rows = db_query(db, SELECT_MISSING, NULL);
    for (struct missing missing; next_missing(db, rows, &missing);) {
        handler->missing(handler->user, missing.path, &missing.record);
    }
}
