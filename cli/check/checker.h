/* Feeds the entries of checksum files to the pipeline, and hands back a verdict on each, in the
 * order of the lines. It serves `quern check` and the drop-in names, and prints nothing. */
#ifndef QUERN_CLI_CHECK_CHECKER_H
#define QUERN_CLI_CHECK_CHECKER_H

#include "check/contexts.h"
#include "io/pipeline.h"
#include "manifest/reader.h"

/* One checksum file. It must last until its CHECK_LIST_END. */
struct check_list {
    const char *label; /* for messages */
    struct manifest_options options;
    /* The checker fills in the rest. */
    struct stat status; /* zero if unknown */
    uint64_t entries;   /* well-formed ones, selected or not */
    bool clearsigned;
    bool read_failed;
};

enum check_outcome {
    CHECK_OK,
    CHECK_MISMATCH,
    CHECK_UNREADABLE,
    CHECK_MALFORMED,
    CHECK_LIST_FAILED, /* the list, or the rest of it, cannot be read */
    CHECK_LIST_END
};

/* Valid during the callback. */
struct verdict {
    enum check_outcome outcome;
    struct check_list *list;
    const struct manifest_entry *entry; /* only `line` and `cause` unless a file was tried */
    int error;                          /* for pipeline_strerror, or 0 */
    uint64_t size;                      /* of the file */
    const uint8_t *actual;              /* its digests, one after another */
};

struct checker_options {
    unsigned threads;
    enum disk_kind disk;
    bool progress;
    struct keying keying;
    /* If not NULL, it sees each entry first, may change the name, and returns false to drop it. */
    bool (*select)(void *user, struct check_list *list, struct manifest_entry *entry);
    void (*on_verdict)(void *user, const struct verdict *verdict);
    void *user;
};

struct checker;

struct checker *checker_open(const struct checker_options *options);
/* Reads and closes `in`, which may be stdin, or NULL with errno set if opening failed. */
void checker_add_list(struct checker *checker, struct check_list *list, FILE *in);
/* Delivers the remaining verdicts, and frees. */
void checker_close(struct checker *checker);

#endif
