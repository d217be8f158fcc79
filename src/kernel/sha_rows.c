/* One SHA-2 stream. As in sha_ahead.c, vectors make the schedule, but a strip holds consecutive
 * words of one block. That costs a short message far less where a vector rotation takes three
 * steps. */
#include "kernel/kernel.h"
#include "kernel/sha_steps.h"
#include "lane/transpose.h"

enum { ROWS = 16 / STRIP_WORDS };

/* The words that lie `back` before those of row i, in a ring of the last 16. */
#define EARLIER(rows, i, back)                                                                     \
    slide_strips((rows)[((i) + (16 - (back)) / STRIP_WORDS) % ROWS],                               \
                 (rows)[((i) + (16 - (back)) / STRIP_WORDS + 1) % ROWS],                           \
                 (16 - (back)) % STRIP_WORDS * WORD_BYTES)

/* A row's later words depend on its first ones, so each pass gets NEAR more of them right. */
ALWAYS_INLINE void extend_rows(word *rows, size_t i) {
    word far = EARLIER(rows, i, FAR);
    word middle = EARLIER(rows, i, MIDDLE);
    word newest = rows[(i + ROWS - 1) % ROWS];
    word row = newest;
    FOR_EACH (pass, STRIP_WORDS / NEAR) {
        word near = NEAR == STRIP_WORDS
                        ? newest
                        : slide_strips(newest, row, (STRIP_WORDS - NEAR) * WORD_BYTES);
        row = schedule_word(rows[i], far, middle, near);
    }
    rows[i] = row;
}

ALWAYS_INLINE word with_constants(word row, size_t first, size_t i) {
    const uint8_t *constants = (const uint8_t *)(sha2_constants + first);
    return row + load_strips(&constants, 0, 16 * i);
}

ALWAYS_INLINE size_t input_index(size_t round) {
    return round / STRIP_WORDS * LANES + round % STRIP_WORDS;
}

ALWAYS_INLINE void extend_inputs(word *rows, word *inputs, size_t first, size_t i) {
    size_t row = i / STRIP_WORDS;
    if (i % STRIP_WORDS == 0) {
        extend_rows(rows, row);
        inputs[ROWS + row] = with_constants(rows[row], first + 16, row);
    }
}

#include "kernel/sha_stream.h"

KERNEL {
    scalar h[CHAIN_WORDS];
    copy_chain(h, states[0]);
    for (size_t done = 0; done < blocks; done += STRIPS) {
        word rows[ROWS];
        word inputs[ROUNDS / STRIP_WORDS];
        const uint8_t *places[STRIPS];
        size_t count =
            consecutive_places(places, STRIPS, data[0] + done * stride, blocks - done, stride);
        FOR_EACH (i, ROWS) {
            rows[i] = swap_bytes(load_strips(places, 1, 16 * i));
            inputs[i] = with_constants(rows[i], 0, i);
        }
        compress(h, (scalar *)inputs, rows);
        ROLLED for (size_t strip = 1; strip < count; strip++) {
            compress(h, (scalar *)inputs + strip * STRIP_WORDS, NULL);
        }
    }
    copy_chain(states[0], h);
}
