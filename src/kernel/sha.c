/* SHA-1 and SHA-2 with a message in each lane. */
#include "kernel/kernel.h"
#include "lane/transpose.h"

#if VARIANT == 1
#include "kernel/sha1_steps.h"
#else
#include "kernel/sha2_steps.h"
#endif

KERNEL {
    word h[WAYS][STATE_WORDS];
    FOR_WAYS (w) {
        load_state(h[w], states + w * LANES, STATE_WORDS);
    }
    FOR_BLOCKS (offset) {
        word schedule[WAYS][16];
        word v[WAYS][CHAIN_WORDS];
        FOR_WAYS (w) {
            load_be(schedule[w], data + w * LANES, offset, 16);
            FOR_EACH (i, CHAIN_WORDS) {
                v[w][i] = h[w][i];
            }
        }
        FOR_EACH (i, ROUNDS) {
            FOR_WAYS (w) {
                if (i >= 16) {
                    extend_schedule(schedule[w], i);
                }
                ROUND(word, v[w], i, schedule[w][i % 16] + round_constant(i));
            }
        }
        FOR_WAYS (w) {
            FOR_EACH (i, CHAIN_WORDS) {
                h[w][i] += v[w][i];
            }
        }
    }
    FOR_WAYS (w) {
        store_state(states + w * LANES, h[w], STATE_WORDS);
    }
}
