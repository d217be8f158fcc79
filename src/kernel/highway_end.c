/* The rest of one HighwayHash message, of any length, and its output. Each closing packet depends
 * on the state, so these steps gain from staying in registers. */
#include "kernel/highway_start.h"
#include "kernel/highway_update.h"
#include "kernel/kernel.h"

#if LANE_BYTES
#define QUAD_WORD(quad, i) (quad)[(i) / LANES][(i) % LANES]
#else
#define QUAD_WORD(quad, i) (quad)[i]
#endif

ALWAYS_INLINE void start_from_key(highway *h, const uint8_t *key) {
    const uint8_t *start = (const uint8_t *)highway_start;
    word words[PARTS];
    load_packet(words, &key, 0);
    load_quad(h->m0, &start, 0);
    load_quad(h->m1, &start, 32);
    FOR_EACH (i, PARTS) {
        h->v0[i] = h->m0[i] ^ words[i];
        h->v1[i] = h->m1[i] ^ rotl(words[i], 32);
    }
}

/* 1 to 31 bytes. */
ALWAYS_INLINE void update_with_tail(highway *h, const uint8_t *tail, size_t len) {
    const uint64_t both_halves = 0x100000001;
    uint64_t words[4];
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
    word packet[PARTS] = {0};
    FOR_EACH (i, 4) {
        QUAD_WORD(packet, i) = words[i];
    }
    uint64_t wrapped = ((1U << len) - 1) * both_halves;
    FOR_EACH (i, PARTS) {
        h->v0[i] += len * both_halves;
        h->v1[i] = choose(splat(wrapped), h->v1[i] >> (32 - len), h->v1[i] << len);
    }
    update(h, packet);
}

ALWAYS_INLINE void update_with_own_words(highway *h) {
    word packet[PARTS];
#if LANE_BYTES == 32
    typedef uint32_t halves __attribute__((vector_size(32)));
    halves v0 = (halves)h->v0[0];
    packet[0] = (word)__builtin_shufflevector(v0, v0, 5, 4, 7, 6, 1, 0, 3, 2);
#else
    FOR_EACH (i, PARTS) {
        packet[i] = rotl(h->v0[i ^ PARTS / 2], 32);
    }
#endif
    update(h, packet);
}

ALWAYS_INLINE void output(const highway *h, uint64_t *out, size_t words) {
    word a[PARTS];
    word b[PARTS];
    FOR_EACH (i, PARTS) {
        a[i] = h->v0[i] + h->m0[i];
        b[i] = h->v1[i] + h->m1[i];
    }
    if (words == 1) {
        word sum[1] = {a[0] + b[0]};
        out[0] = QUAD_WORD(sum, 0);
    } else if (words == 2) {
        FOR_EACH (i, 2) {
            out[i] = QUAD_WORD(a, i) + QUAD_WORD(b, i + 2);
        }
    } else {
        FOR_EACH (i, 2) {
            uint64_t low = QUAD_WORD(b, 2 * i);
            uint64_t high = QUAD_WORD(b, 2 * i + 1) & UINT64_MAX >> 2;
            out[2 * i] = QUAD_WORD(a, 2 * i) ^ low << 1 ^ low << 2;
            out[2 * i + 1] =
                QUAD_WORD(a, 2 * i + 1) ^ high << 1 ^ high << 2 ^ low >> 63 ^ low >> 62;
        }
    }
}

KERNEL {
    const highway_ending *ending = (const void *)states[0];
    size_t len = blocks;
    (void)stride;
    highway h;
    if (ending->from) {
        load_highway(&h, &(const uint8_t *){(const uint8_t *)ending->from});
    } else {
        start_from_key(&h, ending->key);
    }
    size_t done = 0;
    for (; len - done >= 32; done += 32) {
        word packet[PARTS];
        load_packet(packet, data, done);
        update(&h, packet);
    }
    if (len > done) {
        update_with_tail(&h, data[0] + done, len - done);
    }
    FOR_EACH (i, 4) {
        update_with_own_words(&h);
    }
    for (size_t i = 1; i < ending->out_words; i++) {
        update_with_own_words(&h);
        update_with_own_words(&h);
    }
    output(&h, ending->out, ending->out_words);
}
