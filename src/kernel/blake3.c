/* BLAKE3's chunks and parents. */
#include "kernel/blake_rounds.h"
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

KERNEL {
    word h[WAYS][BLAKE3_WORDS];
    FOR_WAYS (w) {
        load_state(h[w], states + w * LANES, BLAKE3_WORDS);
    }
    FOR_BLOCKS (offset) {
        word block[WAYS][16];
        word v[WAYS][16];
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
        blake_rounds(v, block, data, offset);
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
