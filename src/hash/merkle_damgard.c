/* The hashes that pad with 0x80, zeros and the length in bits: MD5, SHA-1, SHA-2 and Edon-R. */
#include "hash/engine.h"

typedef struct {
    size_t word_len;
    bool big_endian;
    size_t length_len;  /* of the length field */
    size_t digest_len;  /* the longest */
    bool digest_is_end; /* of the state, not its start */
} md_layout;

ALWAYS_INLINE segment pad(const mode *m, md_layout layout, const lane *l) {
    uint8_t *tail = tail_of(m, l);
    size_t blocks = 1;
    if (l->rest_len >= m->block_len - layout.length_len) {
        zero_short(tail + m->block_len, m->block_len);
        blocks = 2;
    }
    if (l->rest_len < m->block_len) {
        zero_short(tail, m->block_len);
    }
    copy_short(tail, l->rest, l->rest_len);
    tail[l->rest_len] = 0x80;
    uint8_t *end = tail + blocks * m->block_len;
    if (layout.length_len == 16) {
        store_be64(end - 16, l->total >> 61);
    }
    if (layout.big_endian) {
        store_be64(end - 8, l->total << 3);
    } else {
        store_le64(end - 8, l->total << 3);
    }
    return (segment){tail, blocks};
}

/* Eight bytes at a time. Only the digests of 20 and 28 bytes end with four. */
ALWAYS_INLINE void write_be(uint8_t *out, const uint8_t *state, md_layout layout, size_t len) {
    UNROLLED for (size_t at = 0; at < layout.digest_len; at += 8) {
        uint64_t bytes = *(const uint64_t *)(const void *)(state + at);
        if (layout.word_len == 4 && !HOST_IS_BIG_ENDIAN) {
            bytes = rotl64(bytes, 32);
        }
        if (at + 8 <= layout.digest_len && (at < 24 || at + 8 <= len)) {
            store_be64(out + at, bytes);
        } else if (at <= 24) {
            store_be32(out + at, (uint32_t)(bytes >> 32));
        }
    }
}

ALWAYS_INLINE segment md_end(const mode *m, md_layout layout, const lane *l) {
    if (!l->step) {
        return pad(m, layout, l);
    }
    if (layout.big_endian) {
        write_be(l->out, l->state, layout, l->out_len);
    } else if (layout.digest_is_end) {
        write_le(l->out, l->state + m->state_len - l->out_len, layout.word_len, l->out_len);
    } else {
        write_le(l->out, l->state, layout.word_len, layout.digest_len);
    }
    return DONE;
}

#define DEFINE_MD(name, id, words, word_len, ...)                                                  \
    HOOK segment name##_end(lane *l);                                                              \
    static const mode name##_mode = {.family = (id),                                               \
                                     .state_len = (size_t)(words) * (word_len),                    \
                                     .block_len = (size_t)16 * (word_len),                         \
                                     .has_hmac = true,                                             \
                                     .gathers = true,                                              \
                                     .most_in_tail = (size_t)16 * (word_len) + 32,                 \
                                     .end = name##_end};                                           \
    HOOK segment name##_end(lane *l) {                                                             \
        return md_end(&name##_mode, (md_layout){word_len, __VA_ARGS__}, l);                        \
    }                                                                                              \
    static void name##_init(stream *s, const quern_params *params) {                               \
        (void)params;                                                                              \
        copy_bytes(&s->state, s->alg->iv, name##_mode.state_len);                                  \
    }                                                                                              \
    DEFINE_ENGINE(name, id, id)

DEFINE_MD(md5, FAMILY_MD5, MD5_WORDS, 4, false, 8, 16, false);
DEFINE_MD(sha1, FAMILY_SHA1, SHA1_WORDS, 4, true, 8, 20, false);
DEFINE_MD(sha256, FAMILY_SHA256, SHA2_WORDS, 4, true, 8, 32, false);
DEFINE_MD(sha512, FAMILY_SHA512, SHA2_WORDS, 8, true, 16, 64, false);
DEFINE_MD(edonr256, FAMILY_EDONR256, EDONR_WORDS, 4, false, 8, 32, true);
DEFINE_MD(edonr512, FAMILY_EDONR512, EDONR_WORDS, 8, false, 8, 64, true);
