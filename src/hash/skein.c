/* Skein 1.3: a chain of UBI calls over the key, the configuration, the message and the output. */
#include "hash/engine.h"

enum { KEY = 0, CONFIGURATION = 4, MESSAGE = 48, OUTPUT = 63 };
#define SKEIN_LAST (1ULL << 63)

ALWAYS_INLINE uint64_t *tweak_of(const mode *m, void *state) {
    return (uint64_t *)state + m->block_len / 8;
}

ALWAYS_INLINE void begin_string(const mode *m, void *state, uint64_t type) {
    tweak_of(m, state)[0] = 0;
    tweak_of(m, state)[1] = type << 56 | SKEIN_FIRST;
}

/* The kernel will count a whole block. */
ALWAYS_INLINE void mark_last_block(const mode *m, void *state, size_t len) {
    tweak_of(m, state)[0] -= m->block_len - len;
    tweak_of(m, state)[1] |= SKEIN_LAST;
}

ALWAYS_INLINE segment end(const mode *m, const lane *l) {
    if (!l->step) {
        mark_last_block(m, l->state, l->rest_len);
        return held_block(m, l);
    }
    /* Every output block starts from the state after the message. */
    size_t index = l->step - 1;
    if (index) {
        size_t done = (index - 1) * m->block_len;
        write_le(l->out + done, l->state, 8, min_size(l->out_len - done, m->block_len));
        if (l->out_len - done <= m->block_len) {
            return DONE;
        }
        copy_bytes(l->state, spare_of(m, l), m->block_len);
    } else if (l->out_len > m->block_len) {
        copy_bytes(spare_of(m, l), l->state, m->block_len);
    }
    begin_string(m, l->state, OUTPUT);
    mark_last_block(m, l->state, 8);
    uint8_t *counter = zeroed_tail(m, l);
    store_le64(counter, index);
    return (segment){counter, 1};
}

static void chain_string(const mode *m, stream *s, uint64_t type, const uint8_t *in, size_t len) {
    uint8_t last[MAX_BLOCK] = {0};
    size_t whole = 0;
    begin_string(m, &s->state, type);
    for (; len - whole > m->block_len; whole += m->block_len) {
        run_alone(m->family, &s->state, in + whole, 1, m->block_len);
    }
    copy_short(last, in + whole, len - whole);
    mark_last_block(m, &s->state, len - whole);
    run_alone(m->family, &s->state, last, 1, m->block_len);
    wipe_bytes(last, sizeof last);
}

ALWAYS_INLINE void init(const mode *m, stream *s, const quern_params *params) {
    if (!params->key_len && s->out_len == m->block_len) {
        copy_bytes(&s->state, s->alg->iv, m->block_len);
    } else {
        uint8_t configuration[32] = {'S', 'H', 'A', '3', 1};
        store_le64(configuration + 8, (uint64_t)s->out_len * 8);
        zero_short((uint8_t *)&s->state, m->block_len);
        if (params->key_len) {
            chain_string(m, s, KEY, params->key, params->key_len);
        }
        chain_string(m, s, CONFIGURATION, configuration, sizeof configuration);
    }
    begin_string(m, &s->state, MESSAGE);
}

#define DEFINE_SKEIN(name, id, bytes)                                                              \
    HOOK segment name##_end(lane *l);                                                              \
    static const mode name##_mode = {.family = (id),                                               \
                                     .state_len = (bytes) + 16,                                    \
                                     .block_len = (bytes),                                         \
                                     .holds_last = true,                                           \
                                     .end = name##_end};                                           \
    HOOK segment name##_end(lane *l) { return end(&name##_mode, l); }                              \
    static void name##_init(stream *s, const quern_params *params) {                               \
        init(&name##_mode, s, params);                                                             \
    }                                                                                              \
    DEFINE_ENGINE(name, id, id)

DEFINE_SKEIN(skein256, FAMILY_SKEIN256, 32);
DEFINE_SKEIN(skein512, FAMILY_SKEIN512, 64);
DEFINE_SKEIN(skein1024, FAMILY_SKEIN1024, 128);
