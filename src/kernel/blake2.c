/* BLAKE2s and BLAKE2b (RFC 7693). */
#include "kernel/blake_rounds.h"
#include "kernel/kernel.h"
#include "kernel/states.h"

KERNEL {
    const word block_len = splat(16 * WORD_BYTES);
    word h[WAYS][BLAKE2_WORDS];
    FOR_WAYS (w) {
        load_state(h[w], states + w * LANES, BLAKE2_WORDS);
    }
    FOR_BLOCKS (offset) {
        blake_block block;
        load_block(&block, data, offset);
        word v[WAYS][16];
        FOR_WAYS (w) {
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
        FOR_ROUNDS (round) {
            prefetch_share(data, offset, 16 * WORD_BYTES, round, ROUNDS);
            blake_round(v, &block, round);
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
