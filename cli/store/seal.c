#include "store/seal.h"

#include "command.h"
#include "io/survey.h"
#include "store/intent.h"
#include "store/moves.h"
#include "store/partial.h"

/* A commit waits for the disk, so they come further apart as the run goes on. */
#define FIRST_COMMIT_GAP (NANOS_PER_SECOND / 16)
#define LONGEST_COMMIT_GAP (4 * NANOS_PER_SECOND)
/* Writing through a memory map leaves the time alone for a while. A small file that has rested
 * this many seconds is spared the question whether it has a writer. */
#define REST_SECONDS 120

enum { NO_RECORD = -1 };

struct seal {
    struct tree *tree;
    struct store *store;
    struct reader reader;
    bool prune, any_missing;
    int64_t started, last_commit, commit_gap;
    uint64_t bytes;

    /* The file being delivered. */
    struct file_digest digest;
    struct run run;
};

static void commit_if_due(struct seal *seal) {
    int64_t now = time_now();
    if (now - seal->last_commit >= seal->commit_gap || now < seal->last_commit) {
        store_commit(seal->store);
        seal->last_commit = time_now();
        seal->commit_gap *= seal->commit_gap < LONGEST_COMMIT_GAP ? 2 : 1;
    }
}

static void replay_stored_runs(struct seal *seal, const struct reading *reading) {
    while (seal->digest.blocks < reading->first_block) {
        file_digest_add(&seal->digest,
                        record_sum(seal->store, &reading->record, seal->digest.blocks, &seal->run),
                        RUN_BLOCKS);
        seal->run.count = 0;
    }
}

static void on_blocks(void *user, const struct reading *reading, const struct block_run *blocks) {
    struct seal *seal = user;
    const struct record *record = &reading->record;
    uint64_t total = record_blocks(seal->store, record);
    replay_stored_runs(seal, reading);
    file_digest_add(&seal->digest, blocks->digests, blocks->count);
    seal->bytes += blocks->bytes;
    struct run *run = &seal->run;
    for (uint64_t i = 0, block = blocks->first; total > 1 && i < blocks->count && block < total;
         i++, block++) {
        memcpy(run->sums[run->count++], blocks->digests + i * SUM_LEN, SUM_LEN);
        if (run->count == RUN_BLOCKS || block + 1 == total) {
            run->id = record->id + (int64_t)(block / RUN_BLOCKS);
            run_put(seal->store, run, seal->started);
            run->count = 0;
            commit_if_due(seal);
        }
    }
}

/* The old record stays until now, so no interruption leaves a sealed file without one. */
static void keep_record(struct seal *seal, const char *path, struct record *record) {
    struct findings *findings = &seal->tree->findings;
    struct record old;
    if (record->born == NO_RECORD || !record_find(seal->store, path, &old)) {
        record->born = record->id;
        findings->counts[FOUND_NEW]++;
    } else {
        record_remove(seal->store, path, &old);
        if (old.size == record->size && memcmp(old.digest, record->digest, SUM_LEN) == 0) {
            findings->counts[FOUND_TOUCHED]++;
        } else {
            const char *cause = record_doubt(&old, record->size, record->mtime);
            findings_add(findings, FOUND_EDITED, path, &(struct details){.cause = cause});
        }
    }
    record_add(seal->store, path, record);
}

static void on_result(void *user, const char *path, const struct reading *reading,
                      const struct job_result *result) {
    struct seal *seal = user;
    struct record record = reading->record;
    file_digest_take(&seal->digest, record.digest);
    seal->run.count = 0;
    int error = result->error;
    if (reading->unseen) {
        /* The walk knows best what to make of a file that is large, gone or out of reach. */
        if (error == READ_DECLINED || !result->before) {
            tree_revisit(seal->tree, path);
            return;
        }
        record.size = (uint64_t)result->before->st_size;
        record.mtime = mtime_of(result->before);
        record_assign_id(seal->store, &record);
    }
    if (!error && !result->changed && result->size == record.size) {
        keep_record(seal, path, &record);
    } else {
        runs_remove(seal->store, &record);
        findings_add(&seal->tree->findings, error > 0 ? FOUND_UNREADABLE : FOUND_BUSY, path,
                     &(struct details){.cause = error ? pipeline_strerror(error)
                                                      : "it changed while it was read"});
    }
    partial_end(seal->store, path, &record);
    commit_if_due(seal);
}

static bool may_have_writers(const struct seal *seal, const struct stat *status) {
    return status->st_size > DEFAULT_BLOCK_LEN ||
           status->st_mtim.tv_sec > seal->started / NANOS_PER_SECOND - REST_SECONDS;
}

static enum glance glance(const void *user, const struct stat *status) {
    const struct seal *seal = user;
    if (!may_have_writers(seal, status)) {
        return GLANCE_READ;
    }
    return mtime_has_settled(mtime_of(status)) ? GLANCE_REFUSE_WRITERS : GLANCE_DECLINE;
}

/* A new file is read whatever its size and time. */
static bool take_unseen(void *user, const char *path, const struct record *old) {
    struct seal *seal = user;
    if (!old) {
        struct record record = {.born = NO_RECORD, .checked = seal->started};
        tree_read(seal->tree, path, NULL,
                  &(struct reading){.reader = &seal->reader, .record = record, .unseen = true});
    }
    return !old;
}

static void visit(void *user, const char *path, const struct stat *status,
                  const struct record *old) {
    struct seal *seal = user;
    if (!status) {
        moves_note_missing(seal->tree, path, old);
        seal->any_missing = true;
        return;
    }
    struct reading reading = {.reader = &seal->reader,
                              .record = {.born = old ? old->born : NO_RECORD,
                                         .size = (uint64_t)status->st_size,
                                         .mtime = mtime_of(status),
                                         .checked = seal->started}};
    struct record *record = &reading.record;
    if (old && old->size == record->size && mtime_unchanged(old->mtime, record->mtime)) {
        seal->tree->findings.counts[FOUND_UNCHANGED]++;
        return;
    }
    mtime_settle(record->mtime);
    reading.first_block = partial_begin(seal->store, path, status, record);
    reading.refuse_writers = may_have_writers(seal, status);
    tree_read(seal->tree, path, status, &reading);
}

static void on_moved(void *user, const char *path, const char *from, const struct record *old) {
    struct seal *seal = user;
    record_remove(seal->store, from, old);
    findings_add(&seal->tree->findings, FOUND_MOVED, path, &(struct details){.from = from});
}

/* The old checksums follow the file, in place of those just made of its damaged contents. */
static void on_moved_and_damaged(void *user, const char *path, const char *from,
                                 const struct record *old, const struct stat *status,
                                 const struct comparison *comparison) {
    (void)status;
    struct seal *seal = user;
    struct record record;
    if (record_find(seal->store, path, &record)) {
        record_remove(seal->store, path, &record);
    }
    record = *old;
    record.failed = true;
    record_rename(seal->store, from, path, &record);
    struct details details = details_of_blocks(seal->store, old, &comparison->bad);
    details.from = from;
    findings_add(&seal->tree->findings, FOUND_DAMAGED, path, &details);
}

static void on_missing(void *user, const char *path, const struct record *old) {
    struct seal *seal = user;
    if (seal->prune) {
        record_remove(seal->store, path, old);
    }
    findings_add(&seal->tree->findings, seal->prune ? FOUND_PRUNED : FOUND_MISSING, path, NULL);
}

/* Files that an interrupted seal recorded are still candidates. */
static void follow_moves(struct seal *seal) {
    struct tree *tree = seal->tree;
    moves_index(tree);
    struct catalog_cursor cursor = catalog_begin(seal->store);
    while (catalog_next(&cursor)) {
        const struct record *record = &cursor.record;
        if (record->born >= seal->store->matched_id && !moves_is_missing(tree, cursor.path)) {
            moves_note_added(tree, cursor.path, record->size, record->mtime, record->digest);
        }
    }
    catalog_end(&cursor);
    moves_resolve(tree,
                  &(struct move_handler){on_moved, on_moved_and_damaged, on_missing, NULL, seal});
    uint64_t *counts = tree->findings.counts;
    uint64_t moved = counts[FOUND_MOVED] + counts[FOUND_DAMAGED];
    counts[FOUND_NEW] -= moved < counts[FOUND_NEW] ? moved : counts[FOUND_NEW];
}

static void print_summary(const struct seal *seal) {
    const struct findings *findings = &seal->tree->findings;
    if (findings->json) {
        struct json json = findings_begin_summary(
            findings, ~(1U << FOUND_INTACT | 1U << FOUND_REPAIRED | 1U << FOUND_UNREPAIRED));
        json_uint(&json, "bytes_read", seal->bytes);
        json_end(&json);
        return;
    }
    printf("Sealed %s: ", shorten(seal->bytes, true).text);
    findings_print_counts(findings);
    if (findings->counts[FOUND_MISSING]) {
        puts("Missing files stay in the store until you seal with --prune.");
    }
}

int seal_tree(struct tree *tree, bool prune) {
    struct store *store = &tree->store;
    struct seal seal = {.tree = tree,
                        .store = store,
                        .reader = {on_blocks, on_result, &seal, glance},
                        .prune = prune,
                        .started = time_now(),
                        .commit_gap = FIRST_COMMIT_GAP};
    catalog_check_all(store);
    store->checksum.plan.skip_bad_blocks = true;
    intents_recover(tree);
    store->checksum.plan.skip_bad_blocks = false;

    /* Only a first seal reads every file that the survey counts. */
    static const struct walk_options everything;
    struct survey *survey =
        store->next_id ? NULL : survey_start(&tree->root, 1, &everything, (struct shard){0});
    seal.last_commit = time_now();
    tree_walk(tree, &(struct tree_visitor){visit, take_unseen, &seal});
    survey_stop(survey);
    partial_discard_all(store);
    if (seal.any_missing) {
        follow_moves(&seal);
    }
    store->matched_id = store->next_id;
    store_commit(store);

    print_summary(&seal);
    const uint64_t *counts = tree->findings.counts;
    bool failed = counts[FOUND_BUSY] || counts[FOUND_UNREADABLE] || counts[FOUND_DAMAGED];
    return failed ? STATUS_FAILED : STATUS_OK;
}
