#ifndef QUERN_CLI_STORE_SEAL_H
#define QUERN_CLI_STORE_SEAL_H

#include "store/tree.h"

/* Brings the store up to date with the folder, prints what it did and returns the exit status. */
int seal_tree(struct tree *tree, bool prune);

#endif
