/* SHA-1 and SHA-256 on SHA-NI. One stream is bound by the instructions' latency, so WAYS streams
 * take turns. These have only legacy encodings: the file must not be built with AVX. */
#include <immintrin.h>

#include "kernel/kernel.h"
#include "lane/word.h"

ALWAYS_INLINE __m128i load(const void *from) { return _mm_loadu_si128(from); }
ALWAYS_INLINE void store(void *to, __m128i x) { _mm_storeu_si128(to, x); }

/* m[i % 4] is the schedule's words 4i to 4i + 3. A step is four rounds, and makes the
 * words of the fourth step after it. */

#if VARIANT == 1

enum { STEPS = 20 };

/* The instructions want A, E and a block's first word in the top lane. */
ALWAYS_INLINE void unpack_state(__m128i *h, const uint8_t *state) {
    h[0] = _mm_shuffle_epi32(load(state), 0x1b);
    h[1] = _mm_slli_si128(load(state + 16), 12);
}

ALWAYS_INLINE void pack_state(uint8_t *state, const __m128i *h) {
    store(state, _mm_shuffle_epi32(h[0], 0x1b));
    store(state + 16, _mm_srli_si128(h[1], 12));
}

ALWAYS_INLINE __m128i load_words(const uint8_t *from) {
    return _mm_shuffle_epi8(load(from), _mm_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f));
}

/* After the first step, v[1] is the previous step's ABCD, from which E follows. */
ALWAYS_INLINE void start_step(__m128i *v, __m128i *m, size_t i) {
    __m128i input = i == 0 ? _mm_add_epi32(v[1], m[0]) : _mm_sha1nexte_epu32(v[1], m[i % 4]);
    v[1] = v[0];
    v[0] = i < 5    ? _mm_sha1rnds4_epu32(v[0], input, 0)
           : i < 10 ? _mm_sha1rnds4_epu32(v[0], input, 1)
           : i < 15 ? _mm_sha1rnds4_epu32(v[0], input, 2)
                    : _mm_sha1rnds4_epu32(v[0], input, 3);
    if (i + 4 < STEPS) {
        m[i % 4] = _mm_sha1msg1_epu32(m[i % 4], m[(i + 1) % 4]) ^ m[(i + 2) % 4];
    }
}

ALWAYS_INLINE void end_step(__m128i *v, __m128i *m, size_t i) {
    (void)v;
    if (i + 4 < STEPS) {
        m[i % 4] = _mm_sha1msg2_epu32(m[i % 4], m[(i + 3) % 4]);
    }
}

ALWAYS_INLINE void feed_forward(__m128i *h, const __m128i *v) {
    h[0] = _mm_add_epi32(h[0], v[0]);
    h[1] = _mm_sha1nexte_epu32(v[1], h[1]);
}

#else

#include "kernel/sha2_constants.h"

enum { STEPS = 16 };

/* The instructions want ABEF and CDGH, with the first letter in the top lane. */
ALWAYS_INLINE void unpack_state(__m128i *h, const uint8_t *state) {
    h[0] = _mm_shuffle_epi32(_mm_unpacklo_epi64(load(state), load(state + 16)), 0x1b);
    h[1] = _mm_shuffle_epi32(_mm_unpackhi_epi64(load(state), load(state + 16)), 0x1b);
}

ALWAYS_INLINE void pack_state(uint8_t *state, const __m128i *h) {
    store(state, _mm_shuffle_epi32(_mm_unpackhi_epi64(h[1], h[0]), 0x1b));
    store(state + 16, _mm_shuffle_epi32(_mm_unpacklo_epi64(h[1], h[0]), 0x1b));
}

ALWAYS_INLINE __m128i load_words(const uint8_t *from) {
    return (__m128i)swap_bytes((word)load(from));
}

ALWAYS_INLINE void start_step(__m128i *v, __m128i *m, size_t i) {
    v[2] = _mm_add_epi32(m[i % 4], load(sha2_constants + 4 * i));
    v[1] = _mm_sha256rnds2_epu32(v[1], v[0], v[2]);
    if (i + 4 < STEPS) {
        m[i % 4] = _mm_sha256msg1_epu32(m[i % 4], m[(i + 1) % 4]);
    }
}

ALWAYS_INLINE void end_step(__m128i *v, __m128i *m, size_t i) {
    if (i + 4 < STEPS) {
        __m128i older = _mm_add_epi32(m[i % 4], _mm_alignr_epi8(m[(i + 3) % 4], m[(i + 2) % 4], 4));
        m[i % 4] = _mm_sha256msg2_epu32(older, m[(i + 3) % 4]);
    }
    v[0] = _mm_sha256rnds2_epu32(v[0], v[1], _mm_shuffle_epi32(v[2], 0x0e));
}

ALWAYS_INLINE void feed_forward(__m128i *h, const __m128i *v) {
    h[0] = _mm_add_epi32(h[0], v[0]);
    h[1] = _mm_add_epi32(h[1], v[1]);
}

#endif

typedef __m128i quad;
#include "kernel/sha_instructions.h"
