/* A set of numbered blocks, a bit for each. All zeros is the empty set. */
#ifndef QUERN_CLI_BLOCKS_BLOCK_SET_H
#define QUERN_CLI_BLOCKS_BLOCK_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct block_set {
    uint8_t *bits;
    size_t len, capacity; /* in bytes */
    uint64_t count;
};

bool block_set_has(const struct block_set *set, uint64_t block);
void block_set_add(struct block_set *set, uint64_t block);
void block_set_remove(struct block_set *set, uint64_t block);
/* Replaces the set with another's `bits`. */
void block_set_load(struct block_set *set, const uint8_t *bits, size_t len);
void block_set_clear(struct block_set *set);
void block_set_free(struct block_set *set);

/* Moves *block on to the first member that is not below it. False if there is none. */
bool block_set_find(const struct block_set *set, uint64_t *block);
/* The first block from this one on that is not a member. */
uint64_t block_set_gap(const struct block_set *set, uint64_t block);

#endif
