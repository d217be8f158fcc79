#include "candidates/arx192.h"

#include "candidates/candidates.h"

INLINE uint32_t encipher(uint32_t *state, const arx192_schedule *schedule, bool rolled) {
    uint32_t x[ARX_WORDS];
    UNROLL
    for (size_t i = 0; i < ARX_WORDS; i++) {
        x[i] = settled(state[i]);
    }
    if (rolled) {
        /* With the count hidden, the compiler leaves the loop as it is. */
        for (unsigned round = 0; round < settled(ARX_ROUNDS); round++) {
            arx192_keyed_round(x, schedule, round);
        }
    } else {
        UNROLL
        for (unsigned round = 0; round < ARX_ROUNDS; round++) {
            arx192_keyed_round(x, schedule, round);
        }
    }
    arx192_add_subkey(x, schedule, ARX_ROUNDS / ARX_ROUNDS_PER_KEY);
    UNROLL
    for (size_t i = 0; i < ARX_WORDS; i++) {
        state[i] = settled(x[i]);
    }
    return x[1];
}

uint32_t arx192_rolled(uint32_t state[6], const uint32_t key_and_tweak[8]) {
    arx192_schedule schedule = arx192_expand(key_and_tweak, key_and_tweak[6], key_and_tweak[7]);
    return encipher(state, &schedule, true);
}

uint32_t arx192_unrolled(uint32_t state[6], const uint32_t key_and_tweak[8]) {
    arx192_schedule schedule = arx192_expand(key_and_tweak, key_and_tweak[6], key_and_tweak[7]);
    return encipher(state, &schedule, false);
}

uint32_t arx192_no_tweak(uint32_t state[6], const uint32_t key[6]) {
    arx192_schedule schedule = arx192_expand(key, 0, 0);
    return encipher(state, &schedule, false);
}
