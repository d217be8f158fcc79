#include "zfs/fletcher.h"

#include "base/bytes.h"
#include "base/cpu.h"

ALWAYS_INLINE uint64_t load_word64(const uint8_t *in, bool swap) {
    return swap != HOST_IS_BIG_ENDIAN ? load_be64(in) : load_le64(in);
}

ALWAYS_INLINE uint32_t load_word32(const uint8_t *in, bool swap) {
    return swap != HOST_IS_BIG_ENDIAN ? load_be32(in) : load_le32(in);
}

ALWAYS_INLINE quern_zfs_sum fletcher2(const uint8_t *in, size_t len, bool swap) {
    quern_zfs_sum sum = {{0}};
    for (size_t at = 0; at < len; at += 16) {
        sum.word[0] += load_word64(in + at, swap);
        sum.word[1] += load_word64(in + at + 8, swap);
        sum.word[2] += sum.word[0];
        sum.word[3] += sum.word[1];
    }
    return sum;
}

void quern_fletcher2(quern_zfs_sum *out, const quern_buf *blocks, size_t n, bool swap) {
    for (size_t i = 0; i < n; i++) {
        out[i] = swap ? fletcher2(blocks[i].data, blocks[i].len, true)
                      : fletcher2(blocks[i].data, blocks[i].len, false);
    }
}

/* These take four sums, whether integers or vectors. */

#define FLETCHER4_STEP(sum, word)                                                                  \
    ((sum)[0] += (word), (sum)[1] += (sum)[0], (sum)[2] += (sum)[1], (sum)[3] += (sum)[2])

/* Undoes a step over a zero word. */
#define FLETCHER4_STEP_BACK(sum) ((sum)[3] -= (sum)[2], (sum)[2] -= (sum)[1], (sum)[1] -= (sum)[0])

/* Gives the sums as if n - 1 zero words had followed each word. */
#define FLETCHER4_RESCALE(sum, n)                                                                  \
    do {                                                                                           \
        const uint64_t k = (n);                                                                    \
        (sum)[3] = (sum)[3] * (k * k * k) - (sum)[2] * (k * k * (k - 1)) +                         \
                   (sum)[1] * (k * (k - 1) * (k - 2) / 6);                                         \
        (sum)[2] = (sum)[2] * (k * k) - (sum)[1] * (k * (k - 1) / 2);                              \
        (sum)[1] *= k;                                                                             \
    } while (0)

#if defined(__clang__)
#define SHUFFLE(x, ...) __builtin_shufflevector(x, x, __VA_ARGS__)
#else
#define SHUFFLE(x, ...) __builtin_shuffle(x, (__typeof__(x)){__VA_ARGS__})
#endif

/* The byte order that swaps each word of a vector. */
#define SWAPPED_4(at) (at) + 3, (at) + 2, (at) + 1, (at)
#define SWAPPED_16(at) SWAPPED_4(at), SWAPPED_4((at) + 4), SWAPPED_4((at) + 8), SWAPPED_4((at) + 12)
#define SWAPPED_32(at) SWAPPED_16(at), SWAPPED_16((at) + 16)
#define SWAPPED_64(at) SWAPPED_32(at), SWAPPED_32((at) + 32)

ALWAYS_INLINE void fletcher4_finish(quern_zfs_sum *out, uint64_t sum[4], const uint8_t *in,
                                    size_t len, bool swap) {
    for (size_t at = 0; at < len; at += 4) {
        FLETCHER4_STEP(sum, load_word32(in + at, swap));
    }
    *out = (quern_zfs_sum){{sum[0], sum[1], sum[2], sum[3]}};
}

#define KERNEL fletcher4_portable
#define VECTOR_BYTES 16
#define TARGET
#include "zfs/fletcher4_lanes.h"

#if defined(__x86_64__) || defined(__i386__)
#define KERNEL fletcher4_ssse3
#define VECTOR_BYTES 16
#define TARGET __attribute__((target("ssse3")))
#include "zfs/fletcher4_lanes.h"

#define KERNEL fletcher4_avx2
#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2")))
#include "zfs/fletcher4_lanes.h"

#define KERNEL fletcher4_avx512
#define VECTOR_BYTES 64
#define TARGET __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq")))
#include "zfs/fletcher4_lanes.h"
#endif

void quern_fletcher4(quern_zfs_sum *out, const quern_buf *blocks, size_t n, bool swap) {
#if defined(__x86_64__) || defined(__i386__)
    unsigned features = quern_cpu_profile();
    if (features & QUERN_CPU_AVX512) {
        fletcher4_avx512(out, blocks, n, swap);
        return;
    }
    if (features & QUERN_CPU_AVX2) {
        fletcher4_avx2(out, blocks, n, swap);
        return;
    }
    if (features & QUERN_CPU_SSSE3) {
        fletcher4_ssse3(out, blocks, n, swap);
        return;
    }
#endif
    fletcher4_portable(out, blocks, n, swap);
}
