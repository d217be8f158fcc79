/* One SHA-512 stream on the ARMv8.2 instructions, which take two rounds at a time. */
#include "kernel/kernel.h"
#include "kernel/sha2_constants.h"
#include "lane/word.h"

typedef uint64x2_t pair;

ALWAYS_INLINE pair straddle(pair low, pair high) { return vextq_u64(low, high, 1); }

/* v holds AB, CD, EF and GH, and rotates by one place a step. */
ALWAYS_INLINE void step(pair *v, pair words, size_t i) {
    pair ab = v[-i % 4];
    pair cd = v[(1 - i) % 4];
    pair ef = v[(2 - i) % 4];
    pair gh = v[(3 - i) % 4];
    pair input = words + vld1q_u64(sha2_constants + 2 * i);
    pair sums = vsha512hq_u64(gh + straddle(input, input), straddle(ef, gh), straddle(cd, ef));
    v[(1 - i) % 4] = cd + sums;
    v[(3 - i) % 4] = vsha512h2q_u64(sums, cd, ab);
}

KERNEL {
    uint64_t *state = (void *)states[0];
    pair h[4];
    FOR_EACH (i, 4) {
        h[i] = vld1q_u64(state + 2 * i);
    }
    FOR_BLOCKS (offset) {
        pair m[8];
        pair v[4];
        FOR_EACH (i, 8) {
            m[i] = (pair)vrev64q_u8(vld1q_u8(data[0] + offset + 16 * i));
        }
        FOR_EACH (i, 4) {
            v[i] = h[i];
        }
        FOR_EACH (i, 40) {
            step(v, m[i % 8], i);
            if (i < 32) {
                m[i % 8] =
                    vsha512su1q_u64(vsha512su0q_u64(m[i % 8], m[(i + 1) % 8]), m[(i + 7) % 8],
                                    straddle(m[(i + 4) % 8], m[(i + 5) % 8]));
            }
        }
        FOR_EACH (i, 4) {
            h[i] += v[i];
        }
    }
    FOR_EACH (i, 4) {
        vst1q_u64(state + 2 * i, h[i]);
    }
}
