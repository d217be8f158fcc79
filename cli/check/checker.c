#include "check/checker.h"

#include "io/memory.h"
#include "manifest/mode.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A job's payload is a ticket, then each claim with its digest. A note's is a ticket and a cause.
 */

struct ticket {
    struct check_list *list;
    enum check_outcome outcome; /* of a note */
    int error;                  /* of a note */
    uint64_t line;              /* of a note */
    struct mode_filter *filter;
    size_t claim_count;
};

struct claim {
    struct digest_kind kind;
    uint64_t line, size;
    bool has_size, by_length, ends_entry;
};

enum { MAX_CLAIMS = 2 * MANIFEST_MAX_DIGESTS, MAX_CAUSE = 1024 };

struct checker {
    struct checker_options options;
    struct pipeline *pipeline;

    /* Neighbouring entries for one file cost one read, so a job waits for the next entry. */
    struct ticket pending;
    const quern_ctx *starts[MAX_CLAIMS];
    size_t payload_len;

    struct contexts contexts;
    char name[MANIFEST_MAX_LINE + 1];
    /* One entry's digests take less than its line, and a second joins only if both fit. */
    uint8_t payload[sizeof(struct ticket) + MAX_CLAIMS * sizeof(struct claim) + MANIFEST_MAX_LINE];
};

static void deliver_note(const struct checker *checker, const struct ticket *ticket) {
    struct manifest_entry entry = {.line = ticket->line, .cause = (const char *)(ticket + 1)};
    struct verdict verdict = {
        .outcome = ticket->outcome, .list = ticket->list, .entry = &entry, .error = ticket->error};
    checker->options.on_verdict(checker->options.user, &verdict);
}

static bool matches(const struct verdict *verdict) {
    const struct manifest_entry *entry = verdict->entry;
    const uint8_t *actual = verdict->actual;
    bool equal = !entry->has_size || entry->size == verdict->size;
    for (size_t i = 0; i < entry->digest_count; i++) {
        const struct manifest_digest *digest = &entry->digests[i];
        equal &= quern_equal(actual, digest->bytes, digest->kind.len) != 0;
        actual += digest->kind.len;
    }
    return equal;
}

static void deliver_entries(const struct checker *checker, const struct job_result *result,
                            const uint8_t *actual) {
    const struct ticket *ticket = result->payload;
    const uint8_t *next = (const uint8_t *)(ticket + 1);
    struct manifest_entry entry = {.name = result->path};
    size_t actual_len = 0;
    for (size_t i = 0; i < ticket->claim_count; i++) {
        struct claim claim;
        memcpy(&claim, next, sizeof claim);
        entry.digests[entry.digest_count++] =
            (struct manifest_digest){claim.kind, next + sizeof claim};
        next += sizeof claim + claim.kind.len;
        actual_len += claim.kind.len;
        if (!claim.ends_entry) {
            continue;
        }
        entry.line = claim.line;
        entry.by_length = claim.by_length;
        entry.has_size = claim.has_size;
        entry.size = claim.size;
        struct verdict verdict = {.outcome = CHECK_UNREADABLE,
                                  .list = ticket->list,
                                  .entry = &entry,
                                  .error = result->error};
        if (!result->error) {
            verdict.size = result->size;
            verdict.actual = actual;
            verdict.outcome = matches(&verdict) ? CHECK_OK : CHECK_MISMATCH;
            actual += actual_len;
        }
        checker->options.on_verdict(checker->options.user, &verdict);
        entry.digest_count = actual_len = 0;
    }
}

static void on_result(void *user, const struct job_result *result) {
    const struct ticket *ticket = result->payload;
    if (!result->path) {
        deliver_note(user, ticket);
    } else if (ticket->filter) {
        uint8_t *digest = must_allocate_zeroed(quern_out_len(&ticket->filter->ctx));
        mode_filter_final(ticket->filter, digest);
        deliver_entries(user, result, digest);
        free(digest);
        free(ticket->filter);
    } else {
        deliver_entries(user, result, result->digests);
    }
}

static void feed_filter(void *payload, const uint8_t *data, size_t len) {
    mode_filter_update(((struct ticket *)payload)->filter, data, len);
}

static void submit_pending(struct checker *checker) {
    if (checker->pending.claim_count == 0) {
        return;
    }
    memcpy(checker->payload, &checker->pending, sizeof checker->pending);
    struct job job = {.path = checker->name,
                      .is_stdin = strcmp(checker->name, "-") == 0,
                      .payload = checker->payload,
                      .payload_len = checker->payload_len};
    if (checker->pending.filter) {
        job.consume = feed_filter;
    } else {
        job.starts = checker->starts;
        job.start_count = checker->pending.claim_count;
    }
    pipeline_submit(checker->pipeline, &job);
    checker->pending.claim_count = 0;
}

static void submit_note(struct checker *checker, struct ticket ticket, const char *cause) {
    submit_pending(checker);
    struct {
        struct ticket ticket;
        char cause[MAX_CAUSE];
    } note = {.ticket = ticket};
    snprintf(note.cause, sizeof note.cause, "%s", cause);
    struct job job = {.payload = &note, .payload_len = sizeof ticket + strlen(note.cause) + 1};
    pipeline_submit(checker->pipeline, &job);
}

static void refuse_entry(struct checker *checker, struct check_list *list, uint64_t line,
                         const char *cause) {
    submit_note(checker, (struct ticket){.list = list, .outcome = CHECK_MALFORMED, .line = line},
                cause);
}

static bool can_join(const struct checker *checker, const struct manifest_entry *entry) {
    size_t claims = checker->pending.claim_count;
    /* GNU's tools read standard input again for each line that names it. */
    if (claims == 0 || claims + entry->digest_count > MAX_CLAIMS ||
        checker->pending.list->options.drop_in || strcmp(checker->name, entry->name) != 0) {
        return false;
    }
    size_t len = checker->payload_len;
    for (size_t i = 0; i < entry->digest_count; i++) {
        len += sizeof(struct claim) + entry->digests[i].kind.len;
    }
    return len <= sizeof checker->payload;
}

static bool find_starts(struct checker *checker, struct check_list *list,
                        const struct manifest_entry *entry, const quern_ctx **starts) {
    if (checker->contexts.count + entry->digest_count > CONTEXTS_MAX) {
        submit_pending(checker);
        pipeline_drain(checker->pipeline);
        contexts_clear(&checker->contexts);
    }
    for (size_t i = 0; i < entry->digest_count; i++) {
        int error = contexts_find(&checker->contexts, entry->digests[i].kind, &starts[i]);
        if (error) {
            char cause[MAX_CAUSE];
            snprintf(cause, sizeof cause, "%s: %s",
                     quern_alg_describe(entry->digests[i].kind.alg)->name, quern_strerror(error));
            refuse_entry(checker, list, entry->line, cause);
            return false;
        }
    }
    return true;
}

static void add_entry(struct checker *checker, struct check_list *list,
                      const struct manifest_entry *entry) {
    const quern_ctx *starts[MANIFEST_MAX_DIGESTS] = {NULL};
    if (!find_starts(checker, list, entry, starts)) {
        return;
    }
    if (!can_join(checker, entry)) {
        submit_pending(checker);
        checker->pending = (struct ticket){.list = list};
        checker->payload_len = sizeof checker->pending;
        memcpy(checker->name, entry->name, strlen(entry->name) + 1);
    }
    if (mode_needs_filter(entry->mode)) {
        checker->pending.filter = must_allocate_zeroed(sizeof *checker->pending.filter);
        mode_filter_init(checker->pending.filter, entry->mode, starts[0]);
    }
    for (size_t i = 0; i < entry->digest_count; i++) {
        struct claim claim = {.kind = entry->digests[i].kind,
                              .line = entry->line,
                              .size = entry->size,
                              .has_size = entry->has_size,
                              .by_length = entry->by_length,
                              .ends_entry = i + 1 == entry->digest_count};
        uint8_t *out = checker->payload + checker->payload_len;
        memcpy(out, &claim, sizeof claim);
        memcpy(out + sizeof claim, entry->digests[i].bytes, claim.kind.len);
        checker->payload_len += sizeof claim + claim.kind.len;
        checker->starts[checker->pending.claim_count++] = starts[i];
    }
}

static void read_list(struct checker *checker, struct check_list *list, FILE *in) {
    struct manifest_reader *reader = must_have(manifest_open(in, &list->options));
    struct manifest_entry entry;
    for (enum manifest_event event; (event = manifest_next(reader, &entry)) != MANIFEST_END;) {
        if (event == MANIFEST_FAILED) {
            list->read_failed = ferror(in);
            submit_note(
                checker,
                (struct ticket){.list = list, .outcome = CHECK_LIST_FAILED, .line = entry.line},
                entry.cause);
        } else if (event == MANIFEST_MALFORMED) {
            refuse_entry(checker, list, entry.line, entry.cause);
        } else if (in == stdin && strcmp(entry.name, "-") == 0) {
            refuse_entry(checker, list, entry.line, "standard input is both the list and its file");
        } else {
            list->entries++;
            if (!checker->options.select ||
                checker->options.select(checker->options.user, list, &entry)) {
                add_entry(checker, list, &entry);
            }
        }
    }
    list->clearsigned = manifest_traits(reader).clearsigned;
    manifest_close(reader);
}

void checker_add_list(struct checker *checker, struct check_list *list, FILE *in) {
    if (in) {
        if (fileno(in) < 0 || fstat(fileno(in), &list->status) != 0) {
            list->status = (struct stat){0};
        }
        read_list(checker, list, in);
        if (in != stdin) {
            fclose(in);
        }
    } else {
        int error = errno;
        submit_note(checker,
                    (struct ticket){.list = list, .outcome = CHECK_LIST_FAILED, .error = error},
                    strerror(error));
    }
    submit_note(checker, (struct ticket){.list = list, .outcome = CHECK_LIST_END}, "");
}

struct checker *checker_open(const struct checker_options *options) {
    struct checker *checker = must_allocate_zeroed(sizeof *checker);
    checker->options = *options;
    checker->contexts.keying = options->keying;
    checker->pipeline = pipeline_open(&(struct pipeline_options){.threads = options->threads,
                                                                 .disk = options->disk,
                                                                 .progress = options->progress,
                                                                 .on_result = on_result,
                                                                 .user = checker});
    return checker;
}

void checker_close(struct checker *checker) {
    pipeline_close(checker->pipeline);
    contexts_clear(&checker->contexts);
    free(checker);
}
