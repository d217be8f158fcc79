/* The schedule and round of SHA-256 and SHA-512, in the form that sha_steps.h describes. */
#ifndef QUERN_KERNEL_SHA2_STEPS_H
#define QUERN_KERNEL_SHA2_STEPS_H

#include "kernel/sha2_constants.h"
#include "kernel/states.h"
#include "lane/word.h"

enum { STATE_WORDS = SHA2_WORDS, CHAIN_WORDS = 8, ROUNDS = COUNT_OF(sha2_constants), PERIOD = 16 };

/* Within a stage, every CHAIN_WORDS rounds are the same code. */
static const size_t stages[] = {0, ROUNDS - 16, ROUNDS};

ALWAYS_INLINE scalar round_constant(size_t first, size_t i) {
    return (in_memory(sha2_constants) + first)[i];
}

#define BIG_SIGMA(x, p, q, r) xor3(rotr(x, p), rotr(x, q), rotr(x, r))
#define SMALL_SIGMA(x, p, q, shift) xor3(rotr(x, p), rotr(x, q), (x) >> (shift))
#define BIG_SIGMA0(x) BY_WORD_SIZE(BIG_SIGMA(x, 2, 13, 22), BIG_SIGMA(x, 28, 34, 39))
#define BIG_SIGMA1(x) BY_WORD_SIZE(BIG_SIGMA(x, 6, 11, 25), BIG_SIGMA(x, 14, 18, 41))
#define SMALL_SIGMA0(x) BY_WORD_SIZE(SMALL_SIGMA(x, 7, 18, 3), SMALL_SIGMA(x, 1, 8, 7))
#define SMALL_SIGMA1(x) BY_WORD_SIZE(SMALL_SIGMA(x, 17, 19, 10), SMALL_SIGMA(x, 19, 61, 6))

/* A schedule word comes from four earlier ones, which lie 16 and this far back. */
enum { FAR = 15, MIDDLE = 7, NEAR = 2 };

ALWAYS_INLINE word schedule_word(word oldest, word far, word middle, word near) {
    return settled(oldest + SMALL_SIGMA0(far) + middle) + SMALL_SIGMA1(near);
}

/* Adding d before the parts that wait for e, and taking it out again for a, costs an operation and
 * saves a step of latency. That pays only where units stand idle. */
#define LATENCY_BOUND(type) (WAYS == 1 && (HAS_TERNARY_LOGIC || sizeof(type) < LANE_BYTES))

/* A round's first half makes the new e, and its second half the new a. Only d leads from the second
 * to the first, so a lone stream runs its first halves LAG rounds ahead, which is 4% faster. */
#if defined(__clang__)
enum { LAG = 1 };
#else
enum { LAG = 2 };
#endif

/* a to d rotate through the first four words of v, and e to h through the others. `input` is the
 * schedule word plus the constant. */
#define ABCD(v, i, n) (v)[((n) - (i)) % 4]
#define EFGH(v, i, n) (v)[4 + ((n) - (i)) % 4]
#define FIRST_HALF(type, v, i, input)                                                              \
    do {                                                                                           \
        type d = ABCD(v, i, 3);                                                                    \
        type e = EFGH(v, i, 0);                                                                    \
        type sum = settled(EFGH(v, i, 3) + (input));                                               \
        sum = LATENCY_BOUND(type) ? settled(sum + d) : sum;                                        \
        sum = settled(ADD_CHOICE(sum, e, EFGH(v, i, 1), EFGH(v, i, 2)));                           \
        sum = settled(sum + BIG_SIGMA1(e));                                                        \
        EFGH(v, i, 3) = LATENCY_BOUND(type) ? sum : sum + d;                                       \
        ABCD(v, i, 3) = LATENCY_BOUND(type) ? d : sum;                                             \
    } while (0)
#define SECOND_HALF(type, v, i)                                                                    \
    do {                                                                                           \
        type a = ABCD(v, i, 0);                                                                    \
        type most = majority(a, ABCD(v, i, 1), ABCD(v, i, 2));                                     \
        type sum = LATENCY_BOUND(type) ? settled(EFGH(v, i, 3) - ABCD(v, i, 3)) : ABCD(v, i, 3);   \
        sum = settled(sum + most);                                                                 \
        ABCD(v, i, 3) = sum + BIG_SIGMA0(a);                                                       \
    } while (0)

#endif
