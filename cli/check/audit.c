#include "check/audit.h"

#include "check/file_set.h"
#include "check/missing.h"
#include "check/names.h"
#include "check/shard_gaps.h"
#include "io/memory.h"
#include "io/walk.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MARK_MATCHED = 1, MARK_FAILED = 2 };

struct audit {
    const struct check_settings *settings;
    const struct check_list *lists;
    struct results *results;
    struct file_set listed;
    struct shard_gaps *gaps;
    struct pipeline *pipeline;
    const quern_ctx *starts[CONTEXTS_MAX];
    struct missing missing;
};

struct audit *audit_open(const struct check_settings *settings, const struct check_list *lists,
                         struct results *results) {
    struct audit *audit = must_allocate_zeroed(sizeof *audit);
    audit->settings = settings;
    audit->lists = lists;
    audit->results = results;
    audit->gaps = shard_gaps_open(settings->manifest_count);
    audit->missing.contexts.keying = settings->keying;
    return audit;
}

void audit_listed(struct audit *audit, const struct check_list *list, const char *written,
                  const char *name) {
    shard_gaps_listed(audit->gaps, (size_t)(list - audit->lists), written);
    /* This run's own files join the set with their verdicts. */
    if (!shard_owns(&audit->settings->shard, written)) {
        file_set_add(&audit->listed, name);
    }
}

bool audit_absorbs(struct audit *audit, const struct verdict *verdict) {
    if (verdict->outcome == CHECK_UNREADABLE && means_missing(verdict->error)) {
        missing_add(&audit->missing, verdict->entry);
        return true;
    }
    unsigned char *marks = file_set_add(&audit->listed, verdict->entry->name);
    if (!marks) {
        return false;
    }
    unsigned char mark = verdict->outcome == CHECK_OK ? MARK_MATCHED : MARK_FAILED;
    bool counted = *marks & (mark | MARK_FAILED);
    if (!counted && *marks == MARK_MATCHED) {
        /* One of its digests matched, but the file counts as changed alone. */
        audit->results->tally.matched--;
    }
    *marks |= mark;
    return counted;
}

/* A note carries a walk's error, or the name of a file that needs no hashing. */
struct unlisted {
    int walk_error;
    char path[];
};

static void on_unlisted(void *user, const struct job_result *result) {
    struct audit *audit = user;
    const struct unlisted *note = result->payload;
    const char *path = result->path ? result->path : note->path;
    if (!result->path && note->walk_error) {
        results_add_problem(audit->results, path, strerror(note->walk_error));
        return;
    }
    const char *old_name =
        result->path && !result->error ? missing_claim(&audit->missing, result->digests) : NULL;
    if (old_name) {
        results_add_finding(audit->results, FINDING_MOVED, path, old_name);
    } else {
        shard_gaps_unlisted(audit->gaps, path);
        results_add_finding(audit->results, FINDING_ADDED, path, NULL);
    }
}

static void submit_note(struct audit *audit, const struct walk_entry *entry) {
    size_t path_size = strlen(entry->path) + 1;
    struct unlisted *note = must_allocate_zeroed(sizeof *note + path_size);
    note->walk_error = entry->error;
    memcpy(note->path, entry->path, path_size);
    pipeline_submit(audit->pipeline,
                    &(struct job){.payload = note, .payload_len = sizeof *note + path_size});
    free(note);
}

static bool visit(void *user, const struct walk_entry *entry) {
    struct audit *audit = user;
    if (!entry->error && (!shard_owns(&audit->settings->shard, entry->path) ||
                          file_set_has(&audit->listed, entry->path))) {
        return true;
    }
    if (entry->error || audit->missing.contexts.count == 0) {
        submit_note(audit, entry);
    } else {
        pipeline_submit(audit->pipeline,
                        &(struct job){.path = entry->path,
                                      .walked = true,
                                      .starts = audit->starts,
                                      .start_count = audit->missing.contexts.count});
    }
    return true;
}

/* The lists and this run's own output are not part of the tree. */
static size_t find_own_files(const struct audit *audit, struct stat *own) {
    size_t count = 0;
    for (size_t i = 0; i < audit->settings->manifest_count; i++) {
        own[count] = audit->lists[i].status;
        count += S_ISREG(own[count].st_mode);
    }
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        count += fstat(fd, &own[count]) == 0 && S_ISREG(own[count].st_mode);
    }
    return count;
}

static void walk_unlisted(struct audit *audit) {
    const struct check_settings *settings = audit->settings;
    for (size_t i = 0; i < CONTEXTS_MAX; i++) {
        audit->starts[i] = &audit->missing.contexts.starts[i];
    }
    struct stat *own = must_allocate_zeroed((settings->manifest_count + 2) * sizeof *own);
    struct walk_options walk = {.excludes = settings->excludes,
                                .exclude_count = settings->exclude_count,
                                .skip = own,
                                .skip_count = find_own_files(audit, own),
                                .visit = visit,
                                .user = audit};
    audit->pipeline = pipeline_open(&(struct pipeline_options){.threads = settings->threads,
                                                               .disk = settings->disk,
                                                               .progress = settings->progress,
                                                               .on_result = on_unlisted,
                                                               .user = audit});
    walk_tree(settings->audit_root, &walk);
    pipeline_close(audit->pipeline);
    free(own);
}

static void report_missing(void *user, const char *name) {
    struct audit *audit = user;
    if (!audit->settings->ignore_missing) {
        results_add_finding(audit->results, FINDING_MISSING, name, NULL);
    }
}

void audit_finish(struct audit *audit) {
    missing_index(&audit->missing);
    walk_unlisted(audit);
    missing_finish(&audit->missing, report_missing, audit);
    if (!audit->settings->status_only) {
        shard_gaps_report(audit->gaps);
    }
    shard_gaps_close(audit->gaps);
    file_set_free(&audit->listed);
    free(audit);
}
