/* Rewrites a file's damaged blocks from copies of the folder. */
#ifndef QUERN_CLI_STORE_REPAIR_H
#define QUERN_CLI_STORE_REPAIR_H

#include "store/tree.h"

struct damaged_file {
    const char *path;
    const char *sealed_path; /* differs if the file has moved */
    struct record record;
    struct stat status; /* when the damage was found */
    struct block_set bad;
};

/* Moves each block that is now right and on the disk from `bad` to `repaired`. Returns why others
 * are left, or NULL if none is. */
const char *repair_file(struct tree *tree, struct damaged_file *file, const char *const *copies,
                        size_t copy_count, struct block_set *repaired);

#endif
