/* HighwayHash's first m0 and m1. The first v0 and v1 are these XOR the key and the flipped key. */
#ifndef QUERN_KERNEL_HIGHWAY_START_H
#define QUERN_KERNEL_HIGHWAY_START_H

#include <stdint.h>

static const uint64_t highway_start[8] = {
    0xdbe6d5d5fe4cce2f, 0xa4093822299f31d0, 0x13198a2e03707344, 0x243f6a8885a308d3,
    0x3bd39e10cb0ef593, 0xc0acf169b5f18a8c, 0xbe5466cf34e90c6c, 0x452821e638d01377};

#endif
