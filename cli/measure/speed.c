#include "measure/speed.h"

#include "measure/race.h"

#include <stdbool.h>
#include <stdlib.h>

enum {
    NS_EACH = 8000000,
    FULL_BATCH = 64,
    /* Longer messages overlap, and a batch of them fills the lanes just once. */
    MAX_SPACING = 1 << 20
};

struct work {
    const quern_alg *alg;
    quern_ctx start;
    quern_buf messages[FULL_BATCH];
    size_t count;
    uint8_t digests[FULL_BATCH * QUERN_MAX_DIGEST];
};

static void hash_plain(void *state, size_t calls) {
    struct work *work = state;
    for (size_t i = 0; i < calls; i++) {
        quern_hash(work->alg, work->digests, work->messages[0].data, work->messages[0].len);
    }
}

static void hash_keyed(void *state, size_t calls) {
    struct work *work = state;
    for (size_t i = 0; i < calls; i++) {
        quern_batch(&work->start, work->digests, work->messages, 1);
    }
}

static void hash_batch(void *state, size_t calls) {
    struct work *work = state;
    for (size_t i = 0; i < calls; i++) {
        quern_batch(&work->start, work->digests, work->messages, work->count);
    }
}

static struct speed speed_of(const struct runner *runner, size_t messages, size_t size) {
    double bytes = (double)messages * (double)size;
    return (struct speed){messages, bytes / runner->ns_per_call, runner->cycles_per_call / bytes,
                          runner->cycles_per_call};
}

static struct kernel_speed time_kernel(struct work *work, const quern_kernel *kernel,
                                       const struct cycle_clock *clock) {
    static const uint8_t key[QUERN_MAX_DIGEST] = {1};
    const quern_alg_info *info = quern_alg_describe(work->alg);
    bool keyed = info->standing == QUERN_KEYED_ONLY;
    quern_init(&work->start, work->alg,
               keyed ? &(quern_params){.key = key, .key_len = info->min_key_len} : NULL);

    size_t size = work->messages[0].len;
    size_t lanes = quern_kernel_for(work->alg, SIZE_MAX)->lanes;
    work->count = lanes > FULL_BATCH   ? FULL_BATCH
                  : size > MAX_SPACING ? lanes
                                       : FULL_BATCH / lanes * lanes;
    struct runner runners[] = {{.run = keyed ? hash_keyed : hash_plain, .state = work},
                               {.run = hash_batch, .state = work}};
    race(runners, 2, NS_EACH, clock);
    return (struct kernel_speed){kernel, speed_of(&runners[0], 1, size),
                                 speed_of(&runners[1], work->count, size)};
}

size_t time_kernels(struct kernel_speed speeds[MAX_KERNEL_SPEEDS], const quern_alg *alg,
                    size_t size, const struct cycle_clock *clock) {
    size_t spacing = size < MAX_SPACING ? size : MAX_SPACING;
    size_t total = size + (FULL_BATCH - 1) * spacing;
    uint8_t *input = malloc(total);
    if (!input) {
        return 0;
    }
    /* Pages that were never written would all be one page of zeros, always in the cache. */
    for (size_t i = 0; i < total; i++) {
        input[i] = (uint8_t)i;
    }
    struct work work = {.alg = alg};
    for (size_t i = 0; i < FULL_BATCH; i++) {
        work.messages[i] = (quern_buf){input + i * spacing, size};
    }
    size_t count = 0;
    const quern_kernel *kernel = NULL;
    for (size_t i = 0; count + 1 < MAX_KERNEL_SPEEDS && (kernel = quern_kernel_at(alg, i)); i++) {
        if (quern_kernel_pin(alg, kernel) == 0) {
            speeds[count++] = time_kernel(&work, kernel, clock);
        }
    }
    quern_kernel_pin(alg, NULL);
    speeds[count++] = time_kernel(&work, NULL, clock);
    free(input);
    return count;
}
