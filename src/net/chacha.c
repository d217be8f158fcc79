#include "net/chacha.h"

#include "net/shared.h"

void quern_chacha_block(uint32_t *out, size_t stride, const uint32_t *key, uint32_t counter,
                        uint32_t nonce) {
    uint32_t x[CHACHA_WORDS];
    UNROLLED
    for (size_t i = 0; i < CHACHA_WORDS; i++) {
        x[i] = chacha_input(key, counter, nonce, i);
    }
    CHACHA_ROUNDS(x)
    UNROLLED
    for (size_t i = 0; i < CHACHA_WORDS; i++) {
        out[i * stride] = x[i] + chacha_input(key, counter, nonce, i);
    }
    /* With the output, these words would give the key away. */
    wipe_words(x, CHACHA_WORDS);
}
