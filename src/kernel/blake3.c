/* Part of a BLAKE3 chunk. blake3_nodes.c takes the whole ones. */
#include "kernel/blake_rounds.h"
#include "kernel/kernel.h"
#include "kernel/states.h"

KERNEL {
    word h[WAYS][BLAKE3_WORDS];
    FOR_WAYS (w) {
        load_state(h[w], states + w * LANES, BLAKE3_WORDS);
    }
    FOR_BLOCKS (offset) {
        blake_block block;
        load_block(&block, data, offset);
        word v[WAYS][16];
        FOR_WAYS (w) {
            word flags = h[w][BLAKE3_FLAGS];
            h[w][BLAKE3_FLAGS] = flags & 0xff;
            FOR_EACH (i, 8) {
                v[w][i] = h[w][i];
            }
            FOR_EACH (i, 4) {
                v[w][8 + i] = initial_word(i);
            }
            FOR_EACH (i, 3) {
                v[w][12 + i] = h[w][BLAKE3_COUNTER + i];
            }
            v[w][15] = (flags | flags >> BLAKE3_NEXT_SHIFT) & 0xff;
        }
        FOR_ROUNDS (round) {
            prefetch_share(data, offset, 16 * WORD_BYTES, round, ROUNDS);
            blake_round(v, &block, round);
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
