/* SHA-1 and SHA-2 with a message in each lane. */
#include "kernel/kernel.h"
#include "kernel/sha_steps.h"
#include "lane/transpose.h"

#if WAYS == 1

/* `first` is a multiple of PERIOD. */
ALWAYS_INLINE void run_round(word *v, word *schedule, size_t first, size_t i, bool extend) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the macro serves several word sizes
    ROUND(word, v, i, settled(schedule[i % 16] + round_constant(first, i)));
    if (extend) {
        extend_schedule(schedule, i + 16);
    }
}

ALWAYS_INLINE void run_rounds(word v[1][CHAIN_WORDS], const uint8_t *const *data, size_t offset) {
    enum { LAST = ROUNDS - PERIOD };
    word schedule[16];
    load_be(schedule, data, offset, 16);
    ROLLED for (size_t first = 0; first != LAST; first += PERIOD) {
        FOR_EACH (i, PERIOD) {
            run_round(v[0], schedule, first, i, true);
        }
    }
    FOR_EACH (i, PERIOD) {
        if (i % (PERIOD / LANES) == 0) {
            prefetch_share(data, offset, 16 * WORD_BYTES, i / (PERIOD / LANES), LANES);
        }
        run_round(v[0], schedule, LAST, i, i + 16 < PERIOD);
    }
}

#else

/* Several schedules do not fit in the registers. Loads would then set the pace, so each schedule's
 * words stay in a register while they are among the oldest or the newest in use. */
typedef struct {
    word oldest[CHAIN_WORDS], newest[CHAIN_WORDS];
} window;

/* `schedule` has moved on by `first` words. */
ALWAYS_INLINE void run_round(word *v, window *held, word *schedule, size_t first, size_t i) {
    word input = held->oldest[i % CHAIN_WORDS];
    word far = schedule[i + 16 - FAR];
    KEEP_IN_REGISTER(far);
    held->oldest[(i + 16 - FAR) % CHAIN_WORDS] = far;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the macro serves several word sizes
    ROUND(word, v, i, settled(input + round_constant(first, i)));
    if (i + 16 < ROUNDS) {
        schedule[i + 16] = held->newest[(i + 16) % CHAIN_WORDS] = schedule_word(
            input, far, schedule[i + 16 - MIDDLE], held->newest[(i + 16 - NEAR) % CHAIN_WORDS]);
    }
}

ALWAYS_INLINE void run_rounds(word v[WAYS][CHAIN_WORDS], const uint8_t *const *data,
                              size_t offset) {
    word schedules[WAYS][ROUNDS + 16 - FAR]; /* the last are loaded, and never used */
    window held[WAYS];
    FOR_EACH_ROLLED (w, WAYS) {
        load_be(schedules[w], data + w * LANES, offset, 16);
    }
    FOR_WAYS (w) {
        FOR_EACH (i, 16 - FAR) {
            held[w].oldest[i] = schedules[w][i];
            schedules[w][ROUNDS + i] = splat(0);
        }
        FOR_EACH (i, NEAR) {
            held[w].newest[(15 - i) % CHAIN_WORDS] = schedules[w][15 - i];
        }
    }
    FOR_EACH (stage, COUNT_OF(stages) - 1) {
        const size_t start = stages[stage];
        FOR_EACH_ROLLED (turn, (stages[stage + 1] - start) / CHAIN_WORDS) {
            const size_t first = turn * CHAIN_WORDS;
            prefetch_share(data, offset, 16 * WORD_BYTES, start / CHAIN_WORDS + turn,
                           ROUNDS / CHAIN_WORDS);
            FOR_EACH (i, CHAIN_WORDS) {
                FOR_WAYS (w) {
                    run_round(v[w], &held[w], schedules[w] + first, first, start + i);
                }
            }
        }
    }
}

#endif

KERNEL {
    word h[WAYS][STATE_WORDS];
    FOR_WAYS (w) {
        load_state(h[w], states + w * LANES, STATE_WORDS);
    }
    FOR_BLOCKS (offset) {
        word v[WAYS][CHAIN_WORDS];
        FOR_WAYS (w) {
            FOR_EACH (i, CHAIN_WORDS) {
                v[w][i] = h[w][i];
            }
        }
        run_rounds(v, data, offset);
        FOR_WAYS (w) {
            FOR_EACH (i, CHAIN_WORDS) {
                h[w][i] += v[w][i];
            }
        }
    }
    FOR_WAYS (w) {
        store_state(states + w * LANES, h[w], STATE_WORDS);
    }
}
