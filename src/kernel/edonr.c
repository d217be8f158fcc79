/* Edon-R with a message in each lane. */
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

#define TYPE word
#define TYPED(name) name
#include "kernel/edonr_steps.h"

/* As prefetch_share, whose nested loops keep GCC from holding this kernel's arrays in registers. */
ALWAYS_INLINE void prefetch_third(const uint8_t *const *data, size_t offset, size_t third) {
    FOR_EACH (lane, LANES >= 8 ? LANES : 0) {
        if (3 * lane / LANES == third) {
            prefetch(data[lane], offset + 256);
            if (WORD_BITS == 64) {
                prefetch(data[lane], offset + 256 + 64);
            }
        }
    }
}

KERNEL {
    word h[EDONR_WORDS];
    load_state(h, states, EDONR_WORDS);
    FOR_BLOCKS (offset) {
        word prepared[PREPARED_WORDS];
        load_le(prepared, data, offset, 16);
        prefetch_third(data, offset, 0);
        prepare(prepared);
        prefetch_third(data, offset, 1);
        chain(h, prepared, 1);
        prefetch_third(data, offset, 2);
    }
    store_state(states, h, EDONR_WORDS);
}
