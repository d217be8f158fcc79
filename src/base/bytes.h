/* Unaligned loads and stores in either byte order, and the mem* functions without <string.h>,
 * which a freestanding compiler lacks. */
#ifndef QUERN_BASE_BYTES_H
#define QUERN_BASE_BYTES_H

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

#define copy_bytes __builtin_memcpy
#define zero_bytes(to, len) __builtin_memset(to, 0, len)

/* The empty statement claims to read the memory, so the zeroing cannot be dropped as dead. */
ALWAYS_INLINE void wipe_bytes(void *secret, size_t len) {
    zero_bytes(secret, len);
    __asm__ volatile("" : : "r"(secret) : "memory");
}

/* x, in a register before whatever uses it. The compiler cannot merge or reorder steps across it.
 */
ALWAYS_INLINE uint64_t computed(uint64_t x) {
#if !defined(QUERN_ROLLED)
    __asm__("" : "+r"(x));
#endif
    return x;
}

ALWAYS_INLINE size_t min_size(size_t a, size_t b) { return a < b ? a : b; }

#define DEFINE_BYTE_ORDER(name, bits, swapped)                                                     \
    ALWAYS_INLINE uint##bits##_t load_##name##bits(const void *from) {                             \
        uint##bits##_t value;                                                                      \
        copy_bytes(&value, from, sizeof value);                                                    \
        return (swapped) ? __builtin_bswap##bits(value) : value;                                   \
    }                                                                                              \
    ALWAYS_INLINE void store_##name##bits(void *to, uint##bits##_t value) {                        \
        value = (swapped) ? __builtin_bswap##bits(value) : value;                                  \
        copy_bytes(to, &value, sizeof value);                                                      \
    }

/* load_le32, store_le32, load_be64 and so on. */
DEFINE_BYTE_ORDER(le, 32, HOST_IS_BIG_ENDIAN)
DEFINE_BYTE_ORDER(le, 64, HOST_IS_BIG_ENDIAN)
DEFINE_BYTE_ORDER(be, 32, !HOST_IS_BIG_ENDIAN)
DEFINE_BYTE_ORDER(be, 64, !HOST_IS_BIG_ENDIAN)

ALWAYS_INLINE uint32_t rotl32(uint32_t x, unsigned n) { return x << (n & 31) | x >> (-n & 31); }
ALWAYS_INLINE uint64_t rotl64(uint64_t x, unsigned n) { return x << (n & 63) | x >> (-n & 63); }

#endif
