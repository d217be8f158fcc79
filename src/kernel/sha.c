/* SHA-1 and SHA-2 with a message in each lane. */
#include "kernel/kernel.h"
#include "lane/transpose.h"

#if VARIANT == 1
#include "kernel/sha1_steps.h"
#else
#include "kernel/sha2_steps.h"
#endif

typedef struct {
    word v[CHAIN_WORDS];
    word schedule[16];
} working;

/* `first` is a multiple of PERIOD. */
ALWAYS_INLINE void run_round(working *ways, size_t first, size_t i, bool extend) {
    FOR_WAYS (w) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the macro serves several word sizes
        ROUND(word, ways[w].v, i, settled(ways[w].schedule[i % 16] + round_constant(first, i)));
        if (extend) {
            extend_schedule(ways[w].schedule, i + 16);
        }
    }
}

KERNEL {
    /* Where the rounds repeat, a loop keeps the code within the decoded-instruction cache. */
    enum { LAST = ROUNDS - PERIOD };
    word h[WAYS][STATE_WORDS];
    FOR_WAYS (w) {
        load_state(h[w], states + w * LANES, STATE_WORDS);
    }
    FOR_BLOCKS (offset) {
        working ways[WAYS];
        FOR_WAYS (w) {
            load_be(ways[w].schedule, data + w * LANES, offset, 16);
            FOR_EACH (i, CHAIN_WORDS) {
                ways[w].v[i] = h[w][i];
            }
        }
        ROLLED for (size_t first = 0; first != LAST; first += PERIOD) {
            FOR_EACH (i, PERIOD) {
                run_round(ways, first, i, true);
            }
        }
        FOR_EACH (i, PERIOD) {
            if (WAYS == 1) {
                prefetch_share(data, offset, 16 * WORD_BYTES, i, PERIOD);
            }
            run_round(ways, LAST, i, i + 16 < PERIOD);
        }
        FOR_WAYS (w) {
            FOR_EACH (i, CHAIN_WORDS) {
                h[w][i] += ways[w].v[i];
            }
        }
    }
    FOR_WAYS (w) {
        store_state(states + w * LANES, h[w], STATE_WORDS);
    }
}
