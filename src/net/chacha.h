/* ChaCha20 (RFC 8439), which derives keys and feeds the random generator. */
#ifndef QUERN_NET_CHACHA_H
#define QUERN_NET_CHACHA_H

#include "base/bytes.h"

enum { CHACHA_KEY_WORDS = 8, CHACHA_WORDS = 16, CHACHA_LANES = 8 };

/* The rest of the nonce is zero. */
ALWAYS_INLINE uint32_t chacha_input(const uint32_t *key, uint32_t counter, uint32_t nonce,
                                    size_t index) {
    static const uint32_t expand_32_byte_k[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    if (index < 12) {
        return index < 4 ? expand_32_byte_k[index] : key[index - 4];
    }
    return (index == 12 ? counter : 0) | (index == 13 ? nonce : 0);
}

/* Macros, so that the words may be integers or vectors. */
#define CHACHA_MIX(sum, addend, mixed, bits)                                                       \
    ((sum) += (addend), (mixed) ^= (sum), (mixed) = (mixed) << (bits) | (mixed) >> (32 - (bits)))

/* Quarters 0 to 3 are the columns, and 4 to 7 the diagonals. */
#define CHACHA_ROUNDS(x)                                                                           \
    for (unsigned double_round = 0; double_round < 10; double_round++) {                           \
        UNROLLED                                                                                   \
        for (unsigned quarter = 0; quarter < 8; quarter++) {                                       \
            unsigned slant = quarter / 4;                                                          \
            unsigned a = quarter % 4;                                                              \
            unsigned b = 4 + (a + slant) % 4;                                                      \
            unsigned c = 8 + (a + 2 * slant) % 4;                                                  \
            unsigned d = 12 + (a + 3 * slant) % 4;                                                 \
            CHACHA_MIX((x)[a], (x)[b], (x)[d], 16);                                                \
            CHACHA_MIX((x)[c], (x)[d], (x)[b], 12);                                                \
            CHACHA_MIX((x)[a], (x)[b], (x)[d], 8);                                                 \
            CHACHA_MIX((x)[c], (x)[d], (x)[b], 7);                                                 \
        }                                                                                          \
    }

/* Word i goes to out[i * stride]. `out` must not overlap `key`. */
void quern_chacha_block(uint32_t *out, size_t stride, const uint32_t *key, uint32_t counter,
                        uint32_t nonce);

/* Blocks 0 to 7 under the zero nonce, with word i of block j at out[8 * i + j]. Returns 0, having
 * written nothing, if the CPU has no vectors to do it with. */
int quern_chacha_lanes(uint32_t *out, const uint32_t *key);

#endif
