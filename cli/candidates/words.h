/* What the candidates' round functions share. */
#ifndef QUERN_CLI_CANDIDATES_WORDS_H
#define QUERN_CLI_CANDIDATES_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A candidate is one function with no calls, so that its symbol's size is its code size. */
#define INLINE static inline __attribute__((always_inline))

#if defined(QUERN_ROLLED) || !defined(__OPTIMIZE__)
#define UNROLL
#elif defined(__clang__)
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 80")
#endif

INLINE uint32_t rol(uint32_t x, unsigned n) { return x << (n & 31) | x >> (-n & 31); }

/* In each, x is the newest word, so it passes through the fewest operations. */
INLINE uint32_t choose(uint32_t x, uint32_t y, uint32_t z) { return z ^ (x & (y ^ z)); }
INLINE uint32_t majority(uint32_t x, uint32_t y, uint32_t z) { return (y & z) + (x & (y ^ z)); }
INLINE uint32_t parity(uint32_t x, uint32_t y, uint32_t z) { return x ^ (y ^ z); }

/* Stops the compiler from reordering a sum, which would put early terms on the critical path. */
INLINE uint32_t settled(uint32_t sum) {
    __asm__("" : "+r"(sum));
    return sum;
}

#endif
