/* Edon-R with a message in each lane. */
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

#define TYPE word
#define TYPED(name) name
#include "kernel/edonr_steps.h"

KERNEL {
    word h[EDONR_WORDS];
    load_state(h, states, EDONR_WORDS);
    FOR_BLOCKS (offset) {
        word prepared[PREPARED_WORDS];
        load_le(prepared, data, offset, 16);
        prepare(prepared);
        chain(h, prepared, 1);
    }
    store_state(states, h, EDONR_WORDS);
}
