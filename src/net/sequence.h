/* The two-secret sequence number, for TCP's 32 bits and DCCP's 48:
 *
 *     clock + F + rekeys * 2^(bits - 4) + G mod 2^(bits - 4)
 *
 * A rekey replaces G and adds one step that is larger than any G, so the sum always rises. */
#ifndef QUERN_NET_SEQUENCE_H
#define QUERN_NET_SEQUENCE_H

#include "net/state.h"

#define TCP_EPOCH_STEP (UINT32_C(1) << 28)
#define DCCP_EPOCH_STEP (UINT64_C(1) << 44)

ALWAYS_INLINE uint64_t clock_ticks(const net_state *net, uint64_t now_ns) {
    return now_ns >> (net->tick_shift & 31);
}

/* The part that every tuple shares. */
#define SEQUENCE_BASE(clock, slot, step) ((clock) + load_key(&(slot)->rekeys) * (step))

/* A macro, so that f and g may be integers or vectors. Without a second secret, g is 0. */
#define SEQUENCE(base, f, g, step) ((base) + (f) + ((g) & ((step)-1)))

#endif
