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

enum { FEWEST_FOR_VECTORS = 3 };

KERNEL {
    scalar *h = (void *)states[0];
    size_t done = 0;
    while (blocks - done >= FEWEST_FOR_VECTORS) {
        word prepared[PREPARED_WORDS];
        const uint8_t *places[LANES];
        size_t count = consecutive_places(places, data[0] + done * stride, blocks - done, stride);
        load_le(prepared, places, 0, 16);
        vector_prepare(prepared);
        ROLLED for (size_t lane = 0; lane < count; lane++) {
            scalar_chain(h, (const scalar *)prepared + lane, LANES);
        }
        done += count;
    }
    for (; done < blocks; done++) {
        scalar prepared[PREPARED_WORDS];
        FOR_EACH (i, 16) {
            prepared[i] =
                BY_WORD_SIZE(load_le32, load_le64)(data[0] + done * stride + i * WORD_BYTES);
        }
        scalar_prepare(prepared);
        scalar_chain(h, prepared, 1);
    }
}
