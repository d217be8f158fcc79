/* SSSE3, AVX2 and AVX-512. A strip is a 16-byte part of a vector. */
#ifndef QUERN_LANE_X86_H
#define QUERN_LANE_X86_H

#if defined(__AVX2__)
#include <immintrin.h>
#else
#include <tmmintrin.h>
#endif

#if LANE_BYTES == 64
typedef __m512i native;
#define X86(name) _mm512_##name
#elif LANE_BYTES == 32
typedef __m256i native;
#define X86(name) _mm256_##name
#else
typedef __m128i native;
#define X86(name) _mm_##name
#endif
#define X86_PAIR(name, a, b) ((word)X86(name)((native)(a), (native)(b)))

#if defined(__AVX512VL__)
#define HAS_TERNARY_LOGIC 1
#define TERNARY_LOGIC(x, y, z, table)                                                              \
    ((word)X86(ternarylogic_epi32)((native)(x), (native)(y), (native)(z), table))
#define VECTOR_REGISTERS "v"
#define VECTOR_REGISTER_COUNT 32
#else
#define HAS_TERNARY_LOGIC 0
#define VECTOR_REGISTERS "x"
#define VECTOR_REGISTER_COUNT (2 * __SIZEOF_POINTER__)
#endif

/* Every strip holds these 16 bytes. */
ALWAYS_INLINE word each_strip(uint64_t low, uint64_t high) {
    typedef uint64_t halves __attribute__((vector_size(LANE_BYTES)));
#if LANE_BYTES == 64
    return (word)(halves){low, high, low, high, low, high, low, high};
#elif LANE_BYTES == 32
    return (word)(halves){low, high, low, high};
#else
    return (word)(halves){low, high};
#endif
}

/* Byte i of each strip becomes its byte order[i]. */
ALWAYS_INLINE word shuffle_bytes(word x, word order) { return X86_PAIR(shuffle_epi8, x, order); }
ALWAYS_INLINE word byte_positions(void) {
    return each_strip(0x0706050403020100, 0x0f0e0d0c0b0a0908);
}
ALWAYS_INLINE word swap_bytes(word x) {
    return shuffle_bytes(x, byte_positions() ^ BY_WORD_SIZE(0x03030303, 0x0707070707070707));
}

ALWAYS_INLINE word rotl_by_shifts(word x, unsigned n) {
    return x << (n % WORD_BITS) | x >> (-n % WORD_BITS);
}

/* With AVX-512 the compiler makes the shifts one instruction. Before it, whole bytes move in one
 * shuffle, whose order is the byte positions rotated in the same way. */
ALWAYS_INLINE word vector_rotl(word x, unsigned n) {
    if (!HAS_TERNARY_LOGIC && n % 8 == 0 && n % WORD_BITS != 0) {
        return shuffle_bytes(x, rotl_by_shifts(byte_positions(), n));
    }
    if (!HAS_TERNARY_LOGIC && n == 1) {
        return (x + x) | x >> (WORD_BITS - 1);
    }
    return rotl_by_shifts(x, n);
}

/* The 64-bit products of the words' low 32 bits. */
ALWAYS_INLINE word multiply_low(word a, word b) { return X86_PAIR(mul_epu32, a, b); }

/* These alternate the pieces of a and b, from the low or high half of each strip. */
ALWAYS_INLINE word zip_low32(word a, word b) { return X86_PAIR(unpacklo_epi32, a, b); }
ALWAYS_INLINE word zip_high32(word a, word b) { return X86_PAIR(unpackhi_epi32, a, b); }
ALWAYS_INLINE word zip_low64(word a, word b) { return X86_PAIR(unpacklo_epi64, a, b); }
ALWAYS_INLINE word zip_high64(word a, word b) { return X86_PAIR(unpackhi_epi64, a, b); }

/* In each strip, the 16 bytes from `start` on of `low` followed by `high`. */
#define slide_strips(low, high, start)                                                             \
    ((word)X86(alignr_epi8)((native)(high), (native)(low), start))

/* The even or odd strips of a, then those of b. */
#if LANE_BYTES == 64
ALWAYS_INLINE word even_strips(word a, word b) {
    return (word)_mm512_shuffle_i32x4((native)a, (native)b, 0x88);
}
ALWAYS_INLINE word odd_strips(word a, word b) {
    return (word)_mm512_shuffle_i32x4((native)a, (native)b, 0xdd);
}

ALWAYS_INLINE word load_halves(const uint8_t *low, const uint8_t *high) {
    native x = _mm512_castsi256_si512(_mm256_loadu_si256((const void *)low));
    return (word)_mm512_inserti64x4(x, _mm256_loadu_si256((const void *)high), 1);
}

/* Piece i of 32 bits becomes piece picks[i]. */
ALWAYS_INLINE word pick_pieces(word x, word picks) { return X86_PAIR(permutexvar_epi32, picks, x); }
ALWAYS_INLINE word widen_bytes(const uint8_t *bytes) {
    return (word)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)bytes));
}
/* In each strip, piece i of 32 bits becomes piece (i + n) % 4. */
#define turn_strips(x, n) ((word)_mm512_shuffle_epi32((native)(x), (0xe4e4 >> 2 * (n)) & 0xff))
#elif LANE_BYTES == 32
ALWAYS_INLINE word pick_pieces(word x, word picks) {
    return X86_PAIR(permutevar8x32_epi32, x, picks);
}
ALWAYS_INLINE word even_strips(word a, word b) {
    return (word)_mm256_permute2x128_si256((native)a, (native)b, 0x20);
}
ALWAYS_INLINE word odd_strips(word a, word b) {
    return (word)_mm256_permute2x128_si256((native)a, (native)b, 0x31);
}
#endif

/* Strip i comes from, or goes to, places[i * step] + offset. */
ALWAYS_INLINE word load_strips(const uint8_t *const *places, size_t step, size_t offset) {
#define STRIP(i) _mm_loadu_si128((const void *)(places[(i)*step] + offset))
#if LANE_BYTES == 64
    native x = _mm512_inserti32x4(_mm512_castsi128_si512(STRIP(0)), STRIP(1), 1);
    return (word)_mm512_inserti32x4(_mm512_inserti32x4(x, STRIP(2), 2), STRIP(3), 3);
#elif LANE_BYTES == 32
    return (word)_mm256_inserti128_si256(_mm256_castsi128_si256(STRIP(0)), STRIP(1), 1);
#else
    return (word)STRIP(0);
#endif
#undef STRIP
}

ALWAYS_INLINE void store_strips(uint8_t *const *places, size_t step, size_t offset, word x) {
#define PUT(i, strip) _mm_storeu_si128((void *)(places[(i)*step] + offset), strip)
#if LANE_BYTES == 64
    PUT(0, _mm512_castsi512_si128((native)x));
    PUT(1, _mm512_extracti32x4_epi32((native)x, 1));
    PUT(2, _mm512_extracti32x4_epi32((native)x, 2));
    PUT(3, _mm512_extracti32x4_epi32((native)x, 3));
#elif LANE_BYTES == 32
    PUT(0, _mm256_castsi256_si128((native)x));
    PUT(1, _mm256_extracti128_si256((native)x, 1));
#else
    PUT(0, (native)x);
#endif
#undef PUT
}

#endif
