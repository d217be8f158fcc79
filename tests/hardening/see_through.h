/* Put before every library file in the MemorySanitizer build. The sanitizer cannot follow a secret
 * through the operations below: it would report a use, or lose track. Each stand-in depends on the
 * same inputs. Some give wrong results, which does not matter here. */
#ifndef QUERN_TESTS_HARDENING_SEE_THROUGH_H
#define QUERN_TESTS_HARDENING_SEE_THROUGH_H

#if defined(__AVX512VL__) || defined(__SHA__)
#include <immintrin.h>

#undef _mm_sha1rnds4_epu32
#define _mm_sha1rnds4_epu32(state, words, function) ((state) ^ (words))

#undef _mm_ternarylogic_epi32
#undef _mm256_ternarylogic_epi32
#undef _mm512_ternarylogic_epi32
#define _mm_ternarylogic_epi32(x, y, z, table) ((x) ^ (y) ^ (z))
#define _mm256_ternarylogic_epi32 _mm_ternarylogic_epi32
#define _mm512_ternarylogic_epi32 _mm_ternarylogic_epi32
#endif

#define __atomic_load_n(from, order) (*(from))
#define __atomic_store_n(to, value, order) (void)(*(to) = (value))

/* The empty statements that hide a value from the optimiser. `__asm__ volatile` does not match. */
#define __asm__(...)

#endif
