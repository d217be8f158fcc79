/* The hashes that pad with 0x80, zeros and the length in bits: MD5, SHA-1, SHA-2 and Edon-R. */
#include "hash/engine.h"

typedef struct {
    size_t word_len;
    bool big_endian;
    size_t length_len;  /* of the length field */
    size_t digest_len;  /* the longest */
    bool digest_is_end; /* of the state, not its start */
} md_layout;

/* Clears the blocks of a tail that starts with `len` bytes of message, and counts them. */
ALWAYS_INLINE size_t clear_tail(const mode *m, md_layout layout, uint8_t *tail, size_t len) {
    size_t blocks = 1;
    if (len >= m->block_len - layout.length_len) {
        zero_short(tail + m->block_len, m->block_len);
        blocks = 2;
    }
    /* Stores set the pace of short batches, so what the message will cover is left. */
    const size_t half = m->block_len / 2;
    if (len < m->block_len) {
        zero_short(tail + half, half);
    }
    if (len < half) {
        zero_short(tail, half);
    }
    return blocks;
}

/* Ends a message of `total` bytes, whose last `len` go at the start of `tail`. Returns the blocks.
 */
ALWAYS_INLINE size_t pad(const mode *m, md_layout layout, uint8_t *tail, size_t len,
                         uint64_t total) {
    size_t blocks = clear_tail(m, layout, tail, len);
    tail[len] = 0x80;
    uint8_t *end = tail + blocks * m->block_len;
    if (layout.length_len == 16) {
        store_be64(end - 16, total >> 61);
    }
    if (layout.big_endian) {
        store_be64(end - 8, total << 3);
    } else {
        store_le64(end - 8, total << 3);
    }
    return blocks;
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

ALWAYS_INLINE void write_digest(const mode *m, md_layout layout, uint8_t *out, const uint8_t *state,
                                size_t len) {
    if (layout.big_endian) {
        write_be(out, state, layout, len);
    } else if (layout.digest_is_end) {
        write_le(out, state + m->state_len - len, layout.word_len, len);
    } else {
        write_le(out, state, layout.word_len, layout.digest_len);
    }
}

/* Makes the inner digest HMAC's outer message, which takes one block. */
ALWAYS_INLINE void turn_outward(const mode *m, md_layout layout, const stream *from, uint8_t *state,
                                uint8_t *tail) {
    size_t len = from->out_len;
    if (len > layout.digest_len) {
        __builtin_unreachable();
    }
    pad(m, layout, tail, len, m->block_len + len);
    write_digest(m, layout, tail, state, len);
    copy_bytes(state, &from->outer, m->state_len);
}

ALWAYS_INLINE segment md_end(const mode *m, md_layout layout, const lane *l) {
    uint8_t *tail = tail_of(m, l);
    if (!l->step) {
        size_t blocks = pad(m, layout, tail, l->rest_len, l->total);
        copy_short(tail, l->rest, l->rest_len);
        return (segment){tail, blocks};
    }
    if (l->step == 1 && l->from->hmac) {
        turn_outward(m, layout, l->from, l->state, tail);
        return (segment){tail, 1};
    }
    write_digest(m, layout, l->out, l->state, l->out_len);
    return DONE;
}

/* As `pad` and a copy of the message, for SHA-1 and SHA-256. It also runs the blocks. */
ALWAYS_INLINE void end_in_strips(const mode *m, md_layout layout, uint8_t *state,
                                 const uint8_t *rest, size_t len, uint64_t total) {
    _Alignas(64) uint8_t tail[2 * 64];
    const size_t blocks = clear_tail(m, layout, tail, len);
    const size_t last_at = len - len % STRIP;
    const size_t length_at = blocks * m->block_len - STRIP;
    const strip length = {0, __builtin_bswap64(total << 3)};
    strip last = last_strip(rest, len, 0x80);
    last.second |= last_at == length_at ? length.second : 0;
    copy_whole_strips(tail, rest, len);
    store_strip(tail + length_at, length);
    store_strip(tail + last_at, last);
    run_alone(m->family, state, tail, blocks, m->block_len);
}

ALWAYS_INLINE void finish_in_strips(const mode *m, md_layout layout, const stream *from,
                                    uint8_t *out, const uint8_t *in, size_t len, uint64_t total) {
    _Alignas(STRIP) uint8_t state[4 * SHA2_WORDS];
    copy_bytes(state, &from->state, m->state_len);
    if (len > m->most_in_tail) {
        run_alone(m->family, state, in, len / m->block_len, m->block_len);
        in += len - len % m->block_len;
        len %= m->block_len;
    }
    end_in_strips(m, layout, state, in, len, total);
    if (from->hmac) {
        uint8_t inner[sizeof state];
        const size_t inner_len = min_size(from->out_len, layout.digest_len);
        write_be(inner, state, layout, inner_len);
        copy_bytes(state, &from->outer, m->state_len);
        end_in_strips(m, layout, state, inner, inner_len, m->block_len + inner_len);
    }
    write_be(out, state, layout, from->out_len);
}

/* Messages of one length move in step, and need no scheduler. */
ALWAYS_INLINE void finish_in_step(const mode *m, md_layout layout, const stream *from, uint8_t *out,
                                  const uint8_t *const *data, size_t count, size_t len) {
    const size_t block_len = m->block_len;
    const size_t out_len = from->out_len;
    const uint64_t total = from->total + len;
    _Alignas(64) uint8_t pool[SCRATCH_POOL];
    uint8_t *states[MAX_LANES];
    const uint8_t *tails[MAX_LANES];
    if (count == 0) {
        __builtin_unreachable();
    }
    uint8_t *state_pool = pool + 2 * block_len * count;
    for (size_t i = 0; i < count; i++) {
        states[i] = copy_bytes(state_pool + i * m->state_len, &from->state, m->state_len);
    }
    size_t body_len = len > m->most_in_tail ? len / block_len * block_len : 0;
    size_t rest_len = len - body_len;
    if (body_len) {
        quern_run_together(m->family, states, data, count, body_len / block_len, block_len);
    }

    size_t blocks = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t *tail = rest_len ? pool + 2 * block_len * i : pool;
        if (rest_len || i == 0) {
            blocks = pad(m, layout, tail, rest_len, total);
        }
        if (rest_len) {
            copy_short(tail, data[i] + body_len, rest_len);
        }
        tails[i] = tail;
    }
    quern_run_together(m->family, states, tails, count, blocks, block_len);

    if (from->hmac) {
        for (size_t i = 0; i < count; i++) {
            turn_outward(m, layout, from, states[i], pool + block_len * i);
            tails[i] = pool + block_len * i;
        }
        quern_run_together(m->family, states, tails, count, 1, block_len);
    }
    for (size_t i = 0; i < count; i++) {
        write_digest(m, layout, out + i * out_len, states[i], out_len);
    }
}

/* With a state of 64 bytes or more, a second kernel call costs more than copying a block. */
#define MOST_IN_TAIL(words, word_len)                                                              \
    ((words) * (word_len) >= 64 ? (size_t)30 * (word_len)-1 : (size_t)16 * (word_len) + 32)

#define IN_STRIPS(id) ((id) == FAMILY_SHA1 || (id) == FAMILY_SHA256)

#define DEFINE_MD(name, id, words, word_len, ...)                                                  \
    HOOK segment name##_end(lane *l);                                                              \
    HOOK finish_unbuffered_fn name##_in_strips;                                                    \
    static finish_alike_fn name##_alike;                                                           \
    static const mode name##_mode = {.family = (id),                                               \
                                     .state_len = (size_t)(words) * (word_len),                    \
                                     .block_len = (size_t)16 * (word_len),                         \
                                     .gathers = true,                                              \
                                     .most_in_tail = MOST_IN_TAIL(words, word_len),                \
                                     .in_strips = IN_STRIPS(id),                                   \
                                     .finish_unbuffered = IN_STRIPS(id) ? name##_in_strips : NULL, \
                                     .end = name##_end,                                            \
                                     .finish_alike = name##_alike,                                 \
                                     .fewest_alike = 2,                                            \
                                     .most_alike =                                                 \
                                         SCRATCH_POOL / ((2 * 16 + (words)) * (word_len))};        \
    HOOK segment name##_end(lane *l) {                                                             \
        return md_end(&name##_mode, (md_layout){word_len, __VA_ARGS__}, l);                        \
    }                                                                                              \
    HOOK void name##_in_strips(const stream *from, uint8_t *out, const uint8_t *in, size_t len,    \
                               uint64_t total) {                                                   \
        finish_in_strips(&name##_mode, (md_layout){word_len, __VA_ARGS__}, from, out, in, len,     \
                         total);                                                                   \
    }                                                                                              \
    NOINLINE static void name##_alike(const stream *from, uint8_t *out,                            \
                                      const uint8_t *const *data, size_t count, size_t len) {      \
        finish_in_step(&name##_mode, (md_layout){word_len, __VA_ARGS__}, from, out, data, count,   \
                       len);                                                                       \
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
