/* HighwayHash's update. It was designed for vectors, so here a vector holds a message's four words
 * side by side: a quad is PARTS words, or half of a 64-byte one. */
#ifndef QUERN_KERNEL_HIGHWAY_UPDATE_H
#define QUERN_KERNEL_HIGHWAY_UPDATE_H

#include "kernel/states.h"
#include "lane/word.h"

#define PARTS (LANES < 4 ? 4 / LANES : 1)
#define MESSAGES (PARTS * LANES / 4)

/* In the order of states.h. */
typedef struct {
    word v0[PARTS], v1[PARTS], m0[PARTS], m1[PARTS];
} highway;

#if LANE_BYTES

ALWAYS_INLINE word zipper(const word *v, size_t i) {
    return shuffle_bytes(v[i], each_strip(0x000f010e05020c03, 0x070806090d0a040b));
}

#else

ALWAYS_INLINE word multiply_low(word a, word b) { return (word)(uint32_t)a * (uint32_t)b; }

/* The same shuffle of a pair of words. Bytes that move equally far move together. */
ALWAYS_INLINE word zipper(const word *v, size_t i) {
    word low = v[i & 2];
    word high = v[i | 1];
    if (i % 2 == 0) {
        return ((low & 0xff000000) | (high & 0xff00000000)) >> 24 |
               ((low & 0xff0000000000) | (high & 0xff000000000000)) >> 16 | (low & 0xff0000) |
               (low & 0xff00) << 32 | (high & 0xff00000000000000) >> 8 | low << 56;
    }
    return ((high & 0xff000000) | (low & 0xff00000000)) >> 24 | (high & 0xff0000) |
           (high & 0xff0000000000) >> 16 | (high & 0xff00) << 24 | (low & 0xff000000000000) >> 8 |
           (high & 0xff) << 48 | (low & 0xff00000000000000);
}

#endif

ALWAYS_INLINE void update(highway *h, const word *packet) {
    FOR_EACH (i, PARTS) {
        h->v1[i] = settled(h->m0[i] + packet[i]) + h->v1[i];
        h->m0[i] ^= multiply_low(h->v1[i], h->v0[i] >> 32);
        h->v0[i] += h->m1[i];
        h->m1[i] ^= multiply_low(h->v0[i], h->v1[i] >> 32);
    }
    FOR_EACH (i, PARTS) {
        h->v0[i] += zipper(h->v1, i);
    }
    FOR_EACH (i, PARTS) {
        h->v1[i] += zipper(h->v0, i);
    }
}

/* Native words, from one place or, for a 64-byte word, from two. A `fresh` quad is loaded in
 * strips, since a wider load would wait for their stores. */
ALWAYS_INLINE void load_quad(word *to, const uint8_t *const *places, size_t offset, bool fresh) {
#if LANE_BYTES == 64
    (void)fresh;
    to[0] = load_halves(places[0] + offset, places[1] + offset);
#elif LANE_BYTES == 32
    if (fresh) {
        to[0] = load_strips((const uint8_t *[]){places[0], places[0] + computed(16)}, 1, offset);
    } else {
        to[0] = load_word(places[0] + offset);
    }
#else
    (void)fresh;
    FOR_EACH (i, PARTS) {
        to[i] = load_word(places[0] + offset + i * sizeof(word));
    }
#endif
}

ALWAYS_INLINE void load_packet(word *to, const uint8_t *const *places, size_t offset, bool fresh) {
#if LANE_BYTES
    load_quad(to, places, offset, fresh);
#else
    (void)fresh;
    FOR_EACH (i, 4) {
        to[i] = load_le64(places[0] + offset + 8 * i);
    }
#endif
}

ALWAYS_INLINE void load_highway(highway *h, const uint8_t *const *states, bool fresh) {
    load_quad(h->v0, states, HIGHWAY_V0 * WORD_BYTES, fresh);
    load_quad(h->v1, states, HIGHWAY_V1 * WORD_BYTES, fresh);
    load_quad(h->m0, states, HIGHWAY_M0 * WORD_BYTES, fresh);
    load_quad(h->m1, states, HIGHWAY_M1 * WORD_BYTES, fresh);
}

#endif
