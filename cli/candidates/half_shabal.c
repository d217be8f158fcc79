/* Shabal's last block and finalisation, with every size and tap halved. Unanalysed. */
#include <string.h>

#include "candidates/candidates.h"
#include "candidates/words.h"

enum { A_WORDS = 6, WORDS = 8, STIRS = 4 };

INLINE void stir(uint32_t a[A_WORDS], uint32_t b[WORDS], const uint32_t c[WORDS],
                 const uint32_t message[WORDS]) {
    a[0] ^= 1; /* the block number */
    UNROLL
    for (unsigned i = 0; i < WORDS; i++) {
        b[i] = rol(b[i], 17);
    }
    UNROLL
    for (unsigned i = 0; i < 3 * WORDS; i++) {
        uint32_t u =
            3 * (a[i % A_WORDS] ^ c[(4 - i) % WORDS] ^ 5 * rol(a[(i + A_WORDS - 1) % A_WORDS], 15));
        a[i % A_WORDS] = u ^ settled(b[(i + 5) % WORDS] & ~b[(i + 3) % WORDS]) ^
                         b[(i + 7) % WORDS] ^ message[i % WORDS];
        b[i % WORDS] = ~(rol(b[i % WORDS], 1) ^ a[i % A_WORDS]);
    }
    UNROLL
    for (unsigned i = 0; i < 3 * A_WORDS; i++) {
        a[i % A_WORDS] += c[(i + 3) % WORDS];
    }
}

uint32_t half_shabal(uint32_t message[8], const uint32_t secret[22]) {
    uint32_t a[A_WORDS];
    uint32_t b[WORDS];
    uint32_t c[WORDS];
    memcpy(a, secret, sizeof a);
    memcpy(c, secret + A_WORDS + WORDS, sizeof c);
    for (size_t i = 0; i < WORDS; i++) {
        b[i] = settled(secret[A_WORDS + i] + message[i]);
    }
    for (unsigned pair = 0; pair < STIRS / 2; pair++) {
        stir(a, b, c, message);
        stir(a, c, b, message);
    }
    memcpy(message, c, sizeof c);
    return c[WORDS - 1];
}
