/* Eight ChaCha20 blocks at once. Random words may come in any order, so there is no transpose. */
#include <quern/quern.h>

#include "net/chacha.h"

typedef uint32_t lanes __attribute__((vector_size(4 * CHACHA_LANES)));

ALWAYS_INLINE void eight_blocks(uint32_t *out, const uint32_t *key) {
    const lanes zero = {0};
    const lanes counters = {0, 1, 2, 3, 4, 5, 6, 7};
    lanes x[CHACHA_WORDS];
    UNROLLED
    for (size_t i = 0; i < CHACHA_WORDS; i++) {
        x[i] = i == 12 ? counters : zero + chacha_input(key, 0, 0, i);
    }
    CHACHA_ROUNDS(x)
    UNROLLED
    for (size_t i = 0; i < CHACHA_WORDS; i++) {
        lanes sum = x[i] + (i == 12 ? counters : zero + chacha_input(key, 0, 0, i));
        copy_bytes(out + i * CHACHA_LANES, &sum, sizeof sum);
    }
}

#define DEFINE_KERNEL(name, instructions)                                                          \
    static __attribute__((target(instructions))) void name(uint32_t *out, const uint32_t *key) {   \
        eight_blocks(out, key);                                                                    \
    }

#ifndef __aarch64__
DEFINE_KERNEL(with_avx512, "avx512f,avx512vl")
DEFINE_KERNEL(with_avx2, "avx2")
DEFINE_KERNEL(with_ssse3, "ssse3")
#endif

int quern_chacha_lanes(uint32_t *out, const uint32_t *key) {
    unsigned features = quern_cpu_features();
#ifdef __aarch64__
    if (features & QUERN_CPU_NEON) {
        eight_blocks(out, key);
#else
    if (features & QUERN_CPU_AVX512) {
        with_avx512(out, key);
    } else if (features & QUERN_CPU_AVX2) {
        with_avx2(out, key);
    } else if (features & QUERN_CPU_SSSE3) {
        with_ssse3(out, key);
#endif
    } else {
        return 0;
    }
    return 1;
}
