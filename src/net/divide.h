/* Division that needs no run-time library. */
#ifndef QUERN_NET_DIVIDE_H
#define QUERN_NET_DIVIDE_H

#include "base/compiler.h"
#include <stdint.h>

/* For public values only: the time depends on them. */
static inline uint64_t quotient(uint64_t dividend, uint64_t divisor) {
#if SIZE_MAX > UINT32_MAX
    return dividend / divisor;
#else
    uint64_t bit = 1;
    while (divisor <= dividend >> 1) {
        divisor <<= 1;
        bit <<= 1;
    }
    uint64_t result = 0;
    for (; bit; bit >>= 1, divisor >>= 1) {
        if (dividend >= divisor) {
            dividend -= divisor;
            result |= bit;
        }
    }
    return result;
#endif
}

static inline uint32_t quotient32(uint32_t dividend, uint32_t divisor) {
#if defined(__arm__) && !defined(__ARM_FEATURE_IDIV)
    return (uint32_t)quotient(dividend, divisor);
#else
    return dividend / divisor;
#endif
}

static inline uint32_t remainder32(uint32_t dividend, uint32_t divisor) {
    return dividend - quotient32(dividend, divisor) * divisor;
}

/* For a secret dividend. The divisor is at most 2^31, and `reciprocal` is UINT32_MAX / divisor,
 * which makes the estimate of the quotient right or one too low. */
ALWAYS_INLINE uint32_t secret_remainder(uint32_t dividend, uint32_t divisor, uint32_t reciprocal) {
    uint32_t estimate = (uint32_t)((uint64_t)dividend * reciprocal >> 32);
    uint32_t rest = dividend - estimate * divisor - divisor;
    uint32_t went_negative = -(rest >> 31);
    /* Hides that this is a mask, which the optimiser might turn into a branch. */
    __asm__("" : "+r"(went_negative));
    return rest + (divisor & went_negative);
}

#endif
