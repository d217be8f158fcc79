/* Shabal's absorbing step. */
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

ALWAYS_INLINE void stir(word *a, word *b, const word *c, const word *m) {
    FOR_EACH (i, 16) {
        b[i] = rotl(b[i], 17);
    }
    FOR_EACH (i, 48) {
        word previous = rotl(a[(i + 11) % 12], 15);
        word u = xor3(previous + (previous << 2), a[i % 12], c[(8 - i) % 16]);
        word rest = xor_andnot(b[(i + 13) % 16], b[(i + 6) % 16], b[(i + 9) % 16]);
        a[i % 12] = xor3(u + (u << 1), rest, m[i % 16]);
        b[i % 16] = xnor3(a[i % 12], rotl(b[i % 16], 1), splat(0));
    }
    FOR_EACH (i, 36) {
        a[i % 12] += c[(i + 3) % 16];
    }
}

ALWAYS_INLINE void absorb(word *h, const word *m) {
    word *a = h + SHABAL_A;
    word *b = h + SHABAL_B;
    word *c = h + SHABAL_C;
    FOR_EACH (i, 16) {
        b[i] += m[i];
    }
    a[0] ^= h[SHABAL_W];
    a[1] ^= h[SHABAL_W_HIGH];
    stir(a, b, c, m);
    FOR_EACH (i, 16) {
        word stirred = b[i];
        b[i] = c[i] - m[i];
        c[i] = stirred;
    }
    word before = h[SHABAL_W];
    h[SHABAL_W] += h[SHABAL_STEP];
    h[SHABAL_W_HIGH] += carry_of(before, h[SHABAL_STEP], h[SHABAL_W]);
}

KERNEL {
    word h[SHABAL_WORDS];
    load_state(h, states, SHABAL_WORDS);
    FOR_BLOCKS (offset) {
        word m[16];
        load_le(m, data, offset, 16);
        absorb(h, m);
    }
    store_state(states, h, SHABAL_WORDS);
}
