/* Put before every library file in the MemorySanitizer build. The sanitizer cannot follow a secret
 * through these, and would report it and then forget it. Neither can branch or touch memory. */
#ifndef QUERN_TESTS_HARDENING_SEE_THROUGH_H
#define QUERN_TESTS_HARDENING_SEE_THROUGH_H

#if defined(__AVX512VL__)
#include <immintrin.h>

/* The result is wrong, which does not matter here: it depends on the same inputs. */
#undef _mm_ternarylogic_epi32
#undef _mm256_ternarylogic_epi32
#undef _mm512_ternarylogic_epi32
#define _mm_ternarylogic_epi32(x, y, z, table) ((x) ^ (y) ^ (z))
#define _mm256_ternarylogic_epi32 _mm_ternarylogic_epi32
#define _mm512_ternarylogic_epi32 _mm_ternarylogic_epi32
#endif

/* The empty statements that hide a value from the optimiser. `__asm__ volatile` does not match. */
#define __asm__(...)

#endif
