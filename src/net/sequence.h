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

/* The part that every tuple shares. */
#define SEQUENCE_BASE(net, slot, now_ns, step)                                                     \
    (((now_ns) >> ((net)->tick_shift & 31)) + load_shared(&(slot)->rekeys) * (uint64_t)(step))

/* A macro, so that f and g may be integers or vectors. Without a second secret, g is 0. */
#define SEQUENCE(base, f, g, step) ((base) + (f) + ((g) & ((step)-1)))

#endif
