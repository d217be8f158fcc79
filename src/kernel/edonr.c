/* Tweaked Edon-R, the function in illumos and OpenZFS. */
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

#if WORD_BITS == 32
static const uint8_t rotations[2][8] = {{0, 4, 8, 13, 17, 22, 24, 29},
                                        {0, 5, 9, 11, 15, 20, 25, 27}};
#else
static const uint8_t rotations[2][8] = {{0, 5, 15, 22, 31, 40, 50, 59},
                                        {0, 10, 19, 29, 36, 44, 48, 55}};
#endif

/* The left operand's share of a product: five-word sums, rotated, then XORed in threes. */
ALWAYS_INLINE void left_share(word *to, const word *x) {
    word x04 = x[0] + x[4];
    word x17 = x[1] + x[7];
    word x23 = x[2] + x[3];
    word x56 = x[5] + x[6];
    word x0147 = x04 + x17;
    word x2356 = x23 + x56;
    word s[8] = {x0147 + (x[2] + (scalar)0xaaaaaaaaaaaaaaaa),
                 x0147 + x[3],
                 x0147 + x[6],
                 x2356 + x[7],
                 x2356 + x[1],
                 x04 + x23 + x[5],
                 x17 + x56 + x[0],
                 x2356 + x[4]};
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

ALWAYS_INLINE void right_share(word *to, const word *y) {
    word y01 = y[0] + y[1];
    word y25 = y[2] + y[5];
    word y34 = y[3] + y[4];
    word y67 = y[6] + y[7];
    word y0125 = y01 + y25;
    word y0134 = y01 + y34;
    word y2567 = y25 + y67;
    word y3467 = y34 + y67;
    word t[8] = {y0125 + (y[7] + (scalar)0x5555555555555555),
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

/* The quasigroup operation. `to` may be an operand. */
ALWAYS_INLINE void product(word *to, const word *x, const word *y) {
    word left[8];
    word right[8];
    left_share(left, x);
    right_share(right, y);
    FOR_EACH (i, 8) {
        to[i] = left[i] + right[i];
    }
}

KERNEL {
    word h[EDONR_WORDS];
    load_state(h, states, EDONR_WORDS);
    FOR_BLOCKS (offset) {
        word m[16];
        word reversed[16];
        word a[8];
        word b[8];
        load_le(m, data, offset, 16);
        FOR_EACH (i, 16) {
            reversed[i] = m[15 - i];
        }
        product(a, reversed, m);
        product(b, a, m + 8);
        product(a, h + 8, a);
        product(b, a, b);
        product(a, a, h);
        product(b, b, a);
        product(a, reversed + 8, a);
        product(b, a, b);
        FOR_EACH (i, 8) {
            h[i] = xor3(a[i], h[i], m[8 + i]);
            h[8 + i] = xor3(b[i], h[8 + i], m[i]);
        }
    }
    store_state(states, h, EDONR_WORDS);
}
