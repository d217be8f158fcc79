/* BLAKE2s and BLAKE2b (RFC 7693). */
#include "kernel/blake_rounds.h"
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

KERNEL {
    const word block_len = splat(16 * WORD_BYTES);
    word h[WAYS][BLAKE2_WORDS];
    FOR_WAYS (w) {
        load_state(h[w], states + w * LANES, BLAKE2_WORDS);
    }
    FOR_BLOCKS (offset) {
        word block[WAYS][16];
        word v[WAYS][16];
        word parked[4];
        FOR_WAYS (w) {
            load_le(block[w], data + w * LANES, offset, 16);
            // NOLINTNEXTLINE(*DeadStores): only 32-bit words need it
            word before = h[w][BLAKE2_COUNT];
            h[w][BLAKE2_COUNT] += block_len;
            if (WORD_BITS == 32) {
                h[w][BLAKE2_COUNT_HIGH] += carry_of(before, block_len, h[w][BLAKE2_COUNT]);
            }
            FOR_EACH (i, 8) {
                v[w][i] = h[w][i];
            }
            FOR_EACH (i, 4) {
                v[w][8 + i] = initial_word(i);
                v[w][12 + i] = initial_word(4 + i) ^ h[w][BLAKE2_COUNT + i];
            }
        }
        FOR_EACH (step, STEPS) {
            prefetch_share(data, offset, 16 * WORD_BYTES, step, STEPS);
            blake_step(v, parked, block, step);
        }
        FOR_WAYS (w) {
            FOR_EACH (i, 8) {
                h[w][i] = xor3(v[w][i], v[w][8 + i], h[w][i]);
            }
        }
    }
    FOR_WAYS (w) {
        store_state(states + w * LANES, h[w], BLAKE2_WORDS);
    }
}
