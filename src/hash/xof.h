/* What is inside quern_xof. */
#ifndef QUERN_HASH_XOF_H
#define QUERN_HASH_XOF_H

#include "hash/stream.h"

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

#endif
