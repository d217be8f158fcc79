/* One Edon-R stream. Vector lanes prepare several consecutive blocks at once, which leaves the
 * integer units half of the work. */
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

#define TYPE word
#define TYPED(name) vector_##name
#include "kernel/edonr_steps.h"

#define TYPE scalar
#define TYPED(name) scalar_##name
#include "kernel/edonr_steps.h"

enum { FEWEST_FOR_VECTORS = 2 };

NOINLINE static void run_groups(uint8_t *const *states, const uint8_t *const *data, size_t blocks,
                                size_t stride) {
    scalar *h = (void *)states[0];
    size_t done = 0;
    while (blocks - done >= FEWEST_FOR_VECTORS) {
        word prepared[PREPARED_WORDS];
        const uint8_t *places[LANES];
        size_t count =
            consecutive_places(places, LANES, data[0] + done * stride, blocks - done, stride);
        load_le(prepared, places, 0, 16);
        vector_prepare(prepared);
        ROLLED for (size_t lane = 0; lane < count; lane++) {
            scalar_chain(h, (const scalar *)prepared + lane, LANES);
        }
        done += count;
    }
    if (done < blocks) {
        PORTABLE_KERNEL_NAME(states, &(const uint8_t *){data[0] + done * stride}, blocks - done,
                             stride);
    }
}

KERNEL {
    (blocks < FEWEST_FOR_VECTORS ? PORTABLE_KERNEL_NAME : run_groups)(states, data, blocks, stride);
}
