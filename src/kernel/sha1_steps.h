/* SHA-1's schedule and round (FIPS 180-4), in the form that sha.c and sha_ahead.c take. */
#ifndef QUERN_KERNEL_SHA1_STEPS_H
#define QUERN_KERNEL_SHA1_STEPS_H

#include "kernel/states.h"
#include "lane/word.h"

enum { STATE_WORDS = SHA1_WORDS, CHAIN_WORDS = 5, ROUNDS = 80, PERIOD = 80 };

ALWAYS_INLINE scalar round_constant(size_t first, size_t i) {
    static const uint32_t constants[4] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    return constants[(first + i) / 20];
}

/* Makes schedule word i, from 16 on, in a ring of the last 16. */
ALWAYS_INLINE void extend_schedule(word *w, size_t i) {
    w[i % 16] = rotl(xor3(w[i % 16], w[(i - 14) % 16], w[(i - 8) % 16]) ^ w[(i - 3) % 16], 1);
}

/* The five variables rotate through v. `input` is the schedule word plus the constant. */
#define VARIABLE(v, i, n) (v)[(ROUNDS + (n) - (i)) % 5]
#define ROUND(type, v, i, input)                                                                   \
    do {                                                                                           \
        type b = VARIABLE(v, i, 1);                                                                \
        type c = VARIABLE(v, i, 2);                                                                \
        type d = VARIABLE(v, i, 3);                                                                \
        type sum = settled(VARIABLE(v, i, 4) + (input));                                           \
        VARIABLE(v, i, 1) = rotl(b, 30);                                                           \
        sum += (i) < 20 ? choose(b, c, d) : (i) / 20 == 2 ? majority(b, c, d) : xor3(b, c, d);     \
        VARIABLE(v, i, 4) = settled(sum) + rotl(VARIABLE(v, i, 0), 5);                             \
    } while (0)

#endif
