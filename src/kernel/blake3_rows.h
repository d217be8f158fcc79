/* As blake3_nodes.c, for four lanes. A lane is a strip, which holds a row of the working words.
 * The four columns then take one instruction, and never wait for each other's rotations. */
#ifndef QUERN_KERNEL_BLAKE3_ROWS_H
#define QUERN_KERNEL_BLAKE3_ROWS_H

#include "kernel/blake_rounds.h"
#include "kernel/states.h"

/* A round has four steps, and these are their places in its word order. Row B is the one that each
 * step waits for, so the other rows turn to meet it, and the diagonals come one place later. */
static const uint8_t by_step[16] = {0, 2, 4, 6, 1, 3, 5, 7, 14, 8, 10, 12, 15, 9, 11, 13};

ALWAYS_INLINE void row_step(word *v, word input, size_t step) {
    half_mix(v, 1, 0, step % 2, &input, &(uint8_t){0});
    if (step % 2) {
        v[A] = step == 1 ? turn_strips(v[A], 3) : turn_strips(v[A], 1);
        v[C] = step == 1 ? turn_strips(v[C], 1) : turn_strips(v[C], 3);
        v[D] = turn_strips(v[D], 2);
    }
}

/* The counter, the block's length and the flags. */
ALWAYS_INLINE word last_row(const blake3_queue *queue, size_t first) {
    static const uint32_t block_lens[4] = {64, 64, 64, 64};
    static const uint8_t by_lane[16] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    const uint8_t *columns[4] = {
        (const uint8_t *)(queue->counters + first), (const uint8_t *)(queue->high_counters + first),
        (const uint8_t *)block_lens, (const uint8_t *)(queue->flags + first)};
    return pick_pieces(load_strips(columns, 1, 0), widen_bytes(by_lane));
}

/* All rounds of block i. */
typedef void rounds_fn(word *v, void *source, size_t i);

/* With vector shuffles to put the input words in order. `source` is the lanes' data. */
HOOK void run_shuffled(word *v, void *source, size_t i) {
    const uint8_t *const *data = source;
    word block[STRIPS];
    FOR_EACH (lane, STRIPS) {
        block[lane] = load_word(data[lane] + 64 * i);
    }
    FOR_ROUNDS (round) {
        word picks = pick_pieces(widen_bytes(word_orders[round]), widen_bytes(by_step));
        word inputs[STRIPS];
        FOR_EACH (lane, STRIPS) {
            inputs[lane] = pick_pieces(block[lane], picks);
        }
        transpose_strips(inputs);
        FOR_EACH (step, 4) {
            row_step(v, inputs[step], step);
        }
    }
}

ALWAYS_INLINE void hash_nodes(const blake3_queue *queue, size_t first, size_t blocks,
                              rounds_fn *run_rounds, void *source) {
    const word iv = each_strip(sha256_iv[0] | (uint64_t)sha256_iv[1] << 32,
                               sha256_iv[2] | (uint64_t)sha256_iv[3] << 32);
    const word counters = last_row(queue, first);
    word v[4] = {load_strips(queue->keys + first, 1, 0), load_strips(queue->keys + first, 1, 16)};
    for (size_t i = 0; i < blocks; i++) {
        v[C] = iv;
        v[D] = counters | each_strip(0, (uint64_t)blake3_place(i, blocks) << 32);
        run_rounds(v, source, i);
        v[A] ^= v[C];
        v[B] ^= v[D];
    }
    store_strips(queue->nodes + first, 1, 0, v[A]);
    store_strips(queue->nodes + first, 1, 16, v[B]);
}

#endif
