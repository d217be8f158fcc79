/* Linux's cut-down MD4 transforms: three rounds over 8 or 12 words. */
#include "candidates/candidates.h"
#include "candidates/words.h"

INLINE void md4_rounds(uint32_t v[4], const uint32_t *block, const uint8_t *order, unsigned words) {
    static const uint32_t constants[3] = {0, 0x5a827999, 0x6ed9eba1};
    static const uint8_t rotations[3][4] = {{3, 7, 11, 19}, {3, 5, 9, 13}, {3, 9, 11, 15}};
    UNROLL
    for (unsigned step = 0; step < 3 * words; step++) {
        unsigned round = step / words;
        uint32_t b = v[(1 - step) % 4];
        uint32_t c = v[(2 - step) % 4];
        uint32_t d = v[(3 - step) % 4];
        uint32_t *a = &v[-step % 4];
        uint32_t f = round == 0   ? choose(b, c, d)
                     : round == 1 ? majority(b, c, d)
                                  : parity(b, c, d);
        *a = rol(settled(*a + block[order[step]] + constants[round]) + f,
                 rotations[round][step % 4]);
    }
}

uint32_t half_md4(uint32_t state[4], const uint32_t block[8]) {
    static const uint8_t order[] = {0, 1, 2, 3, 4, 5, 6, 7, /**/
                                    1, 3, 5, 7, 0, 2, 4, 6, /**/
                                    3, 7, 2, 6, 1, 5, 0, 4};
    uint32_t v[4] = {state[0], state[1], state[2], state[3]};
    md4_rounds(v, block, order, 8);
    for (size_t i = 0; i < 4; i++) {
        state[i] += v[i];
    }
    return state[1];
}

uint32_t twothirds_md4(uint32_t state[4], const uint32_t block[12]) {
    static const uint8_t order[] = {0, 1, 2,  3, 4, 5,  6, 7, 8, 9, 10, 11, /**/
                                    1, 3, 5,  7, 9, 11, 0, 2, 4, 6, 8,  10, /**/
                                    3, 7, 11, 2, 6, 10, 1, 5, 9, 0, 4,  8};
    uint32_t v[4] = {state[0], state[1], state[2], state[3]};
    md4_rounds(v, block, order, 12);
    return state[1] + v[1];
}
