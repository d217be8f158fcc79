/* BLAKE3's chunks and parents. */
#include "kernel/blake_rounds.h"
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

/* The lanes mostly hold consecutive chunks, too short for a hardware prefetcher to follow. While
 * they are hashed, this reads the next call's chunks from start to end. */
ALWAYS_INLINE void prefetch_next_chunks(const uint8_t *first, size_t distance, size_t step) {
    const size_t lanes = LANES * WAYS;
    size_t line = step * lanes / STEPS;
    FOR_EACH (i, lanes >= 8 ? (step + 1) * lanes / STEPS - line : 0) {
        prefetch(first, distance + 64 * (line + i));
    }
}

KERNEL {
    /* Far from a short run of blocks there may be no page, and looking for one is slow. */
    const size_t reach = blocks == 16 ? 1024 : 0;
    word h[WAYS][BLAKE3_WORDS];
    FOR_WAYS (w) {
        load_state(h[w], states + w * LANES, BLAKE3_WORDS);
    }
    FOR_BLOCKS (offset) {
        word block[WAYS][16];
        word v[WAYS][16];
        word parked[4];
        FOR_WAYS (w) {
            load_le(block[w], data + w * LANES, offset, 16);
            word flags = h[w][BLAKE3_FLAGS];
            h[w][BLAKE3_FLAGS] = flags & ~(0xffU << BLAKE3_NEXT_SHIFT);
            flags |= flags >> BLAKE3_NEXT_SHIFT;
            if (blocks == 1) {
                flags |= h[w][BLAKE3_FLAGS] >> BLAKE3_LAST_SHIFT;
            }
            FOR_EACH (i, 8) {
                v[w][i] = h[w][i];
            }
            FOR_EACH (i, 4) {
                v[w][8 + i] = initial_word(i);
            }
            FOR_EACH (i, 3) {
                v[w][12 + i] = h[w][BLAKE3_COUNTER + i];
            }
            v[w][15] = flags & 0xff;
        }
        FOR_EACH (step, STEPS) {
            prefetch_next_chunks(data[0], LANES * WAYS * (reach + offset), step);
            blake_step(v, parked, block, step);
        }
        FOR_WAYS (w) {
            FOR_EACH (i, 8) {
                h[w][i] = v[w][i] ^ v[w][8 + i];
            }
        }
    }
    FOR_WAYS (w) {
        store_state(states + w * LANES, h[w], BLAKE3_WORDS);
    }
}
