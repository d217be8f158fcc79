/* Tweaked Edon-R, the function in illumos and OpenZFS. A block takes eight products of a
 * quasigroup. A product is the sum of a share from each operand, and seven of the sixteen shares
 * depend on the block alone. The includer defines TYPE and TYPED(name), and may include this again
 * with others. */
#include "lane/word.h"

#ifndef QUERN_KERNEL_EDONR_STEPS_H
#define QUERN_KERNEL_EDONR_STEPS_H

#if WORD_BITS == 32
static const uint8_t rotations[2][8] = {{0, 4, 8, 13, 17, 22, 24, 29},
                                        {0, 5, 9, 11, 15, 20, 25, 27}};
#else
static const uint8_t rotations[2][8] = {{0, 5, 15, 22, 31, 40, 50, 59},
                                        {0, 10, 19, 29, 36, 44, 48, 55}};
#endif

/* What the state needs from a block, as word indices: the block itself, then shares. */
enum { PREPARED_A1 = 16, PREPARED_B1 = 24, PREPARED_REVERSED = 32, PREPARED_WORDS = 40 };

#endif

/* The left operand's share of a product: five-word sums, rotated, then XORed in threes. */
ALWAYS_INLINE void TYPED(left_share)(TYPE *to, const TYPE *x) {
    TYPE x17 = settled(x[1] + x[7]);
    TYPE x23 = settled(x[2] + x[3]);
    TYPE x56 = settled(x[5] + x[6]);
    TYPE x017 = settled(x17 + x[0]);
    TYPE x0147 = settled(x017 + x[4]);
    TYPE x2356 = settled(x23 + x56);
    TYPE x23456 = settled(x2356 + x[4]);
    TYPE s[8] = {x0147 + (x[2] + (scalar)0xaaaaaaaaaaaaaaaa),
                 x0147 + x[3],
                 x0147 + x[6],
                 x2356 + x[7],
                 x2356 + x[1],
                 x23456 + settled(x[0] - x[6]),
                 x017 + x56,
                 x23456};
    FOR_EACH (i, 8) {
        s[i] = rotl(s[i], rotations[0][i]);
    }
    to[0] = xor3(s[1], s[0], s[4]);
    to[1] = xor3(s[7], s[0], s[4]);
    to[2] = xor3(s[6], s[1], s[7]);
    to[3] = xor3(s[4], s[2], s[3]);
    to[4] = xor3(s[0], s[1], s[7]);
    to[5] = xor3(s[3], s[5], s[6]);
    to[6] = xor3(s[2], s[5], s[6]);
    to[7] = xor3(s[5], s[2], s[3]);
}

ALWAYS_INLINE void TYPED(right_share)(TYPE *to, const TYPE *y) {
    TYPE y01 = settled(y[0] + y[1]);
    TYPE y25 = settled(y[2] + y[5]);
    TYPE y34 = settled(y[3] + y[4]);
    TYPE y67 = settled(y[6] + y[7]);
    TYPE y0125 = settled(y01 + y25);
    TYPE y0134 = settled(y01 + y34);
    TYPE y2567 = settled(y25 + y67);
    TYPE y3467 = settled(y34 + y67);
    TYPE t[8] = {y0125 + (y[7] + (scalar)0x5555555555555555),
                 y0134 + y[6],
                 y0125 + y[3],
                 y3467 + y[2],
                 y0134 + y[5],
                 y2567 + y[4],
                 y2567 + y[1],
                 y3467 + y[0]};
    FOR_EACH (i, 8) {
        t[i] = rotl(t[i], rotations[1][i]);
    }
    to[0] = xor3(t[5], t[0], t[1]);
    to[1] = xor3(t[2], t[6], t[7]);
    to[2] = xor3(t[3], t[0], t[1]);
    to[3] = xor3(t[0], t[3], t[4]);
    to[4] = xor3(t[1], t[2], t[5]);
    to[5] = xor3(t[6], t[3], t[4]);
    to[6] = xor3(t[7], t[2], t[5]);
    to[7] = xor3(t[4], t[6], t[7]);
}

/* The operands' shares; the words of each lie a step apart. */
ALWAYS_INLINE void TYPED(add_shares)(TYPE *to, const TYPE *share, const TYPE *other, size_t step) {
    FOR_EACH (i, 8) {
        to[i] = share[i] + other[i * step];
    }
}

/* Given the block in its first 16 words, fills in the rest. */
ALWAYS_INLINE void TYPED(prepare)(TYPE *prepared) {
    TYPE reversed[16];
    TYPE left[8];
    TYPE right[8];
    TYPE product[8];
    FOR_EACH (i, 16) {
        reversed[i] = prepared[15 - i];
    }
    TYPED(left_share)(left, reversed);
    TYPED(right_share)(right, prepared);
    TYPED(add_shares)(product, left, right, 1);
    TYPED(right_share)(prepared + PREPARED_A1, product);
    TYPED(left_share)(left, product);
    TYPED(right_share)(right, prepared + 8);
    TYPED(add_shares)(product, left, right, 1);
    TYPED(right_share)(prepared + PREPARED_B1, product);
    TYPED(left_share)(prepared + PREPARED_REVERSED, reversed + 8);
}

/* The prepared words lie a step apart. */
ALWAYS_INLINE void TYPED(chain)(TYPE *h, const TYPE *prepared, size_t step) {
    TYPE a[8];
    TYPE b[8];
    TYPE left[8];
    TYPE right[8];
    TYPED(left_share)(left, h + 8);
    TYPED(add_shares)(a, left, prepared + PREPARED_A1 * step, step);
    TYPED(left_share)(left, a);
    TYPED(add_shares)(b, left, prepared + PREPARED_B1 * step, step);
    TYPED(right_share)(right, h);
    TYPED(add_shares)(a, right, left, 1);
    TYPED(left_share)(left, b);
    TYPED(right_share)(right, a);
    TYPED(add_shares)(b, right, left, 1);
    TYPED(add_shares)(a, right, prepared + PREPARED_REVERSED * step, step);
    FOR_EACH (i, 8) {
        h[i] = xor3(a[i], h[i], prepared[(8 + i) * step]);
    }
    TYPED(right_share)(right, b);
    TYPED(left_share)(left, a);
    TYPED(add_shares)(b, left, right, 1);
    FOR_EACH (i, 8) {
        h[8 + i] = xor3(b[i], h[8 + i], prepared[i * step]);
    }
}

#undef TYPE
#undef TYPED
