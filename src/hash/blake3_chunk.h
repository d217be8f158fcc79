/* One BLAKE3 chunk, as a mode. A lane's role is the flags of its last block. */
#ifndef QUERN_HASH_BLAKE3_CHUNK_H
#define QUERN_HASH_BLAKE3_CHUNK_H

#include "hash/mode.h"
#include "hash/xof.h"

enum { BLOCK = 64, CHUNK = 1024, NODE = sizeof(blake3_node) };
enum {
    CHUNK_START = BLAKE3_CHUNK_START,
    CHUNK_END = BLAKE3_CHUNK_END,
    PARENT = 4,
    ROOT = 8,
    KEYED_HASH = 16,
    DERIVE_KEY_CONTEXT = 32,
    DERIVE_KEY_MATERIAL = 64
};

/* As an output length: write the blake3_root itself. */
enum { WHOLE_ROOT = 0 };

ALWAYS_INLINE void start_node(void *state, const blake3_tree *tree, uint64_t counter,
                              uint32_t flags) {
    uint32_t *words = state;
    copy_bytes(words, tree->key, NODE);
    words[BLAKE3_COUNTER] = (uint32_t)counter;
    words[BLAKE3_COUNTER_HIGH] = (uint32_t)(counter >> 32);
    words[BLAKE3_BLOCK_LEN] = BLOCK;
    words[BLAKE3_FLAGS] = tree->flags | flags;
}

/* `index` counts from the first chunk that the tree has not finished. */
ALWAYS_INLINE void start_chunk(void *state, const blake3_tree *tree, size_t index) {
    start_node(state, tree, tree->first_chunk + tree->chunks + index,
               CHUNK_START << BLAKE3_NEXT_SHIFT);
}

ALWAYS_INLINE size_t chunk_fill(const stream *s) {
    return (size_t)(s->total - s->tree.chunks * CHUNK);
}

/* The first chunk stays open even when full, since it may be the root. */
ALWAYS_INLINE bool stays_in_chunk(const stream *s, size_t len) {
    return len < CHUNK - chunk_fill(s) + !s->tree.chunks;
}

ALWAYS_INLINE bool fits_in_node(size_t out_len) { return out_len != WHOLE_ROOT && out_len <= NODE; }

/* For an output that does not fit in a node. */
void quern_blake3_write_root(const void *state, const uint8_t *block, uint8_t *out, size_t out_len);

HOOK segment chunk_end(lane *l);
static const mode chunk_mode = {.family = FAMILY_BLAKE3,
                                .state_len = sizeof(uint32_t) * BLAKE3_WORDS,
                                .block_len = BLOCK,
                                .holds_last = true,
                                .end = chunk_end};

HOOK segment chunk_end(lane *l) {
    uint32_t *state = (void *)l->state;
    if (l->step) {
        write_le(l->out, state, 4, l->out_len);
        return DONE;
    }
    state[BLAKE3_BLOCK_LEN] = (uint32_t)l->rest_len;
    state[BLAKE3_FLAGS] |= l->role;
    segment last = held_block(&chunk_mode, l);
    if (fits_in_node(l->out_len)) {
        return last;
    }
    quern_blake3_write_root(state, last.data, l->out, l->out_len);
    return DONE;
}

#endif
