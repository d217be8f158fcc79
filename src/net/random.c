/* Buffered ChaCha20 that keeps nothing from which its past output could be rebuilt: each refill
 * replaces the key, and each word is erased as it is handed out. */
#include "net/random.h"

size_t quern_rng_size(void) { return sizeof(quern_rng); }

void quern_rng_reset(quern_rng *context) {
    rng_state *rng = rng_of(context);
    wipe_words(rng->pool, POOL_WORDS);
    rng->left = 0;
    rng->generation = 0;
}

int quern_rng_init(quern_rng *context, quern_entropy_fn entropy, void *entropy_arg) {
    rng_state *rng = rng_of(context);
    quern_rng_reset(context);
    rng->entropy = entropy ? entropy : SYSTEM_ENTROPY;
    rng->entropy_arg = entropy_arg;
    return rng->entropy ? 0 : QUERN_ERR_ENTROPY;
}

static void generate(uint32_t *pool, const uint32_t *key) {
#ifdef QUERN_NET_VECTORS
    if (quern_chacha_lanes(pool, key)) {
        return;
    }
#endif
    for (uint32_t block = 0; block < CHACHA_LANES; block++) {
        quern_chacha_block(pool + block, CHACHA_LANES, key, block, 0);
    }
}

NOINLINE bool quern_rng_refill(rng_state *rng) {
    uint32_t generation = process_generation();
    if (rng->generation != generation || !generation) {
        quern_rng_reset((quern_rng *)rng);
        if (!generation || !rng->entropy ||
            !draw_words(rng->entropy, rng->entropy_arg, rng->pool, CHACHA_KEY_WORDS)) {
            return false;
        }
        rng->generation = generation;
    }
    uint32_t key[CHACHA_KEY_WORDS];
    for (size_t i = 0; i < CHACHA_KEY_WORDS; i++) {
        key[i] = ((volatile uint32_t *)rng->pool)[i];
    }
    generate(rng->pool, key);
    wipe_words(key, CHACHA_KEY_WORDS);
    rng->left = POOL_WORDS - CHACHA_KEY_WORDS;
    return true;
}

/* Fills `count` items of `width` words each. */
ALWAYS_INLINE int take_many(rng_state *rng, void *out, size_t count, uint32_t width) {
    for (size_t done = 0; done < count;) {
        if (!has_words(rng, width) && !quern_rng_refill(rng)) {
            return QUERN_ERR_ENTROPY;
        }
        size_t items = min_size(count - done, rng->left / width);
        uint32_t *end = &rng->pool[CHACHA_KEY_WORDS + rng->left];
        rng->left -= (uint32_t)items * width;
        for (; items > 0; items--, done++) {
            end -= width;
            if (width == 1) {
                ((uint32_t *)out)[done] = end[0];
            } else {
                ((uint64_t *)out)[done] = join_words(end[0], end[1]);
            }
            wipe_words(end, width);
        }
    }
    return 0;
}

static NOINLINE int many32(rng_state *rng, uint32_t *out, size_t n) {
    return take_many(rng, out, n, 1);
}

int quern_random32(quern_rng *rng, uint32_t *out, size_t n) {
    if (LIKELY(n == 1)) {
        return next_word(rng_of(rng), out) ? 0 : QUERN_ERR_ENTROPY;
    }
    return many32(rng_of(rng), out, n);
}

int quern_random64(quern_rng *rng, uint64_t *out, size_t n) {
    return take_many(rng_of(rng), out, n, 2);
}

int quern_random_below(quern_rng *rng, uint32_t *out, size_t n, uint32_t bound) {
    if (bound == 0) {
        return QUERN_ERR_RANGE;
    }
    for (size_t i = 0; i < n; i++) {
        if (!next_below(rng_of(rng), &out[i], bound)) {
            return QUERN_ERR_ENTROPY;
        }
    }
    return 0;
}
