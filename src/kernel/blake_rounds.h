/* The rounds of BLAKE2 (RFC 7693) and BLAKE3, which differ in their number and word order. */
#ifndef QUERN_KERNEL_BLAKE_ROUNDS_H
#define QUERN_KERNEL_BLAKE_ROUNDS_H

#include "kernel/sha2_iv.h"
#include "lane/transpose.h"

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

/* With 32 vector registers a loop over the rounds costs nothing. */
#if VECTOR_REGISTER_COUNT == 32
#define FOR_ROUNDS(round) FOR_EACH_ROLLED (round, ROUNDS)
#else
#define FOR_ROUNDS(round) FOR_EACH (round, ROUNDS)
#endif

#if LANE_BYTES
#define EACH_COLUMN(step)                                                                          \
    FOR_EACH (i, count)                                                                            \
    step(i)
#else
/* After unrolling a loop here, GCC spills twice as often. */
#define EACH_COLUMN(step) (step(0), step(1), step(2), step(3))
#endif

enum { A, B, C, D }; /* the rows of the working words */

/* Half of the function G on `count` columns or, with a slant of 1, diagonals, which take turns at
 * each operation. v has four rows of `count` words, and column i's input is inputs[picks[2 * i]].
 */
ALWAYS_INLINE void half_mix(word *v, size_t count, size_t slant, size_t half, const word *inputs,
                            const uint8_t *picks) {
    const unsigned rotations[2][2] = {{BY_WORD_SIZE(16, 32), BY_WORD_SIZE(12, 24)},
                                      {BY_WORD_SIZE(8, 16), BY_WORD_SIZE(7, 63)}};
#define ROW(r, i) v[(r)*count + ((i) + (r)*slant) % count]
#define ADD_INPUT(i) (ROW(A, i) = settled(ROW(A, i) + inputs[picks[(size_t)2 * (i)]]))
#define MIX_A(i) (ROW(A, i) += ROW(B, i))
#define MIX_D(i) (ROW(D, i) = rotr(ROW(D, i) ^ ROW(A, i), rotations[half][0]))
#define MIX_C_B(i)                                                                                 \
    (ROW(C, i) += ROW(D, i), ROW(B, i) = rotr(ROW(B, i) ^ ROW(C, i), rotations[half][1]))
    EACH_COLUMN(ADD_INPUT);
    EACH_COLUMN(MIX_A);
    EACH_COLUMN(MIX_D);
    EACH_COLUMN(MIX_C_B);
#undef ROW
#undef ADD_INPUT
#undef MIX_A
#undef MIX_D
#undef MIX_C_B
}

typedef struct {
    word ways[WAYS][16];
} blake_block;

ALWAYS_INLINE void load_block(blake_block *block, const uint8_t *const *data, size_t offset) {
    FOR_WAYS (w) {
        load_le(block->ways[w], data + w * LANES, offset, 16);
    }
}

ALWAYS_INLINE void blake_round(word v[WAYS][16], blake_block *block, size_t round) {
    const uint8_t *order = word_orders[round % COUNT_OF(word_orders)];
    /* Otherwise the compiler gives the block registers, and spills words that are waited for. */
    KEEP_IN_MEMORY(*block);
    FOR_EACH (step, 4) {
        FOR_WAYS (w) {
            half_mix(v[w], 4, step / 2, step % 2, block->ways[w], order + step / 2 * 8 + step % 2);
        }
    }
}

#endif
