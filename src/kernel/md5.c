/* MD5 (RFC 1321). */
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

static const uint32_t sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

ALWAYS_INLINE void step(word *v, size_t round, size_t i, word input) {
    static const uint8_t rotations[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    word b = v[(1 - i) % 4];
    word c = v[(2 - i) % 4];
    word d = v[(3 - i) % 4];
    word sum = settled(v[-i % 4] + settled(input));
    if (round == 0) {
        sum += choose(b, c, d);
    } else if (round == 1) {
        sum = add_chosen(sum, d, b, c);
    } else if (round == 2) {
        sum += xor3(b, c, d);
    } else {
        sum += ornot_xor(b, c, d);
    }
    v[-i % 4] = b + rotl(sum, rotations[round][i % 4]);
}

/* Four of the round's 16 steps, from `first` on. */
ALWAYS_INLINE void four_steps(word v[WAYS][4], word block[WAYS][16], const scalar *constants,
                              size_t round, size_t first) {
    FOR_EACH (j, 4) {
        size_t i = first + j;
        const size_t picks[4] = {i, 5 * i + 1, 3 * i + 5, 7 * i};
        FOR_WAYS (w) {
            step(v[w], round, j, block[w][picks[round] % 16] + constants[16 * round + i]);
        }
    }
}

#if WAYS > 2
#define FOR_PARTS FOR_EACH_ROLLED
#else
#define FOR_PARTS FOR_EACH
#endif

KERNEL {
    word h[WAYS][MD5_WORDS];
    FOR_WAYS (w) {
        load_state(h[w], states + w * LANES, MD5_WORDS);
    }
    FOR_BLOCKS (offset) {
        word block[WAYS][16];
        word v[WAYS][4];
        const scalar *constants = in_memory(sines);
        FOR_PARTS (w, WAYS) {
            load_le(block[w], data + w * LANES, offset, 16);
        }
        FOR_EACH (i, 4 * WAYS) {
            v[i / 4][i % 4] = h[i / 4][i % 4];
        }
        FOR_EACH (round, 4) {
            FOR_PARTS (part, 4) {
                prefetch_share(data, offset, 64, 4 * round + part, 16);
                four_steps(v, block, constants, round, 4 * part);
            }
        }
        FOR_EACH (i, 4 * WAYS) {
            h[i / 4][i % 4] += v[i / 4][i % 4];
        }
    }
    FOR_WAYS (w) {
        store_state(states + w * LANES, h[w], MD5_WORDS);
    }
}
