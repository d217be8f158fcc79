#ifndef QUERN_CLI_DEDUP_IDENTICAL_H
#define QUERN_CLI_DEDUP_IDENTICAL_H

#include "dedup/census.h"

/* Prints each set of identical files, leaving out files with an unconfirmed block. */
void print_identical_files(const struct census *census, const struct block_set *unconfirmed,
                           bool json);

#endif
