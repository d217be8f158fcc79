/* BLAKE2b and BLAKE2s. */
#include "hash/blake2.h"

#include "hash/engine.h"

ALWAYS_INLINE void init(const mode *m, stream *s, const quern_params *params) {
    blake2_start(&s->state, m->block_len / 16, params, s->out_len,
                 (blake2_place){.fanout = 1, .depth = 1});
    if (params->key_len) {
        blake2_key_block(s->buffer, m->block_len, params);
        s->buffered = (uint32_t)m->block_len;
    }
}

#define DEFINE_BLAKE2(name, id, word_len)                                                          \
    HOOK segment name##_end(lane *l);                                                              \
    static const mode name##_mode = BLAKE2_MODE(id, word_len, name##_end);                         \
    HOOK segment name##_end(lane *l) { return blake2_end(&name##_mode, l, l->from->last_node); }   \
    static void name##_init(stream *s, const quern_params *params) {                               \
        init(&name##_mode, s, params);                                                             \
    }                                                                                              \
    DEFINE_ENGINE(name, id, id)

DEFINE_BLAKE2(blake2b, FAMILY_BLAKE2B, 8);
DEFINE_BLAKE2(blake2s, FAMILY_BLAKE2S, 4);
