/* Any number of entries in bounded memory. They are dealt into buckets that spill to disk, and are
 * then worked through a bucket at a time. All zeros is an empty table. */
#ifndef QUERN_CLI_DEDUP_TABLE_H
#define QUERN_CLI_DEDUP_TABLE_H

#include "blocks/block_set.h"
#include "dedup/spool.h"

enum { BUCKETS = 256 };

struct entry {
    uint64_t key[2];
    uint64_t len;
    uint64_t number; /* of the block or file, in the order of reading */
};

struct bucket {
    size_t held;       /* entries in memory */
    uint64_t *spilled; /* where in the spool its other pieces are */
    size_t spilled_count, spilled_capacity;
};

struct table {
    struct entry *memory;
    struct bucket buckets[BUCKETS];
    struct spool spool;
};

/* Empties it. */
void table_free(struct table *table);

/* A table for grouping. The key is the start of a checksum, whose salt spreads it evenly. */

void table_add_sum(struct table *table, const uint8_t *sum, uint64_t len, uint64_t number);

/* Entries with one key and length form a group. Either callback may be NULL. */
struct grouping {
    const struct block_set *apart; /* numbers that each form a group of their own */
    void (*on_group)(void *user, uint64_t len, uint64_t members);
    /* For each member of a group but the first. */
    void (*on_repeat)(void *user, uint64_t first, const struct entry *repeat);
    void *user;
};

void table_group(const struct table *table, const struct grouping *grouping);

/* A table for sorting by key. Every key[0] is below `bound`. */

void table_add_sorted(struct table *table, const struct entry *entry, uint64_t bound);
void table_visit_sorted(const struct table *table, void (*visit)(void *user, const struct entry *),
                        void *user);

#endif
