/* SipHash-2-4 and SipHash-1-3. One message stays in registers from key to result. */
#include "hash/engine.h"
#include "hash/siphash_words.h"

#define ROUNDS_2_4 ((rounds){2, 4})
#define ROUNDS_1_3 ((rounds){1, 3})

ALWAYS_INLINE sip_state keyed(const uint8_t *key) {
    return (sip_state){SIPHASH_V0 ^ load_le64(key), SIPHASH_V1 ^ load_le64(key + 8),
                       SIPHASH_V2 ^ load_le64(key), SIPHASH_V3 ^ load_le64(key + 8)};
}

ALWAYS_INLINE void save_state(stream *s, sip_state from) {
    s->state.wide[0] = from.v0;
    s->state.wide[1] = from.v1;
    s->state.wide[2] = from.v2;
    s->state.wide[3] = from.v3;
}

ALWAYS_INLINE uint64_t complete_one(rounds r, sip_state from, uint64_t total, const uint8_t *in,
                                    size_t len) {
    uint64_t result = 0;
    complete(r, 1, &result, from, total, &in, len);
    return result;
}

ALWAYS_INLINE void complete_pair(rounds r, const stream *from, uint8_t *out, const quern_buf *in) {
    uint64_t results[2];
    complete(r, 2, results, state_of(from->state.wide), from->total + in->len,
             (const uint8_t *[]){in[0].data, in[1].data}, in->len);
    store_le64(out, results[0]);
    store_le64(out + 8, results[1]);
}

ALWAYS_INLINE void update_words(rounds r, stream *s, const uint8_t *in, size_t len) {
    sip_state state = state_of(s->state.wide);
    absorb_words(r, 1, &state, &in, len, &(uint64_t){0});
    save_state(s, state);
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

static void init(stream *s, const quern_params *params) { save_state(s, keyed(params->key)); }

#define DEFINE_SIPHASH(name, id, counts)                                                           \
    uint64_t quern_##name(const uint8_t key[16], const void *in, size_t len) {                     \
        return complete_one(counts, keyed(key), len, in, len);                                     \
    }                                                                                              \
    HOOK segment name##_end(lane *l) {                                                             \
        store_le64(l->out, complete_one(counts, state_of((const void *)l->state), l->total,        \
                                        l->rest, l->rest_len));                                    \
        return DONE;                                                                               \
    }                                                                                              \
    HOOK void name##_unbuffered(const stream *from, uint8_t *out, const uint8_t *in, size_t len,   \
                                uint64_t total) {                                                  \
        store_le64(out, complete_one(counts, state_of(from->state.wide), total, in, len));         \
    }                                                                                              \
    HOOK void name##_alike(const stream *from, uint8_t *out, const uint8_t *const *data,           \
                           size_t count, size_t len) {                                             \
        end_in_lanes(id##_END, from, out, data, count, len);                                       \
    }                                                                                              \
    NOINLINE static void name##_pair(const stream *from, uint8_t *out, const quern_buf *in) {      \
        complete_pair(counts, from, out, in);                                                      \
    }                                                                                              \
    HOOK void name##_words(stream *s, const uint8_t *in, size_t len) {                             \
        update_words(counts, s, in, len);                                                          \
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
                                     .finish_pair = HAS_IDLE_UNITS ? name##_pair : NULL,           \
                                     .update_blocks = name##_words,                                \
                                     .finish_unbuffered = name##_unbuffered};                      \
    DEFINE_ENGINE(name, id, id##_END)

#define siphash_init init
#define siphash13_init init
DEFINE_SIPHASH(siphash, FAMILY_SIPHASH, ROUNDS_2_4);
DEFINE_SIPHASH(siphash13, FAMILY_SIPHASH13, ROUNDS_1_3);
