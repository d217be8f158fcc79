/* Four BLAKE3 nodes in rows, with their input words put in order by integer loads and stores.
 * Zen 5 adds a cycle to simple vector operations while its vector scheduler is full (AMD's "Zen 5
 * Instruction Latencies"). A step's sixteen stores take as long as its chain of vector operations,
 * so the scheduler never fills, and a block takes 30% less time. */
#include "kernel/blake3_rows.h"
#include "kernel/kernel.h"

/* A vector cannot be loaded until the stores that made it have reached the cache. */
enum { STEPS = 4 * ROUNDS, LEAD = 8 };

typedef struct {
    volatile word *inputs;
    const uint8_t *blocks[STRIPS];
    size_t last;
} gathering;

/* Volatile, or the compiler would turn these back into shuffles. */
typedef volatile uint32_t piece __attribute__((aligned(1), may_alias));

ALWAYS_INLINE void gather(gathering *g, size_t step) {
    piece *to = (piece *)&g->inputs[step];
    FOR_EACH (i, LANES) {
        const piece *block = (const piece *)g->blocks[i / 4];
        to[i] = block[word_orders[step / 4][by_step[step % 4 * 4 + i % 4]]];
    }
}

HOOK void run_gathered(word *v, void *source, size_t i) {
    gathering *g = source;
    FOR_EACH (step, STEPS) {
        row_step(v, g->inputs[step], step % 4);
        FOR_EACH (lane, step + LEAD == STEPS ? STRIPS : 0) {
            g->blocks[lane] += i < g->last ? 64 : 0;
        }
        gather(g, (step + LEAD) % STEPS);
    }
}

KERNEL {
    if (blocks == 1) { /* a parent would only wait for its first stores */
        hash_nodes((const void *)states[0], stride, 1, run_shuffled, (void *)data);
        return;
    }
    volatile word inputs[STEPS];
    gathering g = {inputs, {data[0], data[1], data[2], data[3]}, blocks - 1};
    FOR_EACH (step, LEAD) {
        gather(&g, step);
    }
    hash_nodes((const void *)states[0], stride, blocks, run_gathered, &g);
}
