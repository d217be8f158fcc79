/* Large files that a seal has begun, so that the next seal can go on where it stopped. */
#ifndef QUERN_CLI_STORE_PARTIAL_H
#define QUERN_CLI_STORE_PARTIAL_H

#include "store/catalog.h"

/* Gives the record an id, and returns how many of its blocks are already in the store. */
uint64_t partial_begin(struct store *store, const char *path, const struct stat *status,
                       struct record *record);
/* The file's runs now belong to a record, or have been removed. */
void partial_end(struct store *store, const char *path, const struct record *record);
/* Forgets every unfinished file. */
void partial_discard_all(struct store *store);

#endif
