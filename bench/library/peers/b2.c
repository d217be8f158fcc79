#include "peer.h"

#include <blake2.h>

/* Debian's libb2 gives each leaf of BLAKE2bp and BLAKE2sp an OpenMP thread. These stand in for the
 * OpenMP runtime and run the leaves in turn, so it gets one core and pays nothing for threads. */
#pragma GCC visibility push(default)
static int team_size, team_member;
void omp_set_num_threads(int count) { team_size = count; }
int omp_get_thread_num(void) { return team_member; }
void GOMP_parallel(void (*body)(void *), void *data, unsigned count, unsigned flags) {
    (void)flags;
    for (team_member = 0; team_member < (count ? (int)count : team_size); team_member++) {
        body(data);
    }
}
#pragma GCC visibility pop

#define VARIANT(name)                                                                              \
    static void name##_stream(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {         \
        name##_state state;                                                                        \
        if (task.key_len) {                                                                        \
            name##_init_key(&state, task.out_len, task.key, task.key_len);                         \
        } else {                                                                                   \
            name##_init(&state, task.out_len);                                                     \
        }                                                                                          \
        EACH_PIECE(name##_update(&state, in, n))                                                   \
        name##_final(&state, out, task.out_len);                                                   \
    }                                                                                              \
    static void name##_whole(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {          \
        (void)piece;                                                                               \
        name(out, in, task.key, task.out_len, len, task.key_len);                                  \
    }                                                                                              \
    static void offer_##name(void) {                                                               \
        if (task_is(#name) && may_use(QUERN_CPU_AVX2)) {                                           \
            enter((struct contender){"libb2", "stream", .one = name##_stream});                    \
            enter(                                                                                 \
                (struct contender){"libb2", "one call", .one = name##_whole, .whole_only = true}); \
        }                                                                                          \
    }                                                                                              \
    PEER(offer_##name)

VARIANT(blake2b)
VARIANT(blake2s)
VARIANT(blake2bp)
VARIANT(blake2sp)
