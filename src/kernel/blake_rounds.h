/* The rounds of BLAKE2 (RFC 7693) and BLAKE3, which differ in their number and word order. */
#ifndef QUERN_KERNEL_BLAKE_ROUNDS_H
#define QUERN_KERNEL_BLAKE_ROUNDS_H

#include "kernel/sha2_iv.h"
#include "lane/word.h"

#if VARIANT == 2
enum { ROUNDS = BY_WORD_SIZE(10, 12) };
static const uint8_t word_orders[10][16] = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                                            {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
                                            {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
                                            {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
                                            {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
                                            {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
                                            {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
                                            {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
                                            {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
                                            {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0}};
#else
enum { ROUNDS = 7 };
static const uint8_t word_orders[7][16] = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                                           {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8},
                                           {3, 4, 10, 12, 13, 2, 7, 14, 6, 5, 9, 0, 11, 15, 8, 1},
                                           {10, 7, 12, 9, 14, 3, 13, 15, 4, 0, 11, 2, 5, 8, 1, 6},
                                           {12, 13, 9, 11, 15, 10, 14, 8, 7, 2, 5, 3, 0, 1, 6, 4},
                                           {9, 14, 11, 5, 8, 12, 15, 1, 13, 3, 0, 10, 2, 6, 4, 7},
                                           {11, 15, 5, 0, 1, 9, 8, 6, 14, 10, 2, 12, 3, 4, 7, 13}};
#endif

ALWAYS_INLINE word initial_word(size_t i) { return splat(BY_WORD_SIZE(sha256_iv, sha512_iv)[i]); }

/* The working words fill 16 vector registers and leave none to work in. The third row has the
 * longest wait between uses, so it is the one to keep in memory. */
enum { PARKS_THIRD_ROW = VECTOR_REGISTER_COUNT == 16 && WAYS == 1 };

/* Half of the function G, on column g or, from 4 on, on a diagonal. */
ALWAYS_INLINE void half_mix(word *v, word *third_row, size_t g, size_t half, word input) {
    const unsigned rotations[2][2] = {{BY_WORD_SIZE(16, 32), BY_WORD_SIZE(12, 24)},
                                      {BY_WORD_SIZE(8, 16), BY_WORD_SIZE(7, 63)}};
    size_t slant = g / 4;
    word *a = &v[g % 4];
    word *b = &v[4 + (g + slant) % 4];
    word *c = &third_row[(g + 2 * slant) % 4];
    word *d = &v[12 + (g + 3 * slant) % 4];
    *a = settled(*a + input) + *b;
    *d = rotr(*d ^ *a, rotations[half][0]);
    word sum = *c + *d;
    *c = sum;
    if (PARKS_THIRD_ROW) {
        KEEP_IN_MEMORY(*c);
    }
    *b = rotr(*b ^ sum, rotations[half][1]);
}

/* The rounds have this many steps, each half of G on four columns or diagonals. */
enum { STEPS = 4 * ROUNDS };

/* `parked` is the steps' own, and apart from v so that v can stay in registers. */
ALWAYS_INLINE void blake_step(word v[WAYS][16], word *parked, word block[WAYS][16], size_t step) {
    const uint8_t *order = word_orders[step / 4 % COUNT_OF(word_orders)];
    size_t half = step % 2;
    if (PARKS_THIRD_ROW && step == 0) {
        FOR_EACH (i, 4) {
            parked[i] = v[0][8 + i];
        }
    }
    FOR_WAYS (w) {
        FOR_EACH (i, 4) {
            size_t g = step % 4 / 2 * 4 + i;
            half_mix(v[w], PARKS_THIRD_ROW ? parked : v[w] + 8, g, half,
                     block[w][order[2 * g + half]]);
        }
    }
    if (PARKS_THIRD_ROW && step == STEPS - 1) {
        FOR_EACH (i, 4) {
            v[0][8 + i] = parked[i];
        }
    }
}

#endif
