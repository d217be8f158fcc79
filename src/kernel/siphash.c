/* SipHash, whose block is one word. VARIANT's digits are the rounds a word and, for the kernels
 * that also end the message, the closing rounds. */
#include "base/odd_bytes.h"
#include "kernel/kernel.h"
#include "kernel/siphash_round.h"
#include "kernel/states.h"
#include "lane/transpose.h"

enum { ROUNDS = VARIANT / 10, CLOSING_ROUNDS = VARIANT % 10 };

ALWAYS_INLINE void absorb(word *v, word m, size_t rounds) {
    v[3] ^= m;
    FOR_EACH (round, rounds) {
        SIPHASH_ROUND(v[0], v[1], v[2], v[3], rotl);
    }
    v[0] ^= m;
}

/* `count` words from each lane. */
ALWAYS_INLINE void absorb_words(word v[WAYS][SIPHASH_WORDS], const uint8_t *const *data,
                                size_t offset, size_t count) {
    word m[WAYS][LANES];
    FOR_WAYS (w) {
        load_le(m[w], data + w * LANES, offset, count);
    }
    FOR_EACH (i, count) {
        FOR_WAYS (w) {
            absorb(v[w], m[w][i], ROUNDS);
        }
    }
}

ALWAYS_INLINE void end(word v[WAYS][SIPHASH_WORDS], const uint8_t *const *data, size_t len,
                       uint64_t total) {
    FOR_WAYS (w) {
        word last = splat(total << 56);
        if (len % 8) {
            uint64_t odd[LANES];
            FOR_EACH (lane, LANES) {
                odd[lane] = odd_bytes(data[w * LANES + lane], len);
            }
            last |= load_word((const uint8_t *)odd);
        }
        absorb(v[w], last, ROUNDS);
        v[w][2] ^= 0xff;
    }
    FOR_EACH (round, CLOSING_ROUNDS) {
        FOR_WAYS (w) {
            absorb(v[w], splat(0), 1);
        }
    }
    FOR_WAYS (w) {
        v[w][0] ^= xor3(v[w][1], v[w][2], v[w][3]);
    }
}

KERNEL {
    const bool ends = CLOSING_ROUNDS > 0;
    const size_t words = ends ? blocks / 8 : blocks;
    word v[WAYS][SIPHASH_WORDS];
    size_t done = 0;
    FOR_WAYS (w) {
        load_state(v[w], states + w * LANES, SIPHASH_WORDS);
    }
    for (; LANES > 1 && words - done >= LANES; done += LANES) {
        absorb_words(v, data, 8 * done, LANES);
    }
    for (; done < words; done++) {
        absorb_words(v, data, 8 * done, 1);
    }
    if (ends) {
        end(v, data, blocks, stride);
    }
    FOR_WAYS (w) {
        store_state(states + w * LANES, v[w], ends ? 2 : SIPHASH_WORDS);
    }
}
