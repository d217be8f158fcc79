#include "hash/run.h"

#include "base/bytes.h"

void quern_run_together(family id, uint8_t *const *states, const uint8_t *const *data, size_t count,
                        size_t blocks, size_t stride) {
    while (count) {
        const kernel *chosen = kernel_for(id, min_size(count, ENDLESS));
        size_t lanes = chosen->info.lanes;
        if (count < lanes) {
            uint8_t *all_states[MAX_LANES];
            const uint8_t *all_data[MAX_LANES];
            for (size_t i = 0; i < lanes; i++) {
                all_states[i] = states[i < count ? i : 0];
                all_data[i] = data[i < count ? i : 0];
            }
            chosen->run(all_states, all_data, blocks, stride);
            return;
        }
        run_full(chosen, states, data, blocks, stride);
        states += lanes;
        data += lanes;
        count -= lanes;
    }
}

/* Each group of lanes runs a block ahead of the one before. */
void quern_run_skewed(const kernel *k, uint8_t *const *states, const uint8_t *const *data,
                      size_t blocks, size_t stride) {
    enum { GROUPS = 8, MOST_LEAD = GROUPS - 1 };
    const size_t width = k->info.lanes / GROUPS;
    const size_t shared = blocks - MOST_LEAD;
    const uint8_t *places[MAX_LANES];
    for (size_t lead = 1; lead <= MOST_LEAD; lead++) {
        quern_run_together(k->family, states + lead * width, data + lead * width, width, lead,
                           stride);
    }
    for (size_t i = 0; i < k->info.lanes; i++) {
        places[i] = data[i] + i / width * stride;
    }
    k->run(states, places, shared, stride);
    for (size_t i = 0; i < k->info.lanes; i++) {
        places[i] += shared * stride;
    }
    for (size_t lead = 0; lead < MOST_LEAD; lead++) {
        quern_run_together(k->family, states + lead * width, places + lead * width, width,
                           MOST_LEAD - lead, stride);
    }
}
