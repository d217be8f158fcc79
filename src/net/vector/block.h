/* One 16-byte block in a vector register. */
#ifndef QUERN_NET_VECTOR_BLOCK_H
#define QUERN_NET_VECTOR_BLOCK_H

#include "net/chain.h"

typedef uint32_t block __attribute__((vector_size(16)));
typedef uint64_t block_halves __attribute__((vector_size(16)));

ALWAYS_INLINE block load_key_block(const uint32_t *row) {
    block value;
    load_key_bytes(&value, row, sizeof value);
    return value;
}

/* `readable` is 4, 12 or 16. */
ALWAYS_INLINE block load_block(const pass *p, size_t message, size_t offset, size_t readable) {
    const uint8_t *at = p->messages + message * p->stride + offset;
    if (readable == 4) {
        return (block){load_le32(at)};
    }
    block value;
    if (readable == BLOCK_LEN) {
        copy_bytes(&value, at, sizeof value);
    } else {
        value = (block)(block_halves){load_le64(at)};
        value[2] = load_le32(at + 8);
    }
    return value;
}

#endif
