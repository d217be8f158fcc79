/* The sponge of SHA-3 and SHAKE (FIPS 202). Word x + 5y is column x of row y. */
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

static const uint64_t round_constants[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};

static const uint8_t rotations[5][5] = {{0, 1, 62, 28, 27},
                                        {36, 44, 6, 55, 20},
                                        {3, 10, 43, 25, 39},
                                        {41, 45, 15, 21, 8},
                                        {18, 2, 61, 56, 14}};

/* The rows and columns take their turns in the orders that ran fastest. */
ALWAYS_INLINE size_t row_at(size_t turn) { return (turn + 4) % 5; }
ALWAYS_INLINE size_t column_at(size_t turn) { return (2 + 4 * turn) % 5; }

ALWAYS_INLINE void find_theta(word *theta, const word *a) {
    word parity[5];
    FOR_EACH (i, 5) {
        size_t x = 3 * i % 5;
        word early = xor3(a[x + 5 * row_at(0)], a[x + 5 * row_at(1)], a[x + 5 * row_at(2)]);
        parity[x] = xor3(early, a[x + 5 * row_at(3)], a[x + 5 * row_at(4)]);
    }
    FOR_EACH (i, 5) {
        theta[column_at(i)] = rotl(parity[(column_at(i) + 1) % 5], 1);
    }
    FOR_EACH (i, 5) {
        theta[column_at(i)] ^= parity[(column_at(i) + 4) % 5];
    }
#if HAS_TERNARY_LOGIC
    /* Newer GCC would fold each XOR into its five uses, and run out of registers. */
    FOR_EACH (i, 5) {
        KEEP_IN_REGISTER(theta[column_at(i)]);
    }
#endif
}

ALWAYS_INLINE void keccak_round(word *to, const word *from, scalar constant) {
    /* Few vector units can rotate, so they work a row ahead of the others. */
    enum { LEAD = LANES > 1 };
    word theta[5];
    word rows[5][5];
    find_theta(theta, from);
    FOR_EACH (turn, 5 + LEAD) {
        FOR_EACH (i, turn < 5 ? 5 : 0) {
            size_t column = column_at(i);
            size_t x = (column + 2 * row_at(turn)) % 5;
            rows[turn][x] = rotl(from[column + 5 * x] ^ theta[column], rotations[x][column]);
        }
        FOR_EACH (i, turn + 1 > LEAD ? 5 : 0) {
            const word *row = rows[turn - LEAD];
            size_t x = (i + 2) % 5;
            size_t index = x + 5 * row_at(turn - LEAD);
            to[index] = xor_andnot(row[x], row[(x + 1) % 5], row[(x + 2) % 5]);
            if (index == 0) {
                to[0] ^= constant;
            }
        }
    }
}

ALWAYS_INLINE void absorb(word *a, const uint8_t *const *data, size_t offset, size_t first,
                          size_t count) {
    word input[8];
    load_le(input, data, offset + 8 * first, count);
    FOR_EACH (i, count) {
        a[first + i] ^= input[i];
    }
}

/* The rates are 9, 13, 17, 18 and 21 words. */
ALWAYS_INLINE void absorb_block(word *a, const uint8_t *const *data, size_t offset, size_t words) {
    absorb(a, data, offset, 0, 8);
    if (words >= 16) {
        absorb(a, data, offset, 8, 8);
    }
    if (words == 9) {
        absorb(a, data, offset, 8, 1);
    } else if (words == 13) {
        absorb(a, data, offset, 8, 5);
    } else if (words == 17) {
        absorb(a, data, offset, 16, 1);
    } else if (words == 18) {
        absorb(a, data, offset, 16, 2);
    } else {
        absorb(a, data, offset, 16, 5);
    }
}

/* With 32 registers the state stays in them, and each turn of the loop costs moves to restore their
 * order. */
enum { UNROLLING = LANE_BYTES == 64 ? 12 : HAS_TERNARY_LOGIC ? 8 : 2 };

KERNEL {
    word a[KECCAK_WORDS];
    load_state(a, states, KECCAK_WORDS);
    FOR_BLOCKS (offset) {
        absorb_block(a, data, offset, stride / 8);
        FOR_EACH_ROLLED (turn, 24 / UNROLLING) {
            const scalar *constants = in_memory(round_constants) + turn * UNROLLING;
            FOR_EACH (i, UNROLLING / 2) {
                word between[25];
                keccak_round(between, a, constants[2 * i]);
                keccak_round(a, between, constants[2 * i + 1]);
            }
        }
    }
    store_state(states, a, KECCAK_WORDS);
}
