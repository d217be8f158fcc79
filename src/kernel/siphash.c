/* SipHash's absorbing step, whose block is one word. VARIANT is the rounds a word. */
#include "kernel/kernel.h"
#include "kernel/siphash_round.h"
#include "kernel/states.h"
#include "lane/transpose.h"

/* `count` words from each lane. */
ALWAYS_INLINE void absorb(word v[WAYS][SIPHASH_WORDS], const uint8_t *const *data, size_t offset,
                          size_t count) {
    word m[WAYS][LANES];
    FOR_WAYS (w) {
        load_le(m[w], data + w * LANES, offset, count);
    }
    FOR_EACH (i, count) {
        FOR_WAYS (w) {
            v[w][3] ^= m[w][i];
            FOR_EACH (round, VARIANT) {
                SIPHASH_ROUND(v[w][0], v[w][1], v[w][2], v[w][3], rotl);
            }
            v[w][0] ^= m[w][i];
        }
    }
}

KERNEL {
    word v[WAYS][SIPHASH_WORDS];
    size_t done = 0;
    FOR_WAYS (w) {
        load_state(v[w], states + w * LANES, SIPHASH_WORDS);
    }
    for (; LANES > 1 && blocks - done >= LANES; done += LANES) {
        absorb(v, data, done * stride, LANES);
    }
    for (; done < blocks; done++) {
        absorb(v, data, done * stride, 1);
    }
    FOR_WAYS (w) {
        store_state(states + w * LANES, v[w], SIPHASH_WORDS);
    }
}
