#include "candidates/candidates.h"
#include "candidates/md5_step.h"

/* Without `constants`, the blocks are schedules. */
INLINE uint32_t transform(uint32_t *states, const uint32_t *blocks, const uint32_t *constants,
                          size_t ways) {
    uint32_t v[8];
    for (size_t i = 0; i < 4 * ways; i++) {
        v[i] = settled(states[i]);
    }
    UNROLL
    for (unsigned step = 0; step < MD5_STEPS; step++) {
        UNROLL
        for (size_t way = 0; way < ways; way++) {
            md5_step(v + 4 * way, step,
                     constants ? blocks[16 * way + md5_word_index(step)] + constants[step]
                               : blocks[step]);
        }
    }
    for (size_t i = 0; i < 4 * ways; i++) {
        states[i] = settled(states[i] + v[i]);
    }
    return ways == 1 ? states[1] : states[1] + states[5];
}

uint32_t md5_transform(uint32_t state[4], const uint32_t block[16]) {
    return transform(state, block, md5_constants, 1);
}

uint32_t md5_constants_in_array(uint32_t state[4], const uint32_t block[16]) {
    const uint32_t *constants = md5_constants;
    /* Hides which array this is, or its entries would become immediates again. */
    __asm__("" : "+r"(constants));
    if (!constants) {
        __builtin_unreachable();
    }
    return transform(state, block, constants, 1);
}

uint32_t md5_prescheduled(uint32_t state[4], const uint32_t schedule[64]) {
    return transform(state, schedule, NULL, 1);
}

uint32_t md5_two_at_once(uint32_t states[8], const uint32_t blocks[32]) {
    return transform(states, blocks, md5_constants, 2);
}

void md5_schedule(uint32_t schedule[64], const uint32_t block[16]) {
    for (unsigned step = 0; step < MD5_STEPS; step++) {
        schedule[step] = block[md5_word_index(step)] + md5_constants[step];
    }
}
