/* The store's files and their block checksums. Every row is checked as it is read. */
#ifndef QUERN_CLI_STORE_CATALOG_H
#define QUERN_CLI_STORE_CATALOG_H

#include "store/mtime.h"
#include "store/store.h"

/* A file of several blocks keeps its checksums in runs, numbered on from the file's id. The
 * checksum of a file's only block is its digest. */
enum { RUN_BLOCKS = 128 };

struct record {
    int64_t id;
    int64_t born; /* the id of the first record under this path */
    uint64_t size;
    struct mtime mtime;
    uint8_t digest[SUM_LEN];
    int64_t checked; /* for a file with no runs */
    bool failed;     /* the last scrub found it damaged or unreadable */
};

struct run {
    int64_t id;
    size_t count; /* 0 if none is loaded */
    uint8_t sums[RUN_BLOCKS][SUM_LEN];
};

uint64_t record_blocks(const struct store *store, const struct record *record);
uint64_t record_runs(const struct store *store, const struct record *record);
/* The bytes before a block, which may be the one past the last. */
uint64_t record_offset(const struct store *store, const struct record *record, uint64_t block);

/* Why an edit that left this size and time deserves a second look, or NULL. */
const char *record_doubt(const struct record *record, uint64_t size, struct mtime mtime);

/* Lists records in byte order of their paths. Those behind it may change meanwhile. */
struct catalog_cursor {
    struct store *store;
    db_rows *rows;
    char *path, *previous_path;
    size_t capacity, previous_capacity;
    struct record record;
    uint64_t total_left;
};

struct catalog_cursor catalog_begin(struct store *store);
/* Only when it returns false is it known that no record was lost. */
bool catalog_next(struct catalog_cursor *cursor);
void catalog_end(struct catalog_cursor *cursor);
/* Reads the whole store, so that a damaged one is refused before it is written to. */
void catalog_check_all(struct store *store);

bool record_find(struct store *store, const char *path, struct record *record);
/* Sets the id, for the size that the record has. */
void record_assign_id(struct store *store, struct record *record);
void record_add(struct store *store, const char *path, const struct record *record);
/* Removes the record's runs too. */
void record_remove(struct store *store, const char *path, const struct record *record);
void record_rename(struct store *store, const char *from, const char *to,
                   const struct record *record);

/* One block's checksum. `cache` holds the run that was read last, and starts as zeros. */
const uint8_t *record_sum(struct store *store, const struct record *record, uint64_t block,
                          struct run *cache);
void run_put(struct store *store, const struct run *run, int64_t checked);
void runs_remove(struct store *store, const struct record *record);

#endif
