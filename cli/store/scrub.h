#ifndef QUERN_CLI_STORE_SCRUB_H
#define QUERN_CLI_STORE_SCRUB_H

#include "store/tree.h"

struct scrub_options {
    double percent;
    bool strict;
    bool drop_cache;
    const char **copies; /* folders to repair from */
    size_t copy_count;
};

/* Checks the folder against the store, prints what it finds and returns the exit status. */
int scrub_tree(struct tree *tree, const struct scrub_options *options);

#endif
