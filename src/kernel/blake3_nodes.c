/* BLAKE3's whole chunks and parents. They start from a key and end in a node, so no state has to be
 * transposed. */
#include "kernel/blake_rounds.h"
#include "kernel/kernel.h"
#include "kernel/states.h"

/* The lanes mostly hold consecutive chunks, too short for a hardware prefetcher to follow. While
 * they are hashed, this reads the next call's chunks from start to end. */
ALWAYS_INLINE void prefetch_next_chunks(const uint8_t *first, size_t distance, size_t round) {
    const size_t share = LANES * WAYS >= 8 ? (LANES * WAYS + ROUNDS - 1) / ROUNDS : 0;
    FOR_EACH (i, share) {
        prefetch(first, distance + 64 * (round * share + i));
    }
}

ALWAYS_INLINE void load_keys(word *h, const blake3_queue *queue, size_t first) {
    if (LANES > 1 && queue->one_key) {
        FOR_EACH (i, 8) {
            h[i] = splat(((const uint32_t *)(const void *)queue->keys[first])[i]);
        }
    } else {
        load_state(h, (uint8_t *const *)queue->keys + first, 8);
    }
}

/* A lone vector's rounds leave units idle, so the next block is transposed among them, a quarter a
 * round. */
enum { LOADS_AHEAD = VECTOR_REGISTER_COUNT == 32 && WAYS == 1 };

_Static_assert(2 * LANES * WAYS <= BLAKE3_QUEUE_LEN, "the queue has room for idle lanes");

KERNEL {
    const blake3_queue *queue = (const void *)states[0];
    /* Far from a parent there may be no page, and looking for one is slow. */
    const size_t reach = blocks > 1 ? 16 : 0;
    word v[WAYS][16];
    blake_block buffers[1 + LOADS_AHEAD];
    FOR_WAYS (w) {
        load_keys(v[w], queue, stride + w * LANES);
    }
    for (size_t i = 0; i < blocks; i++) {
        if (!LOADS_AHEAD || i == 0) {
            load_block(buffers, data, 64 * i);
        }
        FOR_WAYS (w) {
            size_t first = stride + w * LANES;
            FOR_EACH (j, 4) {
                v[w][8 + j] = initial_word(j);
            }
            v[w][12] = load_word((const uint8_t *)(queue->counters + first));
            v[w][13] = load_word((const uint8_t *)(queue->high_counters + first));
            v[w][14] = splat(64);
            v[w][15] = load_word((const uint8_t *)(queue->flags + first)) | blake3_place(i, blocks);
        }
        FOR_ROUNDS (round) {
            prefetch_next_chunks(data[0], 64 * LANES * WAYS * (reach + i), round);
            blake_round(v, &buffers[i % COUNT_OF(buffers)], round);
            if (LOADS_AHEAD && round >= 1 && round <= 4 && i + 1 < blocks) {
                word *next = buffers[(i + 1) % COUNT_OF(buffers)].ways[0];
                load_le(next + 4 * (round - 1), data, 64 * (i + 1) + 16 * (round - 1), 4);
            }
        }
        FOR_WAYS (w) {
            FOR_EACH (j, 8) {
                v[w][j] ^= v[w][8 + j];
            }
        }
    }
    FOR_WAYS (w) {
        store_le(queue->nodes + stride + w * LANES, v[w], 8);
    }
}
