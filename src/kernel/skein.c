/* Skein 1.3's UBI chaining over Threefish. VARIANT is the number of words: 4, 8 or 16. */
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

enum { N = VARIANT, ROUNDS = N == 16 ? 80 : 72 };

/* The words stay in place: pairings[d % 4] lists the pairs that round d mixes. */
#if VARIANT == 4
static const uint8_t pairings[4][N] = {{0, 1, 2, 3}, {0, 3, 2, 1}, {0, 1, 2, 3}, {0, 3, 2, 1}};
static const uint8_t rotations[8][N / 2] = {{14, 16}, {52, 57}, {23, 40}, {5, 37},
                                            {25, 33}, {46, 12}, {58, 22}, {32, 32}};
#elif VARIANT == 8
static const uint8_t pairings[4][N] = {{0, 1, 2, 3, 4, 5, 6, 7},
                                       {2, 1, 4, 7, 6, 5, 0, 3},
                                       {4, 1, 6, 3, 0, 5, 2, 7},
                                       {6, 1, 0, 7, 2, 5, 4, 3}};
static const uint8_t rotations[8][N / 2] = {{46, 36, 19, 37}, {33, 27, 14, 42}, {17, 49, 36, 39},
                                            {44, 9, 54, 56},  {39, 30, 34, 24}, {13, 50, 10, 17},
                                            {25, 29, 39, 43}, {8, 35, 56, 22}};
#else
static const uint8_t pairings[4][N] = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                                       {0, 9, 2, 13, 6, 11, 4, 15, 10, 7, 12, 3, 14, 5, 8, 1},
                                       {0, 7, 2, 5, 4, 3, 6, 1, 12, 15, 14, 13, 8, 11, 10, 9},
                                       {0, 15, 2, 11, 6, 13, 4, 9, 14, 1, 8, 5, 10, 3, 12, 7}};
static const uint8_t rotations[8][N / 2] = {
    {24, 13, 8, 47, 8, 17, 22, 37},   {38, 19, 10, 55, 49, 18, 23, 52},
    {33, 4, 51, 13, 34, 41, 59, 17},  {5, 20, 48, 41, 47, 28, 16, 25},
    {41, 9, 37, 31, 12, 47, 44, 30},  {16, 34, 56, 51, 4, 53, 42, 41},
    {31, 44, 47, 46, 19, 42, 44, 25}, {9, 48, 35, 52, 23, 31, 37, 20}};
#endif

/* Vector kernels loop over the rounds, which repeat after two subkeys. */
#if LANE_BYTES
enum { LOOPS = true, SUBKEYS_A_TURN = 2 };
#define FOR_TURNS FOR_EACH_ROLLED
#else
enum { LOOPS = false, SUBKEYS_A_TURN = 1 };
#define FOR_TURNS FOR_EACH
#endif

/* The key and the tweak are rings, and each subkey starts a word further on. For a loop a copy
 * follows each ring, so that a turn needs only one address in it. */
ALWAYS_INLINE word in_ring(const word *ring, size_t len, size_t start, size_t i) {
    return LOOPS ? (ring + start % len)[i] : ring[(start + i) % len];
}

ALWAYS_INLINE void repeat_ring(word *ring, size_t len) {
    FOR_EACH (i, LOOPS ? len : 0) {
        ring[len + i] = ring[i];
    }
}

/* Subkey `first + later`. */
ALWAYS_INLINE void add_subkey(word *v, const word *key, const word *tweak, size_t first,
                              size_t later) {
    FOR_EACH (i, N) {
        word subkey = in_ring(key, N + 1, first, later + i);
        if (i == N - 1) {
            subkey += (scalar)(first + later);
        } else if (i >= N - 3) {
            subkey += in_ring(tweak, 3, first, later + i - (N - 3));
        }
        v[i] = settled(v[i] + settled(subkey));
    }
}

/* Fewer units can rotate than add, so the rotations go first. */
ALWAYS_INLINE void mix_pairs(word *v, size_t round) {
    const uint8_t *pairs = pairings[round % 4];
    if (N == 16 || !HAS_TERNARY_LOGIC) { /* No registers are free to hold them. */
        FOR_EACH (j, N / 2) {
            v[pairs[2 * j]] = settled(v[pairs[2 * j]] + v[pairs[2 * j + 1]]);
            v[pairs[2 * j + 1]] =
                rotl(v[pairs[2 * j + 1]], rotations[round % 8][j]) ^ v[pairs[2 * j]];
        }
        return;
    }
    word rotated[N / 2];
    FOR_EACH (j, N / 2) {
        rotated[j] = rotl(v[pairs[2 * j + 1]], rotations[round % 8][j]);
    }
    FOR_EACH (j, N / 2) {
        v[pairs[2 * j]] = settled(v[pairs[2 * j]] + v[pairs[2 * j + 1]]);
    }
    FOR_EACH (j, N / 2) {
        v[pairs[2 * j + 1]] = rotated[j] ^ v[pairs[2 * j]];
    }
}

KERNEL {
    word h[WAYS][N + 2];
    FOR_WAYS (w) {
        load_state(h[w], states + w * LANES, N + 2);
    }
    FOR_BLOCKS (offset) {
        word block[WAYS][N];
        word v[WAYS][N];
        word key[WAYS][(N + 1) << LOOPS];
        word tweak[WAYS][3 << LOOPS];
        FOR_WAYS (w) {
            load_le(block[w], data + w * LANES, offset, N);
            h[w][N] += (scalar)8 * N;
            tweak[w][0] = h[w][N];
            tweak[w][1] = h[w][N + 1];
            tweak[w][2] = tweak[w][0] ^ tweak[w][1];
            h[w][N + 1] &= (scalar)~SKEIN_FIRST;
            key[w][N] = splat(0x1bd11bdaa9fc1a22);
            FOR_EACH (i, N) {
                v[w][i] = block[w][i];
                key[w][i] = h[w][i];
                key[w][N] ^= h[w][i];
            }
            repeat_ring(key[w], N + 1);
            repeat_ring(tweak[w], 3);
        }
        if (LOOPS) {
            KEEP_IN_MEMORY(block);
            KEEP_IN_MEMORY(key);
        }
        FOR_TURNS (turn, ROUNDS / 4 / SUBKEYS_A_TURN) {
            /* Or GCC spills the working words to keep these in registers. */
            if (!LOOPS && N == 16) {
                KEEP_IN_MEMORY(key);
                KEEP_IN_MEMORY(block);
                KEEP_IN_MEMORY(tweak);
            }
            FOR_EACH (later, SUBKEYS_A_TURN) {
                FOR_WAYS (w) {
                    add_subkey(v[w], key[w], tweak[w], SUBKEYS_A_TURN * turn, later);
                }
                FOR_EACH (i, 4) {
                    FOR_WAYS (w) {
                        mix_pairs(v[w], 4 * (LOOPS ? later : turn) + i);
                    }
                }
            }
        }
        FOR_WAYS (w) {
            add_subkey(v[w], key[w], tweak[w], ROUNDS / 4, 0);
            FOR_EACH (i, N) {
                h[w][i] = v[w][i] ^ block[w][i];
            }
        }
    }
    FOR_WAYS (w) {
        store_state(states + w * LANES, h[w], N + 2);
    }
}
