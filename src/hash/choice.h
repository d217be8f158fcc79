/* Which kernel runs, given the CPU and the number of live lanes. */
#ifndef QUERN_HASH_CHOICE_H
#define QUERN_HASH_CHOICE_H

#include <quern/quern.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/compiler.h"
#include "kernel/kernel.h"
#include "kernel_list.h"

typedef enum { KERNEL_FAMILIES FAMILY_COUNT } family;

enum { MAX_LANES = 64, ENDLESS = MAX_LANES + 1 /* messages enough to refill every lane */ };

typedef struct {
    quern_kernel info;
    kernel_fn *run;
    family family;
    uint16_t zen5_cost, other_cost;
} kernel;

/* Filled in on first use. Any kernel gives the right result, so relaxed order is enough. */
extern HIDDEN _Atomic(const kernel *) quern_choices[FAMILY_COUNT][ENDLESS + 1];
const kernel *quern_choose_kernel(family id, size_t live);

/* `live` is 1 to ENDLESS. The kernel may have fewer lanes than that, or more. */
ALWAYS_INLINE const kernel *kernel_for(family id, size_t live) {
    const kernel *chosen = atomic_load_explicit(&quern_choices[id][live], memory_order_relaxed);
    return LIKELY(chosen) ? chosen : quern_choose_kernel(id, live);
}

/* Whether lanes save more on two or more messages than the scheduler and its transposing cost. */
bool quern_lanes_pay(family id, size_t block_len, const quern_buf *in, size_t count);

#endif
