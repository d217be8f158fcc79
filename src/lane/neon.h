/* NEON, on AArch64 and 32-bit ARM. x86.h explains each operation. */
#ifndef QUERN_LANE_NEON_H
#define QUERN_LANE_NEON_H

#include <arm_neon.h>

/* The compiler finds the bit-select instructions by itself. */
#define HAS_TERNARY_LOGIC 0
#define VECTOR_REGISTERS "w"
#define VECTOR_REGISTER_COUNT (4 * __SIZEOF_POINTER__)

ALWAYS_INLINE word each_strip(uint64_t low, uint64_t high) { return (word)(uint64x2_t){low, high}; }

ALWAYS_INLINE word shuffle_bytes(word x, word order) {
    uint8x16_t bytes = (uint8x16_t)x;
    uint8x16_t picks = (uint8x16_t)order;
#if defined(__aarch64__)
    return (word)vqtbl1q_u8(bytes, picks);
#else
    uint8x8x2_t table = {{vget_low_u8(bytes), vget_high_u8(bytes)}};
    return (word)vcombine_u8(vtbl2_u8(table, vget_low_u8(picks)),
                             vtbl2_u8(table, vget_high_u8(picks)));
#endif
}

ALWAYS_INLINE word swap_bytes(word x) {
    return (word)BY_WORD_SIZE(vrev32q_u8, vrev64q_u8)((uint8x16_t)x);
}

/* Adding the halves lets the compiler use shift-and-accumulate, which needs no immediate here. */
ALWAYS_INLINE word vector_rotl(word x, unsigned n) {
    if (n % WORD_BITS == 0) {
        return x;
    }
    if (n == WORD_BITS / 2) {
        return (word)BY_WORD_SIZE(vrev32q_u16((uint16x8_t)x), vrev64q_u32((uint32x4_t)x));
    }
    return (x << n) + (x >> (WORD_BITS - n));
}

ALWAYS_INLINE word multiply_low(word a, word b) {
    return (word)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
}

ALWAYS_INLINE word zip_low32(word a, word b) {
    return (word)vzipq_u32((uint32x4_t)a, (uint32x4_t)b).val[0];
}
ALWAYS_INLINE word zip_high32(word a, word b) {
    return (word)vzipq_u32((uint32x4_t)a, (uint32x4_t)b).val[1];
}
ALWAYS_INLINE word zip_low64(word a, word b) {
    return (word)vcombine_u64(vget_low_u64((uint64x2_t)a), vget_low_u64((uint64x2_t)b));
}
ALWAYS_INLINE word zip_high64(word a, word b) {
    return (word)vcombine_u64(vget_high_u64((uint64x2_t)a), vget_high_u64((uint64x2_t)b));
}

ALWAYS_INLINE word load_strips(const uint8_t *const *places, size_t step, size_t offset) {
    (void)step;
    return (word)vld1q_u8(places[0] + offset);
}

ALWAYS_INLINE void store_strips(uint8_t *const *places, size_t step, size_t offset, word x) {
    (void)step;
    vst1q_u8(places[0] + offset, (uint8x16_t)x);
}

#endif
