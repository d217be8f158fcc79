/* Calls to the chosen kernels. */
#ifndef QUERN_HASH_RUN_H
#define QUERN_HASH_RUN_H

#include "hash/choice.h"

void quern_run_skewed(const kernel *k, uint8_t *const *states, const uint8_t *const *data,
                      size_t blocks, size_t stride);

/* Runs a kernel with no idle lane. Lanes that lie whole pages apart would all need the same cache
 * sets at the same time, and the widest kernels have more lanes than a set has ways. */
ALWAYS_INLINE void run_full(const kernel *k, uint8_t *const *states, const uint8_t *const *data,
                            size_t blocks, size_t stride) {
    enum { CROWD = 32, LONG_RUN = 1024, PAGE = 4096 };
    if (UNLIKELY(blocks >= LONG_RUN && k->info.lanes >= CROWD &&
                 ((uintptr_t)data[1] - (uintptr_t)data[0]) % PAGE == 0)) {
        quern_run_skewed(k, states, data, blocks, stride);
    } else {
        k->run(states, data, blocks, stride);
    }
}

/* Advances `count` states by the same number of blocks. */
void quern_run_together(family id, uint8_t *const *states, const uint8_t *const *data, size_t count,
                        size_t blocks, size_t stride);

ALWAYS_INLINE void run_alone(family id, void *state, const uint8_t *data, size_t blocks,
                             size_t stride) {
    uint8_t *states[1] = {state};
    const kernel *chosen = atomic_load_explicit(&quern_choices[id][1], memory_order_relaxed);
    if (LIKELY(chosen && chosen->info.lanes == 1)) {
        chosen->run(states, &data, blocks, stride);
    } else {
        quern_run_together(id, states, &data, 1, blocks, stride);
    }
}

#endif
