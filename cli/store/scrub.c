#include "store/scrub.h"

#include "command.h"
#include "io/progress.h"
#include "store/intent.h"
#include "store/moves.h"
#include "store/repair.h"
#include "store/schedule.h"

struct scrub {
    struct tree *tree;
    struct store *store;
    const struct scrub_options *options;
    struct reader reader;
    struct schedule schedule;
    struct comparison comparison; /* of the file being delivered */
    uint64_t bytes;
    bool any_strays;
};

/* Nothing is written to the store until all of it has been read and found sound. */
static void mark(struct scrub *scrub, const char *path, const struct record *record, bool failed) {
    if (record->failed != failed) {
        db_run(tree_scratch(scrub->tree), "INSERT INTO marks VALUES(?, ?)",
               ARGS(PATH(path), INT(failed)));
    }
}

static enum finding kind_of_harm(const struct comparison *comparison) {
    return comparison->unread == comparison->bad.count ? FOUND_UNREADABLE : FOUND_DAMAGED;
}

static void on_bad_blocks(void *user, const char *path, const char *from,
                          const struct record *record, const struct stat *status,
                          const struct comparison *comparison) {
    struct scrub *scrub = user;
    const struct block_set *bad = &comparison->bad;
    struct details details = details_of_blocks(scrub->store, record, bad);
    details.from = from;
    details.cause = comparison->unread ? pipeline_strerror(comparison->block_error) : NULL;
    findings_add(&scrub->tree->findings, kind_of_harm(comparison), path, &details);
    from = from ? from : path;
    db_run(tree_scratch(scrub->tree), "INSERT INTO damaged VALUES(?, ?, ?, ?, ?, ?)",
           ARGS(PATH(path), PATH(from), BLOB(record, sizeof *record), BLOB(status, sizeof *status),
                BLOB(bad->bits, bad->len), INT(kind_of_harm(comparison))));
    mark(scrub, from, record, true);
}

/* Only a full scrub spends the time to find out whether a new time came with new contents. */
static bool is_plainly_edited(const struct scrub *scrub, const struct record *record,
                              const struct stat *status) {
    return (uint64_t)status->st_size != record->size ||
           (!scrub->schedule.everything && !mtime_unchanged(record->mtime, mtime_of(status)));
}

static void judge(struct scrub *scrub, const char *path, const struct record *record,
                  const struct stat *status) {
    const struct comparison *comparison = &scrub->comparison;
    struct findings *findings = &scrub->tree->findings;
    if (comparison->error) {
        findings_add(findings, FOUND_UNREADABLE, path,
                     &(struct details){.cause = pipeline_strerror(comparison->error)});
        mark(scrub, path, record, true);
        return;
    }
    bool edited = comparison->written_to || is_plainly_edited(scrub, record, status);
    bool retimed = edited || !mtime_unchanged(record->mtime, mtime_of(status));
    if (edited || (retimed && comparison->bad.count > comparison->unread)) {
        const char *cause = status
                                ? record_doubt(record, (uint64_t)status->st_size, mtime_of(status))
                                : record_doubt(record, record->size, record->mtime);
        findings_add(findings, FOUND_EDITED, path, &(struct details){.cause = cause});
    } else if (retimed && comparison->unread) {
        struct details details = details_of_blocks(scrub->store, record, &comparison->bad);
        details.cause = pipeline_strerror(comparison->block_error);
        findings_add(findings, FOUND_UNREADABLE, path, &details);
    } else if (comparison->bad.count) {
        on_bad_blocks(scrub, path, NULL, record, status, comparison);
    } else {
        findings->counts[retimed ? FOUND_TOUCHED : FOUND_INTACT]++;
        mark(scrub, path, record, false);
    }
}

static void on_blocks(void *user, const struct reading *reading, const struct block_run *run) {
    struct scrub *scrub = user;
    scrub->bytes += run->bytes;
    compare_blocks(&scrub->comparison, scrub->store, &reading->record, run);
}

static void on_result(void *user, const char *path, const struct reading *reading,
                      const struct job_result *result) {
    struct scrub *scrub = user;
    compare_result(&scrub->comparison, scrub->store, reading, result);
    scrub->comparison.written_to |= reading->known_edited;
    if (!reading->more_follows) {
        judge(scrub, path, &reading->record, result->before);
        compare_reset(&scrub->comparison);
    }
}

/* Submits each stretch of due runs, but only once it is known whether another follows. */
static void read_due_runs(struct scrub *scrub, const char *path, const struct stat *status,
                          struct reading *reading) {
    for (uint64_t run = 0; run < record_runs(scrub->store, &reading->record); run++) {
        if (!schedule_is_due(&scrub->schedule, &reading->record, run)) {
            continue;
        }
        uint64_t block = run * RUN_BLOCKS;
        if (reading->block_count && reading->first_block + reading->block_count != block) {
            reading->more_follows = true;
            tree_read(scrub->tree, path, status, reading);
            reading->more_follows = false;
            reading->block_count = 0;
        }
        if (reading->block_count == 0) {
            reading->first_block = block;
        }
        reading->block_count += RUN_BLOCKS;
    }
    if (reading->block_count) {
        tree_read(scrub->tree, path, status, reading);
    }
}

static void visit(void *user, const char *path, const struct stat *status,
                  const struct record *record) {
    struct scrub *scrub = user;
    if (!status || !record) {
        if (record) {
            moves_note_missing(scrub->tree, path, record);
        } else if (status) {
            moves_note_added(scrub->tree, path, (uint64_t)status->st_size, mtime_of(status), NULL);
        }
        scrub->any_strays = true;
        return;
    }
    struct reading reading = {.reader = &scrub->reader, .record = *record};
    if (is_plainly_edited(scrub, record, status)) {
        /* It goes through the pipeline only so that the finding comes in its turn. */
        reading.known_edited = true;
        reading.first_block = (uint64_t)status->st_size / scrub->store->checksum.plan.block_len + 1;
    } else if (!scrub->schedule.everything) {
        if (record_runs(scrub->store, record)) {
            read_due_runs(scrub, path, status, &reading);
            return;
        }
        if (!schedule_is_due(&scrub->schedule, record, 0)) {
            return;
        }
    }
    tree_read(scrub->tree, path, status, &reading);
}

/* A file that has outgrown its one block is declined, and that is all there is to know of it. */
static bool take_unseen(void *user, const char *path, const struct record *record) {
    struct scrub *scrub = user;
    bool taken = record && record_blocks(scrub->store, record) == 1 && scrub->schedule.everything &&
                 !scrub->options->drop_cache;
    if (taken) {
        tree_read(scrub->tree, path, NULL,
                  &(struct reading){.reader = &scrub->reader, .record = *record, .unseen = true});
    }
    return taken;
}

static void on_moved(void *user, const char *path, const char *from, const struct record *record) {
    struct scrub *scrub = user;
    scrub->bytes += record->size;
    findings_add(&scrub->tree->findings, FOUND_MOVED, path, &(struct details){.from = from});
}

static void on_missing(void *user, const char *path, const struct record *record) {
    (void)record;
    findings_add(&((struct scrub *)user)->tree->findings, FOUND_MISSING, path, NULL);
}

static void on_added(void *user, const char *path) {
    findings_add(&((struct scrub *)user)->tree->findings, FOUND_NEW, path, NULL);
}

static db_rows *list_damaged(struct scrub *scrub) {
    return db_query(tree_scratch(scrub->tree),
                    "SELECT path, sealed_path, record, status, bad, finding, rowid FROM damaged",
                    NULL);
}

static bool next_damaged(struct scrub *scrub, db_rows *rows, struct damaged_file *file) {
    if (!db_next(tree_scratch(scrub->tree), rows)) {
        block_set_free(&file->bad);
        return false;
    }
    file->path = db_text(rows, 0);
    file->sealed_path = db_text(rows, 1);
    memcpy(&file->record, db_blob(rows, 2).data, sizeof file->record);
    memcpy(&file->status, db_blob(rows, 3).data, sizeof file->status);
    quern_buf bad = db_blob(rows, 4);
    block_set_load(&file->bad, bad.data, bad.len);
    return true;
}

static void repair_all(struct scrub *scrub) {
    struct findings *findings = &scrub->tree->findings;
    struct db *scratch = tree_scratch(scrub->tree);
    struct block_set repaired = {0};
    db_rows *rows = list_damaged(scrub);
    for (struct damaged_file file = {0}; next_damaged(scrub, rows, &file);) {
        block_set_clear(&repaired);
        const char *cause = repair_file(scrub->tree, &file, scrub->options->copies,
                                        scrub->options->copy_count, &repaired);
        if (repaired.count) {
            struct details details = details_of_blocks(scrub->store, &file.record, &repaired);
            findings_print(findings, FOUND_REPAIRED, file.path, &details);
        }
        db_run(scratch, "INSERT INTO marks VALUES(?, ?)",
               ARGS(PATH(file.path), INT(cause != NULL)));
        if (cause) {
            struct details details = details_of_blocks(scrub->store, &file.record, &file.bad);
            details.cause = cause;
            findings_print(findings, FOUND_UNREPAIRED, file.path, &details);
            db_run(scratch, "UPDATE damaged SET bad = ? WHERE rowid = ?",
                   ARGS(BLOB(file.bad.bits, file.bad.len), INT(db_int(rows, 6))));
        } else {
            findings->counts[db_int(rows, 5)]--;
            findings->counts[FOUND_REPAIRED]++;
            db_run(scratch, "DELETE FROM damaged WHERE rowid = ?", ARGS(INT(db_int(rows, 6))));
        }
    }
    block_set_free(&repaired);
}

/* The verdict stands even if it cannot be recorded. */
static bool record_checks(struct scrub *scrub) {
    struct db *db = scrub->store->db;
    if (!db_is_writable(db) || !schedule_record(&scrub->schedule)) {
        return false;
    }
    struct db *scratch = scrub->tree->scratch;
    db_rows *rows = scratch ? db_query(scratch, "SELECT path, failed FROM marks", NULL) : NULL;
    while (rows && db_next(scratch, rows)) {
        if (!db_try(db, "UPDATE files SET failed = ? WHERE path = ?",
                    ARGS(INT(db_int(rows, 1)), PATH(db_text(rows, 0))))) {
            return false;
        }
    }
    return db_try(db, "COMMIT", NULL);
}

static void print_oldest_check(const struct schedule *schedule) {
    static const struct {
        const char *name;
        int64_t seconds;
    } units[] = {{"day", 86400}, {"hour", 3600}, {"minute", 60}, {"second", 1}};
    int64_t age = (time_now() - schedule->oldest_left) / NANOS_PER_SECOND;
    size_t unit = 0;
    while (units[unit].seconds > 1 && age < 2 * units[unit].seconds) {
        unit++;
    }
    long long count = age / units[unit].seconds;
    printf("The oldest check is %lld %s%s old.\n", count, units[unit].name, count == 1 ? "" : "s");
}

static void print_summary(struct scrub *scrub) {
    const struct findings *findings = &scrub->tree->findings;
    if (findings->json) {
        struct json json =
            findings_begin_summary(findings, ~(1U << FOUND_UNCHANGED | 1U << FOUND_PRUNED |
                                               1U << FOUND_BUSY | 1U << FOUND_UNREPAIRED));
        json_uint(&json, "bytes_read", scrub->bytes);
        json_uint(&json, "oldest_check",
                  (uint64_t)(scrub->schedule.oldest_left / NANOS_PER_SECOND));
        json_end(&json);
        return;
    }
    printf("Scrubbed %s: ", shorten(scrub->bytes, true).text);
    findings_print_counts(findings);
    if (scrub->options->percent < 100) {
        print_oldest_check(&scrub->schedule);
    }
    if (findings->counts[FOUND_TOUCHED]) {
        puts(
            "Touched files have the sealed contents and another time. Seal again to protect them.");
    }
    if (findings->counts[FOUND_DAMAGED]) {
        puts("Damaged files:");
        db_rows *rows = list_damaged(scrub);
        for (struct damaged_file file = {0}; next_damaged(scrub, rows, &file);) {
            if (db_int(rows, 5) == FOUND_DAMAGED) {
                fputs("  ", stdout);
                print_path(file.path);
                putchar('\n');
            }
        }
    }
}

int scrub_tree(struct tree *tree, const struct scrub_options *options) {
    struct store *store = &tree->store;
    struct scrub scrub = {.tree = tree,
                          .store = store,
                          .options = options,
                          .reader = {on_blocks, on_result, &scrub, NULL}};
    store->checksum.plan.skip_bad_blocks = true;
    store->checksum.plan.skip_final_stat = true;
    store->checksum.plan.drop_cache = options->drop_cache;
    if (options->copy_count) {
        catalog_check_all(store);
    }
    intents_recover(tree);
    scrub.schedule = schedule_plan(store, options->percent);
    progress_expect(scrub.schedule.bytes);

    tree_walk(tree, &(struct tree_visitor){visit, take_unseen, &scrub});
    block_set_free(&scrub.comparison.bad);
    if (scrub.any_strays) {
        moves_index(tree);
        moves_resolve(
            tree, &(struct move_handler){on_moved, on_bad_blocks, on_missing, on_added, &scrub});
    }
    if (options->copy_count) {
        repair_all(&scrub);
    }
    bool recorded = record_checks(&scrub);
    print_summary(&scrub);

    const uint64_t *counts = tree->findings.counts;
    if (counts[FOUND_DAMAGED] || counts[FOUND_MISSING] || counts[FOUND_UNREADABLE] ||
        (options->strict && counts[FOUND_EDITED])) {
        return STATUS_FAILED;
    }
    /* Unrecorded, the same part would pass every time and the rest would never be read. */
    return recorded || scrub.schedule.everything ? STATUS_OK : STATUS_USAGE;
}
