/* The seal store as a whole: making, locking and committing it. docs/store-format.md defines the
 * file. Failures end the process, as db.h says. */
#ifndef QUERN_CLI_STORE_STORE_H
#define QUERN_CLI_STORE_STORE_H

#include <sys/stat.h>

#include "blocks/checksum.h"
#include "store/db.h"

#define STORE_NAME ".quern-seal.db"

struct store {
    struct db *db;
    struct stat identity;
    struct block_checksum checksum;

    int64_t next_id;
    int64_t matched_id; /* files born from this id on may yet turn out to be moved ones */
    uint64_t sealed_bytes;
    uint64_t guard_total; /* the sum of the files' guards, which shows that no record is lost */
    int64_t scrubbed;     /* when the last full scrub began */
};

/* Makes an empty store, all at once, unless the path exists. */
void store_create(const char *path, const char *algorithm, size_t block_len);
/* Keeps other runs out until store_close. `path` must last. */
void store_open(struct store *store, const char *path);
/* Has SQLite check the structure of the whole file, which a write must be able to trust. */
void store_check_pages(struct store *store);
void store_commit(struct store *store);
void store_close(struct store *store);

/* Whether the path ends in STORE_NAME or the name of one of its side files. */
bool store_has_default_name(const char *path);
/* Whether the path ends as the names of side files do. */
bool store_has_side_suffix(const char *path);
/* Whether the file is this store or one of its side files. */
bool store_owns(const struct store *store, const char *path, const struct stat *status);

#endif
