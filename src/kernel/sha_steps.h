/* SHA-1 or SHA-2, by VARIANT. Round `first + i` is ROUND(type, v, i, input), which is also offered
 * in halves, and its constant is round_constant(first, i). i is known when compiling, and `first`
 * is a multiple of PERIOD or, within one of the `stages`, of CHAIN_WORDS. */
#ifndef QUERN_KERNEL_SHA_STEPS_H
#define QUERN_KERNEL_SHA_STEPS_H

#if VARIANT == 1
#include "kernel/sha1_steps.h"
#else
#include "kernel/sha2_steps.h"
#endif

/* The portable kernel may have no and-not, and ternary logic does either function in one step. */
#define ADD_CHOICE(sum, x, y, z) (LANE_BYTES ? add_chosen(sum, x, y, z) : (sum) + choose(x, y, z))
#define ADD_MAJORITY(sum, x, y, z)                                                                 \
    (LANE_BYTES && !HAS_TERNARY_LOGIC ? add_chosen(sum, settled((y) ^ (z)), x, y)                  \
                                      : (sum) + majority(x, y, z))

#define ROUND(type, v, i, input)                                                                   \
    do {                                                                                           \
        FIRST_HALF(type, v, i, input);                                                             \
        SECOND_HALF(type, v, i);                                                                   \
    } while (0)

/* Makes schedule word i, from 16 on, in a ring of the last 16. */
ALWAYS_INLINE void extend_schedule(word *w, size_t i) {
    w[i % 16] =
        schedule_word(w[i % 16], w[(i - FAR) % 16], w[(i - MIDDLE) % 16], w[(i - NEAR) % 16]);
}

#endif
