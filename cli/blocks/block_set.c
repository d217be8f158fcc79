#include "blocks/block_set.h"

#include <stdlib.h>
#include <string.h>

#include "io/memory.h"

bool block_set_has(const struct block_set *set, uint64_t block) {
    return block / 8 < set->len && (set->bits[block / 8] >> block % 8 & 1);
}

void block_set_add(struct block_set *set, uint64_t block) {
    size_t byte = (size_t)(block / 8);
    if (byte >= set->len) {
        set->bits = must_reserve(set->bits, &set->capacity, byte + 1, 1);
        memset(set->bits + set->len, 0, byte + 1 - set->len);
        set->len = byte + 1;
    }
    set->count += !block_set_has(set, block);
    set->bits[byte] |= (uint8_t)(1U << block % 8);
}

void block_set_remove(struct block_set *set, uint64_t block) {
    if (block_set_has(set, block)) {
        set->bits[block / 8] ^= (uint8_t)(1U << block % 8);
        set->count--;
    }
}

void block_set_load(struct block_set *set, const uint8_t *bits, size_t len) {
    set->bits = must_reserve(set->bits, &set->capacity, len + 1, 1);
    set->len = len;
    set->count = 0;
    for (size_t i = 0; i < len; i++) {
        set->bits[i] = bits[i];
        set->count += (uint64_t)__builtin_popcount(bits[i]);
    }
}

void block_set_clear(struct block_set *set) {
    set->len = 0;
    set->count = 0;
}

void block_set_free(struct block_set *set) { free(set->bits); }

bool block_set_find(const struct block_set *set, uint64_t *block) {
    for (; *block / 8 < set->len; ++*block) {
        if (block_set_has(set, *block)) {
            return true;
        }
    }
    return false;
}

uint64_t block_set_gap(const struct block_set *set, uint64_t block) {
    while (block_set_has(set, block)) {
        block++;
    }
    return block;
}
