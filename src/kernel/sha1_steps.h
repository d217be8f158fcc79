/* SHA-1's schedule and round (FIPS 180-4), in the form that sha_steps.h describes. */
#ifndef QUERN_KERNEL_SHA1_STEPS_H
#define QUERN_KERNEL_SHA1_STEPS_H

#include "kernel/states.h"
#include "lane/word.h"

enum { STATE_WORDS = SHA1_WORDS, CHAIN_WORDS = 5, ROUNDS = 80, PERIOD = 80 };

/* Within a stage, every CHAIN_WORDS rounds are the same code. */
static const size_t stages[] = {0, 20, 40, 60, 65, ROUNDS};

ALWAYS_INLINE scalar round_constant(size_t first, size_t i) {
    (void)first;
    static const uint32_t constants[4] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    return constants[i / 20];
}

/* A schedule word comes from four earlier ones, which lie 16 and this far back. */
enum { FAR = 14, MIDDLE = 8, NEAR = 3 };

ALWAYS_INLINE word schedule_word(word oldest, word far, word middle, word near) {
    return rotl(xor3(oldest, far, middle) ^ near, 1);
}

/* Each half of a round waits for the one before. */
enum { LAG = 0 };

/* The five variables rotate through v. `input` is the schedule word plus the constant. Ternary
 * logic overwrites b, so there its rotation comes first. */
#define VARIABLE(v, i, n) (v)[(ROUNDS + (n) - (i)) % 5]
#define FIRST_HALF(type, v, i, input)                                                              \
    do {                                                                                           \
        type b = VARIABLE(v, i, 1);                                                                \
        type c = VARIABLE(v, i, 2);                                                                \
        type d = VARIABLE(v, i, 3);                                                                \
        type sum = settled(VARIABLE(v, i, 4) + (input));                                           \
        VARIABLE(v, i, 1) = HAS_TERNARY_LOGIC ? rotl(b, 30) : b;                                   \
        VARIABLE(v, i, 4) = settled((i) < 20        ? ADD_CHOICE(sum, b, c, d)                     \
                                    : (i) / 20 == 2 ? ADD_MAJORITY(sum, b, c, d)                   \
                                                    : sum + xor3(b, c, d));                        \
    } while (0)
#define SECOND_HALF(type, v, i)                                                                    \
    do {                                                                                           \
        VARIABLE(v, i, 4) += rotl(VARIABLE(v, i, 0), 5);                                           \
        VARIABLE(v, i, 1) = HAS_TERNARY_LOGIC ? VARIABLE(v, i, 1) : rotl(VARIABLE(v, i, 1), 30);   \
    } while (0)

#endif
