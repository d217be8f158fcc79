/* HighwayHash. */
#include "hash/engine.h"
#include "kernel/highway_start.h"

ALWAYS_INLINE void write_digest(const void *state, bool fresh, uint8_t *out, size_t out_len,
                                const uint8_t *in, size_t len) {
    run_alone(FAMILY_HIGHWAY_END,
              &(highway_ending){state, fresh ? FROM_FRESH_STATE : FROM_STATE, out, 1}, in, len,
              out_len / 8);
}

HOOK void finish_alike(const stream *from, uint8_t *out, const uint8_t *const *data, size_t count,
                       size_t len) {
    const size_t out_len = from->out_len;
    for (size_t done = 0; done < count;) {
        const kernel *chosen = kernel_for(FAMILY_HIGHWAY_END, count - done);
        size_t lanes = chosen->info.lanes;
        highway_ending ending = {&from->state, FROM_STATE, out + done * out_len,
                                 min_size(lanes, count - done)};
        const uint8_t *padded[MAX_LANES];
        for (size_t i = 0; ending.live < lanes && i < lanes; i++) {
            padded[i] = data[done + (i < ending.live ? i : 0)];
        }
        chosen->run(&(uint8_t *){(uint8_t *)&ending}, ending.live < lanes ? padded : data + done,
                    len, out_len / 8);
        done += lanes;
    }
}

HOOK segment highway_end(lane *l) {
    write_digest(l->state, true, l->out, l->out_len, l->rest, l->rest_len);
    return DONE;
}

HOOK void finish_unbuffered(const stream *from, uint8_t *out, const uint8_t *in, size_t len,
                            uint64_t total) {
    (void)total;
    write_digest(&from->state, in == from->buffer, out, from->out_len, in, len);
}

static const mode highway_mode = {.family = FAMILY_HIGHWAY,
                                  .state_len = sizeof(uint64_t) * HIGHWAY_WORDS,
                                  .block_len = 32,
                                  .gathers = true,
                                  .in_strips = true,
                                  .min_lane_len = 256,
                                  .end = highway_end,
                                  .finish_alike = finish_alike,
                                  .fewest_alike = 5,
                                  .most_alike = MAX_LANES,
                                  .finish_unbuffered = finish_unbuffered};

static void highway_init(stream *s, const quern_params *params) {
    uint64_t *state = s->state.wide;
    copy_bytes(state + HIGHWAY_M0, highway_start, sizeof highway_start);
    for (size_t i = 0; i < 4; i++) {
        uint64_t key = load_le64((const uint8_t *)params->key + 8 * i);
        state[HIGHWAY_V0 + i] = highway_start[i] ^ key;
        state[HIGHWAY_V1 + i] = highway_start[4 + i] ^ rotl64(key, 32);
    }
}

DEFINE_ENGINE(highway, FAMILY_HIGHWAY, FAMILY_HIGHWAY_END);

ALWAYS_INLINE void hash_with_key(uint64_t *out, size_t words, const uint8_t *key, const void *in,
                                 size_t len) {
    run_alone(FAMILY_HIGHWAY_END, &(highway_ending){key, FROM_KEY, (uint8_t *)out, 1}, in, len,
              words);
    for (size_t i = 0; i < words; i++) {
        out[i] = load_le64(out + i);
    }
}

uint64_t quern_highway64(const uint8_t key[32], const void *in, size_t len) {
    uint64_t out = 0;
    hash_with_key(&out, 1, key, in, len);
    return out;
}

void quern_highway128(uint64_t out[2], const uint8_t key[32], const void *in, size_t len) {
    hash_with_key(out, 2, key, in, len);
}

void quern_highway256(uint64_t out[4], const uint8_t key[32], const void *in, size_t len) {
    hash_with_key(out, 4, key, in, len);
}
