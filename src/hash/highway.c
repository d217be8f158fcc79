/* HighwayHash. */
#include "hash/mode.h"
#include "kernel/highway_start.h"

ALWAYS_INLINE void complete(highway_ending ending, const uint8_t *in, size_t len) {
    run_alone(FAMILY_HIGHWAY_END, &ending, in, len, 1);
}

ALWAYS_INLINE void write_digest(const void *state, uint8_t *out, size_t out_len, const uint8_t *in,
                                size_t len) {
    uint64_t words[4];
    complete((highway_ending){state, NULL, words, out_len / 8}, in, len);
    for (size_t i = 0; i < 4 && 8 * i < out_len; i++) {
        store_le64(out + 8 * i, words[i]);
    }
}

HOOK segment highway_end(lane *l) {
    write_digest(l->state, l->out, l->out_len, l->rest, l->rest_len);
    return DONE;
}

HOOK void finish_unbuffered(const stream *from, uint8_t *out, const uint8_t *in, size_t len,
                            uint64_t total) {
    (void)total;
    write_digest(&from->state, out, from->out_len, in, len);
}

static const mode highway_mode = {.family = FAMILY_HIGHWAY,
                                  .state_len = sizeof(uint64_t) * HIGHWAY_WORDS,
                                  .block_len = 32,
                                  .gathers = true,
                                  .min_lane_len = 256,
                                  .end = highway_end,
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

uint64_t quern_highway64(const uint8_t key[32], const void *in, size_t len) {
    uint64_t out = 0;
    complete((highway_ending){NULL, key, &out, 1}, in, len);
    return out;
}

void quern_highway128(uint64_t out[2], const uint8_t key[32], const void *in, size_t len) {
    complete((highway_ending){NULL, key, out, 2}, in, len);
}

void quern_highway256(uint64_t out[4], const uint8_t key[32], const void *in, size_t len) {
    complete((highway_ending){NULL, key, out, 4}, in, len);
}
