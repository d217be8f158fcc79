/* The inside of a quern_rng, and its fast path. */
#ifndef QUERN_NET_RANDOM_H
#define QUERN_NET_RANDOM_H

#include "net/chacha.h"
#include "net/divide.h"
#include "net/hosted.h"

enum { POOL_WORDS = CHACHA_WORDS * CHACHA_LANES };

typedef struct __attribute__((may_alias)) {
    uint32_t pool[POOL_WORDS]; /* the next key, and then the words to hand out, last first */
    uint32_t left;
    uint32_t generation; /* of the process that drew the key; 0 if there is no key */
    quern_entropy_fn entropy;
    void *entropy_arg;
} rng_state;

_Static_assert(sizeof(rng_state) <= sizeof(quern_rng), "quern_rng is too small");

ALWAYS_INLINE rng_state *rng_of(quern_rng *rng) { return (rng_state *)rng; }

/* False if it needed entropy and got none. */
HIDDEN bool quern_rng_refill(rng_state *rng);

ALWAYS_INLINE bool has_words(const rng_state *rng, uint32_t count) {
    return LIKELY(rng->left >= count && rng->generation == marked_generation());
}

ALWAYS_INLINE bool next_word(rng_state *rng, uint32_t *out) {
    if (!has_words(rng, 1) && !quern_rng_refill(rng)) {
        return false;
    }
    uint32_t *at = &rng->pool[CHACHA_KEY_WORDS + --rng->left];
    *out = *at;
    *at = 0;
    return true;
}

/* Lemire's method: the high half of a product, drawn again in the few cases that would bias it. */
ALWAYS_INLINE bool next_below(rng_state *rng, uint32_t *out, uint32_t bound) {
    for (uint32_t word; next_word(rng, &word);) {
        uint64_t product = (uint64_t)word * bound;
        uint32_t low = (uint32_t)product;
        if (LIKELY(low >= bound) || low >= remainder32(-bound, bound)) {
            *out = (uint32_t)(product >> 32);
            return true;
        }
    }
    return false;
}

#endif
