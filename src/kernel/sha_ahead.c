/* One SHA-1 or SHA-2 stream. The schedule depends on the message alone, so vector lanes make it for
 * several consecutive blocks at once, and the integer units are left with only the rounds. */
#include "kernel/kernel.h"
#include "kernel/sha_steps.h"
#include "lane/transpose.h"

/* PERIOD rounds of one lane's block. Given the schedule, it also makes every lane's inputs 16
 * rounds ahead, in the shadow of the integer work. */
ALWAYS_INLINE void run_period(scalar *v, word *inputs, size_t lane, size_t first, word *schedule,
                              size_t extended) {
    const scalar *mine = in_memory((const scalar *)(inputs + first) + lane);
    FOR_EACH (i, PERIOD) {
        ROUND(scalar, v, i, mine[i * LANES]);
        if (i < extended) {
            extend_schedule(schedule, i + 16);
            inputs[first + i + 16] = schedule[i % 16] + round_constant(first, i + 16);
        }
    }
}

ALWAYS_INLINE void compress(scalar *h, word *inputs, size_t lane, word *schedule) {
    const size_t last = schedule ? ROUNDS - PERIOD : ROUNDS;
    scalar v[CHAIN_WORDS];
    FOR_EACH (i, CHAIN_WORDS) {
        v[i] = h[i];
    }
    FOR_EACH (i, schedule ? 16 : 0) {
        inputs[i] = schedule[i] + round_constant(0, i);
    }
    ROLLED for (size_t first = 0; first != last; first += PERIOD) {
        run_period(v, inputs, lane, first, schedule, schedule ? PERIOD : 0);
    }
    if (schedule) {
        run_period(v, inputs, lane, last, schedule, PERIOD - 16);
    }
    FOR_EACH (i, CHAIN_WORDS) {
        h[i] += v[i];
    }
}

KERNEL {
    scalar *h = (void *)states[0];
    for (size_t done = 0; done < blocks; done += LANES) {
        word schedule[16];
        word inputs[ROUNDS];
        const uint8_t *places[LANES];
        size_t count = consecutive_places(places, data[0] + done * stride, blocks - done, stride);
        load_be(schedule, places, 0, 16);
        compress(h, inputs, 0, schedule);
        ROLLED for (size_t lane = 1; lane < count; lane++) { compress(h, inputs, lane, NULL); }
    }
}
