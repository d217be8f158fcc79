#include <string.h>

#include "candidates/candidates.h"
#include "candidates/words.h"

uint32_t chacha8(uint32_t state[16], const uint32_t key[8]) {
    static const uint8_t rotations[4] = {16, 12, 8, 7};
    uint32_t start[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    UNROLL
    for (size_t i = 4; i < 16; i++) {
        start[i] = settled(i < 12 ? key[i - 4] : state[i - 12]);
    }
    uint32_t x[16];
    memcpy(x, start, sizeof x);
    UNROLL
    for (unsigned quarter = 0; quarter < 8 * 4; quarter++) {
        unsigned slant = quarter / 4 % 2;
        UNROLL
        for (unsigned step = 0; step < 4; step++) {
            unsigned row = step % 2 * 2;
            uint32_t *sum = &x[4 * row + (quarter + slant * row) % 4];
            uint32_t *mixed = &x[4 * (3 - row) + (quarter + slant * (3 - row)) % 4];
            *sum += x[4 * (row + 1) + (quarter + slant * (row + 1)) % 4];
            *mixed = rol(*mixed ^ *sum, rotations[step]);
        }
    }
    UNROLL
    for (size_t i = 0; i < 16; i++) {
        state[i] = settled(x[i] + start[i]);
    }
    return state[0];
}
