/* The start and ending of a BLAKE2 node, for the plain hashes and the parallel ones. */
#ifndef QUERN_HASH_BLAKE2_H
#define QUERN_HASH_BLAKE2_H

#include "hash/mode.h"
#include "kernel/sha2_iv.h"

/* A node's place in its tree. A plain hash has a fanout and a depth of 1. */
typedef struct {
    uint8_t fanout, depth, offset, level, inner_len;
} blake2_place;

ALWAYS_INLINE void blake2_start(void *state, size_t word_len, const quern_params *params,
                                size_t out_len, blake2_place place) {
    /* Whole strips, since a load that spans narrower stores would wait for them. */
    typedef uint32_t narrow_strip __attribute__((vector_size(16), aligned(8), may_alias));
    typedef uint64_t wide_strip __attribute__((vector_size(16), aligned(8), may_alias));
    uint32_t first = (uint32_t)(out_len | params->key_len << 8) | (uint32_t)place.fanout << 16 |
                     (uint32_t)place.depth << 24;
    uint32_t level = place.level | (uint32_t)place.inner_len << 8;
    zero_short(state, BLAKE2_WORDS * word_len);
    if (word_len == 4) {
        copy_bytes(state, sha256_iv, sizeof sha256_iv);
        *(narrow_strip *)state ^= (narrow_strip){first, 0, place.offset, level << 16};
    } else {
        copy_bytes(state, sha512_iv, sizeof sha512_iv);
        ((wide_strip *)state)[0] ^= (wide_strip){first, place.offset};
        ((wide_strip *)state)[1] ^= (wide_strip){level, 0};
    }
    uint8_t *bytes = state;
    size_t flip = HOST_IS_BIG_ENDIAN ? word_len - 1 : 0;
    for (size_t i = 0; i < params->salt_len; i++) {
        bytes[(4 * word_len + i) ^ flip] ^= ((const uint8_t *)params->salt)[i];
    }
    for (size_t i = 0; i < params->personal_len; i++) {
        bytes[(6 * word_len + i) ^ flip] ^= ((const uint8_t *)params->personal)[i];
    }
}

ALWAYS_INLINE void blake2_key_block(uint8_t *block, size_t block_len, const quern_params *params) {
    zero_short(block, block_len);
    copy_short(block, params->key, params->key_len);
}

ALWAYS_INLINE segment blake2_end(const mode *m, const lane *l, bool last_node) {
    size_t word_len = m->block_len / 16;
    if (l->step) {
        write_le(l->out, l->state, word_len, l->out_len);
        return DONE;
    }
    /* The kernel will count a whole block. */
    size_t missing = m->block_len - l->rest_len;
    if (word_len == 4) {
        uint32_t *state = (void *)l->state;
        state[BLAKE2_COUNT_HIGH] -= state[BLAKE2_COUNT] < missing;
        state[BLAKE2_COUNT] -= (uint32_t)missing;
        state[BLAKE2_LAST_BLOCK] = UINT32_MAX;
        state[BLAKE2_LAST_NODE] = last_node ? UINT32_MAX : 0;
    } else {
        uint64_t *state = (void *)l->state;
        state[BLAKE2_COUNT] -= missing;
        state[BLAKE2_LAST_BLOCK] = UINT64_MAX;
        state[BLAKE2_LAST_NODE] = last_node ? UINT64_MAX : 0;
    }
    return held_block(m, l);
}

#define BLAKE2_MODE(id, word_len, ending)                                                          \
    {                                                                                              \
        .family = (id), .state_len = (size_t)BLAKE2_WORDS * (word_len),                            \
        .block_len = (size_t)16 * (word_len), .holds_last = true, .end = (ending)                  \
    }

#endif
