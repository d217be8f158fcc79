/* SipHash-2-4 and SipHash-1-3. One message stays in registers from key to result. */
#include "hash/engine.h"
#include "kernel/siphash_round.h"
#include "kernel/siphash_tail.h"

typedef struct {
    unsigned a_word, closing;
} rounds;

#define ROUNDS_2_4 ((rounds){2, 4})
#define ROUNDS_1_3 ((rounds){1, 3})

ALWAYS_INLINE void start(uint64_t *v, const uint8_t *key) {
    v[0] = SIPHASH_V0 ^ load_le64(key);
    v[1] = SIPHASH_V1 ^ load_le64(key + 8);
    v[2] = SIPHASH_V2 ^ load_le64(key);
    v[3] = SIPHASH_V3 ^ load_le64(key + 8);
}

ALWAYS_INLINE void absorb(uint64_t *v, uint64_t word, unsigned count) {
    v[3] ^= word;
    UNROLLED for (unsigned i = 0; i < count; i++) { SIPHASH_ROUND(v[0], v[1], v[2], v[3], rotl64); }
    v[0] ^= word;
}

ALWAYS_INLINE uint64_t complete(rounds r, const uint64_t *from, uint64_t total, const uint8_t *in,
                                size_t len) {
    uint64_t v[4] = {from[0], from[1], from[2], from[3]};
    uint64_t last = odd_bytes(in, len) | total << 56;
    for (; len >= 8; len -= 8, in += 8) {
        absorb(v, load_le64(in), r.a_word);
    }
    absorb(v, last, r.a_word);
    v[2] ^= 0xff;
    absorb(v, 0, r.closing);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

ALWAYS_INLINE void end_in_lanes(family id, const stream *from, uint8_t *out,
                                const uint8_t *const *data, size_t count, size_t len) {
    _Alignas(16) uint64_t words[MAX_LANES][SIPHASH_WORDS];
    uint8_t *states[MAX_LANES];
    for (size_t i = 0; i < count; i++) {
        states[i] = copy_bytes(words[i], &from->state, sizeof words[i]);
    }
    quern_run_together(id, states, data, count, len, (size_t)from->total + len);
    for (size_t i = 0; i < count; i++) {
        store_le64(out + 8 * i, words[i][0]);
    }
}

static void init(stream *s, const quern_params *params) { start(s->state.wide, params->key); }

#define DEFINE_SIPHASH(name, id, counts)                                                           \
    uint64_t quern_##name(const uint8_t key[16], const void *in, size_t len) {                     \
        uint64_t v[4];                                                                             \
        start(v, key);                                                                             \
        return complete(counts, v, len, in, len);                                                  \
    }                                                                                              \
    HOOK segment name##_end(lane *l) {                                                             \
        store_le64(l->out,                                                                         \
                   complete(counts, (const void *)l->state, l->total, l->rest, l->rest_len));      \
        return DONE;                                                                               \
    }                                                                                              \
    HOOK void name##_unbuffered(const stream *from, uint8_t *out, const uint8_t *in, size_t len,   \
                                uint64_t total) {                                                  \
        store_le64(out, complete(counts, from->state.wide, total, in, len));                       \
    }                                                                                              \
    HOOK void name##_alike(const stream *from, uint8_t *out, const uint8_t *const *data,           \
                           size_t count, size_t len) {                                             \
        end_in_lanes(id##_END, from, out, data, count, len);                                       \
    }                                                                                              \
    static const mode name##_mode = {.family = (id),                                               \
                                     .state_len = sizeof(uint64_t) * SIPHASH_WORDS,                \
                                     .block_len = 8,                                               \
                                     .gathers = true,                                              \
                                     .min_lane_len = 256,                                          \
                                     .end = name##_end,                                            \
                                     .finish_alike = name##_alike,                                 \
                                     .fewest_alike = 7,                                            \
                                     .most_alike = MAX_LANES,                                      \
                                     .finish_unbuffered = name##_unbuffered};                      \
    DEFINE_ENGINE(name, id, id##_END)

#define siphash_init init
#define siphash13_init init
DEFINE_SIPHASH(siphash, FAMILY_SIPHASH, ROUNDS_2_4);
DEFINE_SIPHASH(siphash13, FAMILY_SIPHASH13, ROUNDS_1_3);
