/* One step of MD5, for the candidates and the avalanche measurement. */
#ifndef QUERN_CLI_CANDIDATES_MD5_STEP_H
#define QUERN_CLI_CANDIDATES_MD5_STEP_H

#include "candidates/words.h"

enum { MD5_STEPS = 64 };

/* The integer part of 2^32 * abs(sin(step + 1)). */
static const uint32_t md5_constants[MD5_STEPS] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

INLINE unsigned md5_word_index(unsigned step) {
    static const uint8_t first[4] = {0, 1, 5, 0};
    static const uint8_t stride[4] = {1, 5, 3, 7};
    return (first[step / 16] + stride[step / 16] * step) % 16;
}

/* Steps rewrite words 0, 3, 2 and 1 in turn. The addend is the block's word plus the constant. */
INLINE void md5_step(uint32_t v[4], unsigned step, uint32_t addend) {
    static const uint8_t rotations[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t b = v[(1 - step) % 4];
    uint32_t c = v[(2 - step) % 4];
    uint32_t d = v[(3 - step) % 4];
    uint32_t sum = settled(v[-step % 4] + addend);
    if (step < 16) {
        sum += choose(b, c, d);
    } else if (step < 32) {
        sum = settled(sum + (c & ~d)) + (b & d);
    } else {
        sum += step < 48 ? parity(b, c, d) : c ^ (b | ~d);
    }
    v[-step % 4] = b + rol(sum, rotations[step / 16][step % 4]);
}

#endif
