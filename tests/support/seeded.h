/* A seeded generator (SplitMix64) that gives the same values on every platform. */
#ifndef QUERN_TESTS_SEEDED_H
#define QUERN_TESTS_SEEDED_H

#include <stddef.h>
#include <stdint.h>

/* Start one as `seeded rng = {SEED};`. */
typedef struct {
    uint64_t state;
} seeded;

static inline uint64_t seeded_next(seeded *rng) {
    uint64_t z = rng->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline size_t seeded_below(seeded *rng, size_t bound) {
    return (size_t)(seeded_next(rng) % bound); // NOLINT(*DivideZero): callers pass 1 or more
}

static inline void seeded_fill(seeded *rng, void *out, size_t len) {
    uint64_t word = 0;
    for (size_t i = 0; i < len; i++) {
        word = i % 8 ? word >> 8 : seeded_next(rng);
        ((uint8_t *)out)[i] = (uint8_t)word;
    }
}

#endif
