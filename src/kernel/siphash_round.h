/* SipHash's round and constants, for the lane kernels, the direct calls and src/net. */
#ifndef QUERN_KERNEL_SIPHASH_ROUND_H
#define QUERN_KERNEL_SIPHASH_ROUND_H

/* v0 and v2 start as these XOR key word 0; v1 and v3 as these XOR key word 1. */
#define SIPHASH_V0 0x736f6d6570736575ULL
#define SIPHASH_V1 0x646f72616e646f6dULL
#define SIPHASH_V2 0x6c7967656e657261ULL
#define SIPHASH_V3 0x7465646279746573ULL

/* A macro, so that the words may be 64-bit integers or vectors of them. */
#define SIPHASH_ROUND(v0, v1, v2, v3, rotl)                                                        \
    do {                                                                                           \
        (v0) += (v1);                                                                              \
        (v2) += (v3);                                                                              \
        (v1) = rotl((v1), 13) ^ (v0);                                                              \
        (v3) = rotl((v3), 16) ^ (v2);                                                              \
        (v0) = rotl((v0), 32) + (v3);                                                              \
        (v2) += (v1);                                                                              \
        (v1) = rotl((v1), 17) ^ (v2);                                                              \
        (v3) = rotl((v3), 21) ^ (v0);                                                              \
        (v2) = rotl((v2), 32);                                                                     \
    } while (0)

#endif
