/* SQLite does not notice a changed byte in a row, so each row carries a checksum of its own. */
#ifndef QUERN_CLI_STORE_GUARD_H
#define QUERN_CLI_STORE_GUARD_H

#include "store/db.h"

/* The guard of a row's values: at most eight integers, and any blobs. */
int64_t guard_of(const struct db_value *values);

#endif
