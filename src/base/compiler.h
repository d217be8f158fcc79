/* What the library asks of GCC and Clang beyond C11. */
#ifndef QUERN_BASE_COMPILER_H
#define QUERN_BASE_COMPILER_H

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define HIDDEN __attribute__((visibility("hidden")))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A function that is reached through a constant pointer, and should be inlined there. */
#if defined(QUERN_ROLLED) || defined(__OPTIMIZE_SIZE__) || !defined(QUERN_OPTIMISED)
#define HOOK static inline
#else
#define HOOK ALWAYS_INLINE
#endif

#define ROLLED _Pragma("GCC unroll 1")

/* Unrolls a loop of constant length in full, so that its indices and table entries become
 * registers and immediates. Instrumented builds define QUERN_ROLLED: they would take minutes. */
#if defined(QUERN_ROLLED) || defined(__OPTIMIZE_SIZE__) || !defined(__OPTIMIZE__)
#define UNROLLED
#elif defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 128")
#endif

#endif
