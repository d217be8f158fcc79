/* One SHA-1 or SHA-2 stream. The schedule depends on the message alone, so vector lanes make it for
 * several consecutive blocks at once, and the integer units are left with only the rounds. */
#include "kernel/kernel.h"
#include "kernel/sha_steps.h"
#include "lane/transpose.h"

ALWAYS_INLINE size_t input_index(size_t round) { return round * LANES; }

ALWAYS_INLINE void extend_inputs(word *schedule, word *inputs, size_t first, size_t i) {
    extend_schedule(schedule, i + 16);
    inputs[i + 16] = schedule[i % 16] + round_constant(first, i + 16);
}

#include "kernel/sha_stream.h"

KERNEL {
    scalar h[CHAIN_WORDS];
    copy_chain(h, states[0]);
    for (size_t done = 0; done < blocks; done += LANES) {
        word schedule[16];
        word inputs[ROUNDS];
        const uint8_t *places[LANES];
        size_t count =
            consecutive_places(places, LANES, data[0] + done * stride, blocks - done, stride);
        load_be(schedule, places, 0, 16);
        FOR_EACH (i, 16) {
            inputs[i] = schedule[i] + round_constant(0, i);
        }
        compress(h, (scalar *)inputs, schedule);
        ROLLED for (size_t lane = 1; lane < count; lane++) {
            compress(h, (scalar *)inputs + lane, NULL);
        }
    }
    copy_chain(states[0], h);
}
