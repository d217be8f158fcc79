#include "hash/choice.h"

#include "base/bytes.h"
#include "base/cpu.h"
#include "hash/stream.h"

#define DECLARE(id, symbol, ...) kernel_fn symbol;
EACH_KERNEL(DECLARE)

#define ROW(id, symbol, name, lanes, features, zen5_cost, other_cost)                              \
    {{name, lanes, features}, symbol, FAMILY_##id, zen5_cost, other_cost},
static const kernel kernels[] = {EACH_KERNEL(ROW)};

_Atomic(const kernel *) quern_choices[FAMILY_COUNT][ENDLESS + 1];

static const kernel *kernel_at(family id, size_t index) {
    for (const kernel *k = kernels; k < kernels + COUNT_OF(kernels); k++) {
        if (k->family == id && index-- == 0) {
            return k;
        }
    }
    return NULL;
}

static bool runs_on(const kernel *k, unsigned profile) { return !(k->info.features & ~profile); }

static uint32_t cost_on(const kernel *k, unsigned profile) {
    return profile & CPU_SLOW_WIDE_VECTORS ? k->zen5_cost : k->other_cost;
}

/* The family's next kernel that runs here, or NULL. Its first is portable, and always runs. */
static const kernel *next_runnable(const kernel *k, unsigned profile) {
    family id = k->family;
    for (k++; k < kernels + COUNT_OF(kernels) && k->family == id; k++) {
        if (runs_on(k, profile)) {
            return k;
        }
    }
    return NULL;
}

static const kernel *cheapest_a_lane(const kernel *first, unsigned profile) {
    const kernel *best = first;
    for (const kernel *k = first; k; k = next_runnable(k, profile)) {
        if (cost_on(k, profile) * best->info.lanes < cost_on(best, profile) * k->info.lanes) {
            best = k;
        }
    }
    return best;
}

/* The first kernel of the cheapest way to advance `live` lanes by a block. */
static const kernel *cheapest_for(const kernel *first, unsigned profile, size_t live) {
    const kernel *best = first;
    uint32_t totals[MAX_LANES + 1];
    totals[0] = 0;
    for (size_t n = 1; n <= live; n++) {
        totals[n] = UINT32_MAX;
        for (const kernel *k = first; k; k = next_runnable(k, profile)) {
            uint32_t total = cost_on(k, profile) + totals[n - min_size(n, k->info.lanes)];
            if (total <= totals[n]) {
                totals[n] = total;
                best = k;
            }
        }
    }
    return best;
}

const kernel *quern_choose_kernel(family id, size_t live) {
    unsigned profile = quern_cpu_profile();
    const kernel *first = kernel_at(id, 0);
    const kernel *best =
        live == ENDLESS ? cheapest_a_lane(first, profile) : cheapest_for(first, profile, live);
    atomic_store_explicit(&quern_choices[id][live], best, memory_order_relaxed);
    return best;
}

bool quern_lanes_pay(family id, size_t block_len, const quern_buf *in, size_t count) {
    enum { FIXED_COST = 130, COST_A_LANE = 12, PLENTY = 16, LONG = 1 << 16 };
    const kernel *together = kernel_for(id, min_size(count, ENDLESS));
    const kernel *alone = kernel_for(id, 1);
    size_t lanes = together->info.lanes;
    if (lanes == 1 || count >= PLENTY || together == alone) {
        return lanes > 1;
    }
    /* The messages share the kernel for about as long as all but the longest last. */
    size_t total = 0;
    size_t longest = 0;
    for (size_t i = 0; in && i < count; i++) {
        size_t len = min_size(in[i].len, LONG);
        total += len;
        longest = len > longest ? len : longest;
    }
    size_t others = count - 1;
    size_t shared_bytes = total - longest + others * block_len;
    unsigned profile = quern_cpu_profile();
    size_t apart = min_size(count, lanes) * cost_on(alone, profile);
    size_t saved_a_block = apart - min_size(apart, cost_on(together, profile));
    return (uint64_t)saved_a_block * shared_bytes >
           (FIXED_COST + COST_A_LANE * lanes) * others * block_len;
}

static void set_choices(family id, const kernel *k) {
    for (size_t live = 1; live <= ENDLESS; live++) {
        atomic_store_explicit(&quern_choices[id][live], k, memory_order_relaxed);
    }
}

void quern_cpu_allow(unsigned features) {
    quern_cpu_set_allowed(features);
    for (family id = 0; id < FAMILY_COUNT; id++) {
        set_choices(id, NULL);
    }
}

const quern_kernel *quern_kernel_at(const quern_alg *alg, size_t index) {
    const kernel *k = kernel_at(alg->engine->family, index);
    return k ? &k->info : NULL;
}

const quern_kernel *quern_kernel_for(const quern_alg *alg, size_t messages) {
    return &kernel_for(alg->engine->family, messages ? min_size(messages, ENDLESS) : 1)->info;
}

/* The family's last kernel that needs no more than `pinned` does, and is no wider. */
static const kernel *counterpart(family id, const kernel *pinned) {
    const kernel *found = NULL;
    for (const kernel *k = kernels; pinned && k < kernels + COUNT_OF(kernels); k++) {
        if (k->family == id && runs_on(k, pinned->info.features) &&
            k->info.lanes <= pinned->info.lanes) {
            found = k;
        }
    }
    return found;
}

int quern_kernel_pin(const quern_alg *alg, const quern_kernel *wanted) {
    if (!alg) {
        return QUERN_ERR_ALG;
    }
    const kernel *k = kernel_at(alg->engine->family, 0);
    while (k && &k->info != wanted) {
        k = next_runnable(k, quern_cpu_profile());
    }
    if (wanted && !k) {
        return QUERN_ERR_UNSUPPORTED;
    }
    for (family id = alg->engine->last_family; id > alg->engine->family; id--) {
        set_choices(id, counterpart(id, k));
    }
    set_choices(alg->engine->family, k);
    return 0;
}
