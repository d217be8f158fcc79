/* The rest of HighwayHash messages of one length, and their output. Each closing packet depends on
 * the state, so these steps gain from staying in registers. */
#include "kernel/highway_start.h"
#include "kernel/highway_update.h"
#include "kernel/kernel.h"

#if LANE_BYTES
#define QUAD_WORD(quad, i) (quad)[(i) / LANES][(i) % LANES]
#else
#define QUAD_WORD(quad, i) (quad)[i]
#endif

ALWAYS_INLINE void start_from_key(highway *h, const uint8_t *const *keys) {
    const uint8_t *start[2] = {(const uint8_t *)highway_start, (const uint8_t *)highway_start};
    word words[PARTS];
    load_packet(words, keys, 0, false);
    load_quad(h->m0, start, 0, false);
    load_quad(h->m1, start, 32, false);
    FOR_EACH (i, PARTS) {
        h->v0[i] = h->m0[i] ^ words[i];
        h->v1[i] = h->m1[i] ^ rotl(words[i], 32);
    }
}

#if LANE_BYTES
typedef uint32_t halves __attribute__((vector_size(LANE_BYTES)));

ALWAYS_INLINE void mix_in_length(word *v0, word *v1, uint32_t len) {
    halves lens = (halves)settled((word)((halves){0} + len));
    *v0 += (word)lens;
    *v1 = (word)((halves)*v1 << lens | (halves)*v1 >> (32 - lens));
}
#else
ALWAYS_INLINE void mix_in_length(word *v0, word *v1, uint32_t len) {
    *v0 += (word)len << 32 | len;
    *v1 = (word)rotl32((uint32_t)(*v1 >> 32), len) << 32 | rotl32((uint32_t)*v1, len);
}
#endif

/* 1 to 31 bytes. */
ALWAYS_INLINE void pack_tail(uint64_t *words, const uint8_t *tail, size_t len) {
    FOR_EACH (i, 4) {
        words[i] = len >= 8 * i + 8   ? load_le64(tail + 8 * i)
                   : len >= 8 * i + 4 ? load_le32(tail + 8 * i)
                                      : 0;
    }
    if (len >= 16) {
        words[3] |= (uint64_t)load_le32(tail + len - 4) << 32;
    } else if (len % 4) {
        const uint8_t *odd = tail + len - len % 4;
        words[2] = odd[0] | (uint64_t)odd[len % 4 / 2] << 8 | (uint64_t)tail[len - 1] << 16;
    }
}

ALWAYS_INLINE void update_with_tail(highway *h, const uint8_t *const *data, size_t offset,
                                    size_t len) {
    word packet[PARTS] = {0};
    FOR_EACH (m, MESSAGES) {
        uint64_t words[4];
        pack_tail(words, data[m] + offset, len);
        FOR_EACH (i, 4) {
            QUAD_WORD(packet, 4 * m + i) = words[i];
        }
    }
    FOR_EACH (i, PARTS) {
        mix_in_length(&h->v0[i], &h->v1[i], (uint32_t)len);
    }
    update(h, packet);
}

ALWAYS_INLINE void update_with_own_words(highway *h) {
    word packet[PARTS];
#if LANE_BYTES >= 32
    static const uint32_t picks[16] = {5, 4, 7, 6, 1, 0, 3, 2, 13, 12, 15, 14, 9, 8, 11, 10};
    /* Clang would make two shuffles of a constant order. */
    packet[0] = pick_pieces(h->v0[0], settled(load_word((const uint8_t *)picks)));
#else
    FOR_EACH (i, PARTS) {
        packet[i] = rotl(h->v0[i ^ PARTS / 2], 32);
    }
#endif
    /* The same sum, with the part that arrives last added last. */
    FOR_EACH (i, PARTS) {
        word earlier = h->v1[i];
        h->v1[i] = packet[i];
        packet[i] = earlier;
    }
    update(h, packet);
}

/* For the message whose words start at `first`. */
ALWAYS_INLINE void output(const highway *h, size_t first, uint8_t *out, size_t words) {
    word a[PARTS];
    word b[PARTS];
    FOR_EACH (i, PARTS) {
        a[i] = h->v0[i] + h->m0[i];
        b[i] = h->v1[i] + h->m1[i];
    }
    if (LIKELY(words == 1)) {
        word sum[1] = {a[0] + b[0]};
        store_le64(out, QUAD_WORD(sum, first));
        return;
    }
    FOR_EACH (i, 2) {
        if (words == 2) {
            store_le64(out + 8 * i, QUAD_WORD(a, first + i) + QUAD_WORD(b, first + i + 2));
            continue;
        }
        size_t pair = first + 2 * i;
        uint64_t low = QUAD_WORD(b, pair);
        uint64_t high = QUAD_WORD(b, pair + 1) & UINT64_MAX >> 2;
        store_le64(out + 16 * i, QUAD_WORD(a, pair) ^ low << 1 ^ low << 2);
        store_le64(out + 16 * i + 8,
                   QUAD_WORD(a, pair + 1) ^ high << 1 ^ high << 2 ^ low >> 63 ^ low >> 62);
    }
}

/* Returns the bytes in them. */
ALWAYS_INLINE size_t take_packets(highway *h, const uint8_t *const *data, size_t len, bool fresh) {
    FOR_EACH (w, WAYS - 1) {
        h[w + 1] = h[0];
    }
    size_t done = 0;
    for (; len - done >= 32; done += 32) {
        FOR_WAYS (w) {
            word packet[PARTS];
            load_packet(packet, data + w * MESSAGES, done, fresh);
            update(&h[w], packet);
        }
    }
    return done;
}

KERNEL {
    const highway_ending *ending = (const void *)states[0];
    const uint8_t *starts[2] = {ending->start, ending->start};
    const size_t len = blocks;
    const size_t out_words = stride;
    highway h[WAYS];
    size_t done = 0;
    if (LIKELY(ending->start_kind == FROM_KEY)) {
        start_from_key(h, starts);
        done = take_packets(h, data, len, false);
    } else if (LANE_BYTES == 32 && ending->start_kind == FROM_FRESH_STATE) {
        load_highway(h, starts, true);
        done = take_packets(h, data, len, true);
    } else {
        load_highway(h, starts, false);
        done = take_packets(h, data, len, false);
    }
    if (len > done) {
        FOR_WAYS (w) {
            update_with_tail(&h[w], data + w * MESSAGES, done, len - done);
        }
    }
    FOR_EACH (i, (size_t)4 * WAYS) {
        update_with_own_words(&h[i % WAYS]);
    }
    for (size_t more = 1; UNLIKELY(more < out_words); more++) {
        FOR_EACH (i, (size_t)2 * WAYS) {
            update_with_own_words(&h[i % WAYS]);
        }
    }
    uint8_t *out = ending->out;
    const size_t live = ending->live;
    FOR_EACH (lane, WAYS * MESSAGES) {
        if (lane == 0 || lane < live) {
            output(&h[lane / MESSAGES], lane % MESSAGES * 4, out + 8 * out_words * lane, out_words);
        }
    }
}
