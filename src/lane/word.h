/* The word that round functions are written over: one integer, or a vector with a message in each
 * lane. C's operators work on it, and this folder supplies the rest.
 *
 * The build defines, for each kernel:
 *   WORD_BITS   32 or 64
 *   LANE_BYTES  the vector's size: 16, 32 or 64, or 0 for a plain integer
 *   WAYS        how many words run side by side, to hide latency
 * Vector targets are little-endian.
 */
#ifndef QUERN_LANE_WORD_H
#define QUERN_LANE_WORD_H

#include <stdbool.h>

#include "base/bytes.h"

#if WORD_BITS == 32
typedef uint32_t scalar;
#define BY_WORD_SIZE(narrow, wide) narrow
#else
typedef uint64_t scalar;
#define BY_WORD_SIZE(narrow, wide) wide
#endif
#define WORD_BYTES ((size_t)WORD_BITS / 8)

#if LANE_BYTES
typedef scalar word __attribute__((vector_size(LANE_BYTES)));
#define LANES (LANE_BYTES / WORD_BYTES)
#else
typedef scalar word;
#define LANES ((size_t)1)
#endif

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is declared here
#define FOR_EACH(i, count) UNROLLED for (size_t i = 0, i##_end = (count); i < i##_end; i++)
/* A loop of one or more turns that stays a loop. Input that streams through the L2 cache seems to
 * evict code too: on it, kernels of thousands of instructions a block lose up to a third. */
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared here
#define FOR_EACH_ROLLED(i, count)                                                                  \
    ROLLED for (size_t i = 0, i##_more = 1; i##_more; i##_more = ++i < (count))
// NOLINTEND(bugprone-macro-parentheses)
#define FOR_WAYS(w) FOR_EACH (w, WAYS)

/* In one instruction; GCC would split a memcpy of 32 bytes and join the halves on the stack. */
typedef word unaligned_word __attribute__((aligned(1), may_alias));
ALWAYS_INLINE word load_word(const uint8_t *from) { return *(const unaligned_word *)from; }
ALWAYS_INLINE void store_word(uint8_t *to, word x) { *(unaligned_word *)to = x; }

ALWAYS_INLINE word splat(scalar x) { return (word){0} + x; }

#if LANE_BYTES && defined(__ARM_NEON)
#include "lane/neon.h"
#elif LANE_BYTES
#include "lane/x86.h"
#else
#define HAS_TERNARY_LOGIC 0
#define VECTOR_REGISTER_COUNT 0
#endif

/* Each operation below takes words or, in kernels that mix the two, scalars. */
#if LANE_BYTES
#define BY_TYPE(x, name) _Generic((x), scalar : scalar_##name, default : vector_##name)
#else
#define BY_TYPE(x, name) scalar_##name
#endif

ALWAYS_INLINE scalar scalar_rotl(scalar x, unsigned n) {
    return BY_WORD_SIZE(rotl32, rotl64)(x, n);
}
#define rotl(x, n) BY_TYPE(x, rotl)(x, n)
#define rotr(x, n) rotl(x, WORD_BITS - (n))

/* settled(x) is x, computed before whatever uses it. Kernels order their sums so that the newest
 * value comes last, and Clang would reorder them. GCC has -fno-tree-reassoc for that. */
#if defined(__clang__) && !defined(QUERN_ROLLED) && __SIZEOF_POINTER__ == 8
#define SETTLE(x, registers) __asm__("" : "+" registers(x))
#else
#define SETTLE(x, registers) (void)0
#endif
ALWAYS_INLINE scalar scalar_settled(scalar x) {
    SETTLE(x, "r");
    return x;
}
#if LANE_BYTES
ALWAYS_INLINE word vector_settled(word x) {
    SETTLE(x, VECTOR_REGISTERS);
    return x;
}
#endif
#define settled(x) BY_TYPE(x, settled)(x)

#if defined(QUERN_ROLLED)
#define KEEP_IN_MEMORY(place) (void)0
#define KEEP_IN_REGISTER(vector) (void)0
#else
#define KEEP_IN_MEMORY(place) __asm__("" : "+m"(place))
#define KEEP_IN_REGISTER(vector) __asm__("" : "+" VECTOR_REGISTERS(vector))
#endif

/* The same table, with its contents hidden from the compiler. GCC would otherwise send each
 * constant through an integer register, which costs two vector slots more than a load. */
ALWAYS_INLINE const scalar *in_memory(const scalar *table) {
#if LANE_BYTES && !defined(QUERN_ROLLED)
    __asm__("" : "+r"(table));
#endif
    return table;
}

/* Three-input logic. x is the operand that arrives last, and has the shortest path. */
#if HAS_TERNARY_LOGIC
/* The formula applied to these three bytes is its own truth table. */
#define VECTOR_LOGIC(formula) TERNARY_LOGIC(x, y, z, formula(0xf0, 0xcc, 0xaa) & 0xff)
#else
#define VECTOR_LOGIC(formula) formula(x, y, z)
#endif
#define DEFINE_SCALAR_LOGIC(name, formula)                                                         \
    ALWAYS_INLINE scalar scalar_##name(scalar x, scalar y, scalar z) { return formula(x, y, z); }
#if LANE_BYTES
#define DEFINE_LOGIC(name, formula)                                                                \
    DEFINE_SCALAR_LOGIC(name, formula)                                                             \
    ALWAYS_INLINE word vector_##name(word x, word y, word z) { return VECTOR_LOGIC(formula); }
#else
#define DEFINE_LOGIC DEFINE_SCALAR_LOGIC
#endif

#define XOR3(x, y, z) ((x) ^ ((y) ^ (z)))
#define XNOR3(x, y, z) ((x) ^ ~((y) ^ (z)))
#define CHOOSE(x, y, z) (((x) & ((y) ^ (z))) ^ (z))
#define MAJORITY(x, y, z) (((x) & ((y) ^ (z))) ^ ((y) & (z)))
#define XOR_ANDNOT(x, y, z) ((x) ^ (~(y) & (z)))
#define ORNOT_XOR(x, y, z) (((x) | ~(z)) ^ (y))
DEFINE_LOGIC(xor3, XOR3)
DEFINE_LOGIC(xnor3, XNOR3)
DEFINE_LOGIC(choose, CHOOSE)
DEFINE_LOGIC(majority, MAJORITY)
DEFINE_LOGIC(xor_andnot, XOR_ANDNOT)
DEFINE_LOGIC(ornot_xor, ORNOT_XOR)
#define xor3(x, y, z) BY_TYPE(x, xor3)(x, y, z)
#define xnor3(x, y, z) BY_TYPE(x, xnor3)(x, y, z)
#define choose(x, y, z) BY_TYPE(x, choose)(x, y, z)
#define majority(x, y, z) BY_TYPE(x, majority)(x, y, z)
#define xor_andnot(x, y, z) BY_TYPE(x, xor_andnot)(x, y, z)
#define ornot_xor(x, y, z) BY_TYPE(x, ornot_xor)(x, y, z)

/* sum + choose(mask, late, early). Without ternary logic, adding the two disjoint parts one at a
 * time takes a step off the path from `late`. */
#define ADD_PARTS(sum, mask, late, early)                                                          \
    (settled((sum) + (~(mask) & (early))) + settled((mask) & (late)))
ALWAYS_INLINE scalar scalar_add_chosen(scalar sum, scalar mask, scalar late, scalar early) {
    return ADD_PARTS(sum, mask, late, early);
}
#if LANE_BYTES
ALWAYS_INLINE word vector_add_chosen(word sum, word mask, word late, word early) {
    return HAS_TERNARY_LOGIC ? sum + choose(mask, late, early) : ADD_PARTS(sum, mask, late, early);
}
#endif
#define add_chosen(sum, mask, late, early) BY_TYPE(sum, add_chosen)(sum, mask, late, early)

/* 1 where a + b wrapped round to `sum`, else 0. */
ALWAYS_INLINE word carry_of(word a, word b, word sum) {
    return majority(~sum, a, b) >> (WORD_BITS - 1);
}

#endif
