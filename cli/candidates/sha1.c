#include "candidates/candidates.h"
#include "candidates/words.h"

uint32_t sha1_transform(uint32_t state[5], const uint32_t block[16]) {
    static const uint32_t constants[4] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    uint32_t w[16];
    uint32_t v[5] = {state[0], state[1], state[2], state[3], state[4]};
    UNROLL
    for (unsigned i = 0; i < 80; i++) {
        w[i % 16] = i < 16
                        ? block[i]
                        : rol(w[(i - 3) % 16] ^ w[(i - 8) % 16] ^ w[(i - 14) % 16] ^ w[i % 16], 1);
        uint32_t a = v[(80 - i) % 5];
        uint32_t b = v[(81 - i) % 5];
        uint32_t c = v[(82 - i) % 5];
        uint32_t d = v[(83 - i) % 5];
        uint32_t *e = &v[(84 - i) % 5];
        uint32_t f = i < 20 ? choose(b, c, d) : i / 20 == 2 ? majority(b, c, d) : parity(b, c, d);
        *e = settled(*e + w[i % 16] + constants[i / 20] + f) + rol(a, 5);
        v[(81 - i) % 5] = rol(b, 30);
    }
    for (size_t i = 0; i < 5; i++) {
        state[i] += v[i];
    }
    return state[0];
}
