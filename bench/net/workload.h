/* What the identifier benchmarks share: inputs that stay in the cache, and a way to compare. */
#ifndef QUERN_BENCH_NET_WORKLOAD_H
#define QUERN_BENCH_NET_WORKLOAD_H

#include <quern/net.h>
#include <stdbool.h>

enum { ITEMS = 256, BURST = 64, LONGEST_ITEM = sizeof(quern_syn6) };

struct workload {
    quern_net net;
    quern_rng rng;
    size_t burst;
    size_t item_len;
    uint32_t secret[16];
    uint32_t in[ITEMS * LONGEST_ITEM / 4];

    uint32_t check;
    int errors;
};

typedef void run_fn(void *workload, size_t calls);

/* Defines a run_fn. The statement sees the workload `w`, the first item `in` of the next burst of
 * `n`, room `out` for the results, and the time `now`. */
#define RUN(name, statement)                                                                       \
    static void name(void *state, size_t calls) {                                                  \
        struct workload *w = state;                                                                \
        const size_t n = w->burst;                                                                 \
        const size_t step = n * w->item_len;                                                       \
        const char *last = (const char *)w->in + (ITEMS - n) * w->item_len;                        \
        const uint64_t now = 1000000000;                                                           \
        uint64_t out[BURST];                                                                       \
        uint32_t check = 0;                                                                        \
        int errors = 0;                                                                            \
        for (const char *next = (const char *)w->in; calls > 0; calls--) {                         \
            const void *in = next;                                                                 \
            next = next + step > last ? (const char *)w->in : next + step;                         \
            (void)in, (void)out, (void)now;                                                        \
            statement;                                                                             \
        }                                                                                          \
        w->check += check;                                                                         \
        w->errors |= errors;                                                                       \
    }

/* Returns false if the backend does not run here. */
bool workload_open(struct workload *w, quern_net_backend backend, size_t item_len, size_t burst);

struct comparison {
    const char *table, *row, *column;
    run_fn *ours;
    const char *peer;
    run_fn *theirs; /* always called for one item at a time */
    double target;
};

/* Prints a cell, in nanoseconds an item. Exits if a call failed. */
void compare(struct workload *w, struct comparison comparison);

#endif
