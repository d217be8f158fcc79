/* What is inside quern_xof. */
#ifndef QUERN_HASH_XOF_H
#define QUERN_HASH_XOF_H

#include "hash/stream.h"

/* BLAKE3's root, not yet compressed. Each output block compresses it under another counter. */
typedef struct {
    uint32_t state[BLAKE3_WORDS];
    uint8_t block[64];
} blake3_root;

typedef struct {
    const quern_alg *alg;
    union {
        struct {
            any_state state;
            size_t used; /* bytes of the rate */
        } sponge;
        struct {
            blake3_root root;
            uint64_t block_index; /* of the next block to make */
            size_t used;          /* bytes of `made`, the block before it */
            uint8_t made[64];
        } blake3;
    };
} reader;

_Static_assert(sizeof(reader) <= sizeof(quern_xof), "quern_xof is too small");

void quern_shake_open(reader *r, const stream *s);
void quern_shake_read(reader *r, uint8_t *out, size_t len);

void quern_blake3_find_root(blake3_root *root, const stream *s);
void quern_blake3_expand(const blake3_root *root, uint64_t block_index, uint8_t *out, size_t len);

#endif
