#include "check/missing.h"

#include "io/memory.h"
#include "io/path.h"

#include <stdlib.h>
#include <string.h>

struct lost_digest {
    size_t kind; /* index into the contexts, or CONTEXTS_MAX if they were full */
    size_t len;
    const char *name; /* it follows the bytes */
    uint8_t bytes[];
};

/* A run of `digests` with one name. */
struct lost_file {
    struct lost_digest **digests;
    size_t count;
    bool claimed;
    /* In the first of the files whose first digests are equal: how many of them are claimed. This
     * keeps a move of many empty files from taking quadratic time. */
    size_t claimed_run;
};

void missing_add(struct missing *missing, const struct manifest_entry *entry) {
    size_t name_size = strlen(entry->name) + 1;
    for (size_t i = 0; i < entry->digest_count; i++) {
        const struct manifest_digest *digest = &entry->digests[i];
        struct lost_digest *lost =
            must_allocate_zeroed(sizeof *lost + digest->kind.len + name_size);
        const quern_ctx *start;
        lost->kind = contexts_find(&missing->contexts, digest->kind, &start) == 0
                         ? (size_t)(start - missing->contexts.starts)
                         : CONTEXTS_MAX;
        lost->len = digest->kind.len;
        memcpy(lost->bytes, digest->bytes, lost->len);
        lost->name = memcpy(lost->bytes + lost->len, entry->name, name_size);
        missing->digests = must_reserve(missing->digests, &missing->capacity,
                                        missing->digest_count + 1, sizeof(struct lost_digest *));
        missing->digests[missing->digest_count++] = lost;
    }
}

static int compare_names(const struct lost_digest *a, const struct lost_digest *b) {
    return strcmp(without_dot_slash(a->name), without_dot_slash(b->name));
}

static int digests_by_name(const void *left, const void *right) {
    return compare_names(*(struct lost_digest *const *)left, *(struct lost_digest *const *)right);
}

static int files_by_name(const void *left, const void *right) {
    return compare_names(((const struct lost_file *)left)->digests[0],
                         ((const struct lost_file *)right)->digests[0]);
}

static int compare_first_digest(const struct lost_file *file, size_t kind, const uint8_t *bytes) {
    const struct lost_digest *first = file->digests[0];
    if (first->kind != kind) {
        return first->kind < kind ? -1 : 1;
    }
    return kind == CONTEXTS_MAX ? 0 : memcmp(first->bytes, bytes, first->len);
}

static int files_by_digest(const void *left, const void *right) {
    const struct lost_digest *other = ((const struct lost_file *)right)->digests[0];
    int order = compare_first_digest(left, other->kind, other->bytes);
    return order ? order : files_by_name(left, right);
}

void missing_index(struct missing *missing) {
    if (missing->digest_count == 0) {
        return;
    }
    qsort(missing->digests, missing->digest_count, sizeof(struct lost_digest *), digests_by_name);
    missing->files = must_have(calloc(missing->digest_count, sizeof *missing->files));
    for (size_t i = 0; i < missing->digest_count; i++) {
        if (i == 0 || compare_names(missing->digests[i - 1], missing->digests[i]) != 0) {
            missing->files[missing->file_count++].digests = &missing->digests[i];
        }
        missing->files[missing->file_count - 1].count++;
    }
    qsort(missing->files, missing->file_count, sizeof *missing->files, files_by_digest);
}

static bool agrees(const struct lost_file *file, const uint8_t *const *digest_of_kind) {
    for (size_t i = 0; i < file->count; i++) {
        const struct lost_digest *lost = file->digests[i];
        if (lost->kind == CONTEXTS_MAX ||
            memcmp(lost->bytes, digest_of_kind[lost->kind], lost->len) != 0) {
            return false;
        }
    }
    return true;
}

static size_t first_not_below(const struct missing *missing, size_t kind, const uint8_t *bytes) {
    size_t low = 0;
    size_t high = missing->file_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_first_digest(&missing->files[middle], kind, bytes) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static const char *claim_by(struct missing *missing, size_t kind,
                            const uint8_t *const *digest_of_kind) {
    struct lost_file *end = missing->files + missing->file_count;
    struct lost_file *first = missing->files + first_not_below(missing, kind, digest_of_kind[kind]);
    for (struct lost_file *file = first < end ? first + first->claimed_run : end;
         file < end && compare_first_digest(file, kind, digest_of_kind[kind]) == 0; file++) {
        if (!file->claimed && agrees(file, digest_of_kind)) {
            file->claimed = true;
            first->claimed_run += file == first + first->claimed_run;
            return file->digests[0]->name;
        }
    }
    return NULL;
}

const char *missing_claim(struct missing *missing, const uint8_t *digests) {
    const uint8_t *digest_of_kind[CONTEXTS_MAX];
    size_t kinds = missing->contexts.count;
    for (size_t kind = 0; kind < kinds; kind++) {
        digest_of_kind[kind] = digests;
        digests += missing->contexts.kinds[kind].len;
    }
    const char *name = NULL;
    for (size_t kind = 0; kind < kinds && !name; kind++) {
        name = claim_by(missing, kind, digest_of_kind);
    }
    return name;
}

void missing_finish(struct missing *missing, void (*visit)(void *user, const char *name),
                    void *user) {
    if (missing->file_count > 0) {
        qsort(missing->files, missing->file_count, sizeof *missing->files, files_by_name);
    }
    for (size_t i = 0; i < missing->file_count; i++) {
        if (!missing->files[i].claimed) {
            visit(user, missing->files[i].digests[0]->name);
        }
    }
    for (size_t i = 0; i < missing->digest_count; i++) {
        free(missing->digests[i]);
    }
    free(missing->digests);
    free(missing->files);
    contexts_clear(&missing->contexts);
}
