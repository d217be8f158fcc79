/* arx192: Threefish's structure on six 32-bit words. Unanalysed. */
#ifndef QUERN_CLI_CANDIDATES_ARX192_H
#define QUERN_CLI_CANDIDATES_ARX192_H

#include "candidates/words.h"

enum { ARX_WORDS = 6, ARX_MIXES = 3, ARX_ROUNDS = 36, ARX_ROUNDS_PER_KEY = 4, ARX_PERIOD = 8 };

/* The output of tools/net/arx192_search.c. */
static const uint8_t arx192_rotations[ARX_PERIOD][ARX_MIXES] = {
    {26, 19, 6}, {24, 29, 5},  {10, 24, 16}, {16, 27, 20},
    {20, 14, 5}, {20, 13, 15}, {11, 29, 16}, {22, 8, 27}};

typedef struct {
    uint32_t key[ARX_WORDS + 1], tweak[3];
} arx192_schedule;

INLINE arx192_schedule arx192_expand(const uint32_t key[ARX_WORDS], uint32_t t0, uint32_t t1) {
    arx192_schedule schedule = {.key[ARX_WORDS] = 0x1bd11bda, .tweak = {t0, t1, t0 ^ t1}};
    UNROLL
    for (size_t i = 0; i < ARX_WORDS; i++) {
        schedule.key[i] = key[i];
        schedule.key[ARX_WORDS] ^= key[i];
    }
    return schedule;
}

INLINE void arx192_add_subkey(uint32_t x[ARX_WORDS], const arx192_schedule *schedule,
                              unsigned number) {
    UNROLL
    for (unsigned i = 0; i < ARX_WORDS; i++) {
        x[i] += schedule->key[(number + i) % (ARX_WORDS + 1)];
    }
    x[3] += schedule->tweak[number % 3];
    x[4] += schedule->tweak[(number + 1) % 3];
    x[5] += number;
}

/* Mixes each pair, and then moves each odd word to the pair before. */
INLINE void arx192_round(uint32_t x[ARX_WORDS], const uint8_t rotations[ARX_MIXES]) {
    uint32_t odd[ARX_MIXES];
    UNROLL
    for (size_t i = 0; i < ARX_MIXES; i++) {
        x[2 * i] += x[2 * i + 1];
        odd[i] = rol(x[2 * i + 1], rotations[i]) ^ x[2 * i];
    }
    x[1] = odd[1];
    x[3] = odd[2];
    x[5] = odd[0];
}

INLINE void arx192_keyed_round(uint32_t x[ARX_WORDS], const arx192_schedule *schedule,
                               unsigned round) {
    if (round % ARX_ROUNDS_PER_KEY == 0) {
        arx192_add_subkey(x, schedule, round / ARX_ROUNDS_PER_KEY);
    }
    arx192_round(x, arx192_rotations[round % ARX_PERIOD]);
}

#endif
