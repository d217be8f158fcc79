/* Shabal. */
#include "hash/engine.h"

enum { BLOCK = 64 };

HOOK segment shabal_end(lane *l);
static const mode shabal_mode = {.family = FAMILY_SHABAL,
                                 .state_len = sizeof(uint32_t) * SHABAL_WORDS,
                                 .block_len = BLOCK,
                                 .end = shabal_end};

/* The four closing stirs equal absorbing the last block four times under one block number, since
 * each absorption adds back to B what the one before took from it. The result ends up in C. */
HOOK segment shabal_end(lane *l) {
    uint32_t *state = (void *)l->state;
    if (!l->step) {
        rest_in_tail(&shabal_mode, l)[l->rest_len] = 0x80;
        state[SHABAL_STEP] = 0;
        copy_bytes(tail_of(&shabal_mode, l) + BLOCK, tail_of(&shabal_mode, l), BLOCK);
    }
    if (l->step < 2) {
        return (segment){tail_of(&shabal_mode, l), 2};
    }
    write_le(l->out, state + SHABAL_C + 16 - l->out_len / 4, 4, l->out_len);
    return DONE;
}

static void shabal_init(stream *s, const quern_params *params) {
    (void)params;
    uint8_t prefix[2 * BLOCK];
    for (size_t i = 0; i < sizeof prefix / 4; i++) {
        store_le32(prefix + 4 * i, (uint32_t)(8 * s->out_len + i));
    }
    zero_short((uint8_t *)&s->state, shabal_mode.state_len);
    s->state.narrow[SHABAL_W] = s->state.narrow[SHABAL_W_HIGH] = UINT32_MAX;
    s->state.narrow[SHABAL_STEP] = 1;
    run_alone(FAMILY_SHABAL, &s->state, prefix, 2, BLOCK);
}

DEFINE_ENGINE(shabal, FAMILY_SHABAL, FAMILY_SHABAL);
