/* One SHA-1 or SHA-2 block on the integer units, while the vector units make the schedule. The
 * includer defines two functions:
 *   input_index(i)  where round i's input lies, in scalars from round 0's
 *   extend_inputs(schedule, inputs, first, i)  makes the inputs 16 rounds after round `first + i`,
 *                   given those of round `first` */
#ifndef QUERN_KERNEL_SHA_STREAM_H
#define QUERN_KERNEL_SHA_STREAM_H

#include "kernel/sha_steps.h"

enum { LAST_PERIOD = ROUNDS - PERIOD };

/* Kernels work on a copy of the state, which frees a register. */
ALWAYS_INLINE void copy_chain(void *to, const void *from) {
    FOR_EACH (i, CHAIN_WORDS) {
        ((scalar *)to)[i] = ((const scalar *)from)[i];
    }
}

ALWAYS_INLINE void run_period(scalar *v, scalar *inputs, size_t first, bool is_last,
                              word *schedule) {
    const scalar *mine = in_memory(inputs);
    FOR_EACH (i, PERIOD) {
        if (!is_last || i + LAG < PERIOD) {
            FIRST_HALF(scalar, v, i + LAG, mine[input_index(i + LAG)]);
        }
        SECOND_HALF(scalar, v, i);
        if (schedule && (!is_last || i + 16 < PERIOD)) {
            extend_inputs(schedule, (word *)inputs, first, i);
        }
    }
}

/* A group's first block is given the schedule, and makes the inputs of all its blocks. */
ALWAYS_INLINE void compress(scalar *h, scalar *inputs, word *schedule) {
    scalar v[CHAIN_WORDS];
    copy_chain(v, h);
    const scalar *mine = in_memory(inputs);
    FOR_EACH (i, LAG) {
        FIRST_HALF(scalar, v, i, mine[input_index(i)]);
    }
    ROLLED for (size_t first = 0; first != LAST_PERIOD; first += PERIOD) {
        run_period(v, inputs + input_index(first), first, false, schedule);
    }
    run_period(v, inputs + input_index(LAST_PERIOD), LAST_PERIOD, true, schedule);
    FOR_EACH (i, CHAIN_WORDS) {
        h[i] += v[i];
    }
}

#endif
