/* Moves words between LANES places in memory and the lanes of vectors. */
#ifndef QUERN_LANE_TRANSPOSE_H
#define QUERN_LANE_TRANSPOSE_H

#include "lane/word.h"

/* The address may lie past the buffer, where pointer arithmetic may not go. */
ALWAYS_INLINE void prefetch(const uint8_t *base, size_t offset) {
    __builtin_prefetch(
        (const void *)((uintptr_t)base + offset)); // NOLINT(performance-no-int-to-ptr)
}

/* Hardware prefetchers follow fewer streams than there are lanes. A kernel calls this at each of
 * `steps` points in a block: requests made all at once would wait for each other. Each looks a
 * different way ahead, or lanes that lie a power of two apart would all ask for one cache set. */
ALWAYS_INLINE void prefetch_share(const uint8_t *const *data, size_t offset, size_t block_len,
                                  size_t step, size_t steps) {
    const size_t lanes = LANES * WAYS;
    const size_t share = lanes >= 8 ? (lanes + steps - 1) / steps : 0;
    FOR_EACH (i, share) {
        FOR_EACH (line, (block_len + 63) / 64) {
            prefetch(data[(step * share + i) % lanes], offset + 2 * block_len + 64 * (i + line));
        }
    }
}

#if LANE_BYTES

/* Gives each of `count` places one of a message's next blocks, and returns how many there were. */
ALWAYS_INLINE size_t consecutive_places(const uint8_t **places, size_t count, const uint8_t *first,
                                        size_t blocks, size_t stride) {
    FOR_EACH (i, count) {
        places[i] = i < blocks ? first + i * stride : first;
    }
    return min_size(blocks, count);
}

#define STRIP_WORDS (16 / WORD_BYTES)
#define STRIPS ((size_t)LANE_BYTES / 16)

/* Transposes the square of words in each strip of STRIP_WORDS vectors. */
ALWAYS_INLINE void transpose_in_strips(word *to, const word *from) {
#if WORD_BITS == 32
    word low[2] = {zip_low32(from[0], from[1]), zip_low32(from[2], from[3])};
    word high[2] = {zip_high32(from[0], from[1]), zip_high32(from[2], from[3])};
    to[0] = zip_low64(low[0], low[1]);
    to[1] = zip_high64(low[0], low[1]);
    to[2] = zip_low64(high[0], high[1]);
    to[3] = zip_high64(high[0], high[1]);
#else
    to[0] = zip_low64(from[0], from[1]);
    to[1] = zip_high64(from[0], from[1]);
#endif
}

/* Transposes the square of strips in STRIPS vectors. */
ALWAYS_INLINE void transpose_strips(word *rows) {
#if LANE_BYTES > 16
    FOR_EACH (stage, STRIPS / 2) {
        word next[STRIPS];
        FOR_EACH (i, STRIPS / 2) {
            next[i] = even_strips(rows[2 * i], rows[2 * i + 1]);
            next[i + STRIPS / 2] = odd_strips(rows[2 * i], rows[2 * i + 1]);
        }
        FOR_EACH (i, STRIPS) {
            rows[i] = next[i];
        }
    }
#else
    (void)rows;
#endif
}

/* LANES words from each place. It reads a cache line once, which matters when places that lie a
 * power of two apart evict each other. */
ALWAYS_INLINE void load_square(word *to, const uint8_t *const *places, size_t offset) {
    word strips[STRIPS][STRIP_WORDS];
    FOR_EACH (i, STRIP_WORDS) {
        word rows[STRIPS];
        FOR_EACH (s, STRIPS) {
            rows[s] = load_word(places[s * STRIP_WORDS + i] + offset);
        }
        transpose_strips(rows);
        FOR_EACH (s, STRIPS) {
            strips[s][i] = rows[s];
        }
    }
    FOR_EACH (s, STRIPS) {
        transpose_in_strips(to + s * STRIP_WORDS, strips[s]);
    }
}

/* STRIP_WORDS words from each place. */
ALWAYS_INLINE void load_column(word *to, const uint8_t *const *places, size_t offset) {
    word rows[STRIP_WORDS];
    FOR_EACH (i, STRIP_WORDS) {
        rows[i] = load_strips(places + i, STRIP_WORDS, offset);
    }
    transpose_in_strips(to, rows);
}

/* A state's size is a multiple of 16 bytes. It is loaded in strips, since that is how other code
 * writes it, and a wider load would wait for those stores to retire. */
ALWAYS_INLINE void load_state(word *to, uint8_t *const *states, size_t count) {
    FOR_EACH (i, count / STRIP_WORDS) {
        load_column(to + i * STRIP_WORDS, (const uint8_t *const *)states, 16 * i);
    }
}

/* The reverse of load_square. */
ALWAYS_INLINE void store_square(uint8_t *const *places, size_t offset, const word *from) {
    word strips[STRIPS][STRIP_WORDS];
    FOR_EACH (s, STRIPS) {
        transpose_in_strips(strips[s], from + s * STRIP_WORDS);
    }
    FOR_EACH (i, STRIP_WORDS) {
        word rows[STRIPS];
        FOR_EACH (s, STRIPS) {
            rows[s] = strips[s][i];
        }
        transpose_strips(rows);
        FOR_EACH (s, STRIPS) {
            store_word(places[s * STRIP_WORDS + i] + offset, rows[s]);
        }
    }
}

ALWAYS_INLINE void store_state(uint8_t *const *states, const word *from, size_t count) {
    /* A copy, or each store might change the pointers for all that the compiler knows. */
    uint8_t *places[LANES];
    FOR_EACH (i, LANES) {
        places[i] = states[i];
    }
    FOR_EACH (i, count / LANES) {
        store_square(places, i * LANE_BYTES, from + i * LANES);
    }
    FOR_EACH (i, count % LANES / STRIP_WORDS) {
        size_t done = count / LANES * LANES + i * STRIP_WORDS;
        word rows[STRIP_WORDS];
        transpose_in_strips(rows, from + done);
        FOR_EACH (r, STRIP_WORDS) {
            store_strips(places + r, STRIP_WORDS, done * WORD_BYTES, rows[r]);
        }
    }
}

ALWAYS_INLINE void store_le(uint8_t *const *places, const word *from, size_t count) {
    store_state(places, from, count);
}

/* Reads `count` little-endian words from each place, and no byte beyond them. */
ALWAYS_INLINE void load_le(word *to, const uint8_t *const *places, size_t offset, size_t count) {
    size_t done = count / LANES * LANES;
    FOR_EACH (i, count / LANES) {
        load_square(to + i * LANES, places, offset + i * LANE_BYTES);
    }
    FOR_EACH (i, count % LANES / STRIP_WORDS) {
        load_column(to + done + i * STRIP_WORDS, places, offset + done * WORD_BYTES + 16 * i);
    }
    FOR_EACH (i, count % STRIP_WORDS) {
        word gathered = {0};
        FOR_EACH (lane, LANES) {
            const uint8_t *from = places[lane] + offset + (count - 1 - i) * WORD_BYTES;
            gathered[lane] = BY_WORD_SIZE(load_le32, load_le64)(from);
        }
        to[count - 1 - i] = gathered;
    }
}

ALWAYS_INLINE void load_be(word *to, const uint8_t *const *places, size_t offset, size_t count) {
    load_le(to, places, offset, count);
    FOR_EACH (i, count) {
        to[i] = swap_bytes(to[i]);
    }
}

#else

ALWAYS_INLINE void load_state(word *to, uint8_t *const *states, size_t count) {
    const word *from = (const void *)states[0];
    FOR_EACH (i, count) {
        to[i] = from[i];
    }
}

ALWAYS_INLINE void store_state(uint8_t *const *states, const word *from, size_t count) {
    word *to = (void *)states[0];
    FOR_EACH (i, count) {
        to[i] = from[i];
    }
}

ALWAYS_INLINE void store_le(uint8_t *const *places, const word *from, size_t count) {
    FOR_EACH (i, count) {
        BY_WORD_SIZE(store_le32, store_le64)(places[0] + i * WORD_BYTES, from[i]);
    }
}

ALWAYS_INLINE void load_le(word *to, const uint8_t *const *places, size_t offset, size_t count) {
    const uint8_t *from = places[0] + offset;
    FOR_EACH (i, count) {
        to[i] = BY_WORD_SIZE(load_le32, load_le64)(from + i * WORD_BYTES);
    }
}

ALWAYS_INLINE void load_be(word *to, const uint8_t *const *places, size_t offset, size_t count) {
    const uint8_t *from = places[0] + offset;
    FOR_EACH (i, count) {
        to[i] = BY_WORD_SIZE(load_be32, load_be64)(from + i * WORD_BYTES);
    }
}

#endif

#endif
