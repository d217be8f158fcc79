/* One SHA-1 or SHA-2 stream. The schedule depends on the message alone, so vector lanes make it for
 * several consecutive blocks at once, and the integer units are left with only the rounds. */
#include "kernel/kernel.h"
#include "lane/transpose.h"

#if VARIANT == 1
#include "kernel/sha1_steps.h"
#else
#include "kernel/sha2_steps.h"
#endif

/* Runs the rounds of one lane's block. Given the blocks' words, it also fills `inputs` for every
 * lane as it goes, in the shadow of the rounds. */
ALWAYS_INLINE void compress(scalar *h, word *inputs, size_t lane, word *schedule) {
    /* Volatile keeps these plain loads; extracting them from registers is slower. */
    const volatile scalar *mine = (const scalar *)inputs + lane;
    scalar v[CHAIN_WORDS];
    FOR_EACH (i, CHAIN_WORDS) {
        v[i] = h[i];
    }
    FOR_EACH (i, schedule ? 16 : 0) {
        inputs[i] = schedule[i] + round_constant(i);
    }
    FOR_EACH (i, ROUNDS) {
        ROUND(scalar, v, i, mine[i * LANES]);
        if (schedule && i + 16 < ROUNDS) {
            extend_schedule(schedule, i + 16);
            inputs[i + 16] = schedule[i % 16] + round_constant(i + 16);
        }
    }
    FOR_EACH (i, CHAIN_WORDS) {
        h[i] += v[i];
    }
}

KERNEL {
    scalar *h = (void *)states[0];
    const uint8_t *next = data[0];
    for (;; next += LANES * stride, blocks -= LANES) {
        size_t count = min_size(blocks, LANES);
        const uint8_t *places[LANES];
        FOR_EACH (lane, LANES) {
            places[lane] = lane < count ? next + lane * stride : next;
        }
        word schedule[16];
        word inputs[ROUNDS];
        load_be(schedule, places, 0, 16);
        compress(h, inputs, 0, schedule);
        for (size_t lane = 1; lane < count; lane++) {
            compress(h, inputs, lane, NULL);
        }
        if (blocks == count) {
            return;
        }
    }
}
