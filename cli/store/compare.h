/* Compares a file's blocks with a record's checksums. */
#ifndef QUERN_CLI_STORE_COMPARE_H
#define QUERN_CLI_STORE_COMPARE_H

#include "store/tree.h"

/* Starts as zeros. */
struct comparison {
    struct block_set bad; /* blocks that differ or cannot be read */
    uint64_t unread;      /* how many of those cannot be read */
    int block_error;      /* and why */
    int error;            /* the file as a whole could not be read */
    bool written_to;      /* its size or time changed while it was read */
    struct run run;
};

void compare_blocks(struct comparison *comparison, struct store *store, const struct record *record,
                    const struct block_run *run);
void compare_result(struct comparison *comparison, const struct store *store,
                    const struct reading *reading, const struct job_result *result);
void compare_reset(struct comparison *comparison);

/* Resets, reads the whole file and waits. Not for use in a pipeline callback. */
void compare_file(struct comparison *comparison, struct tree *tree, const char *path,
                  const struct stat *status, const struct record *record);

struct details details_of_blocks(const struct store *store, const struct record *record,
                                 const struct block_set *blocks);

#endif
