#ifndef QUERN_CLI_DEDUP_CONFIRM_H
#define QUERN_CLI_DEDUP_CONFIRM_H

#include "dedup/census.h"

/* Compares each block, byte for byte, with the first that has its checksum. Those that differ, or
 * cannot be read again, are added to `unconfirmed`. */
void confirm_matches(struct census *census, struct block_set *unconfirmed);

#endif
