/* The inside of a quern_net, and how readers use it without a lock.
 *
 * What a rekey changes lives in two slots. A writer fills the idle one, makes it the live one, and
 * then raises `version`. A reader never waits: it computes from the live slot, and starts again if
 * the version has moved meanwhile. */
#ifndef QUERN_NET_STATE_H
#define QUERN_NET_STATE_H

#include <stdbool.h>

#include "net/kernel.h"
#include "net/shared.h"

enum { FIXED_SIDE, EPOCH_SIDE };

/* The first byte of the nonce that derives a key. Hosts that share cookies depend on these. */
enum { USE_COOKIE, USE_PORT, USE_ID, USE_DCCP, USE_TCP, USE_DCCP_EPOCH, USE_TCP_EPOCH };

typedef struct {
    key_pair tcp[FAMILIES];                      /* sides: fixed and epoch */
    uint32_t prehashed[STATE_ROWS * ROW_STRIDE]; /* tcp[IPV6] after absorbing laddr */
    uint32_t laddr[4];                           /* its bytes are in wire order */
    uint32_t rekeys;
    uint32_t padding[3];
    key_pair dccp; /* the epoch's; sides: the families */
} key_slot;

typedef struct __attribute__((may_alias)) net_state {
    key_slot slots[2];
    key_pair fixed[USE_TCP]; /* by use; sides: the families */

    uint32_t version;
    uint32_t live_slot;    /* its offset in bytes */
    uint32_t rekey_due[2]; /* a time, low half first; 0 until the ISN has its keys */
    uint32_t has_fixed_keys;
    uint32_t lock;
    uint32_t entropy_failures;

    /* Constant after quern_net_init. */
    uint8_t backend, isn_mode, tick_shift, cookie_data_bits;
    bool has_cookie_secret;
    tcp_few_fn *tcp_one[FAMILIES];
    const net_kernel *narrow, *wide;
    quern_entropy_fn entropy;
    void *entropy_arg;
} net_state;

_Static_assert(sizeof(net_state) <= sizeof(quern_net), "quern_net is too small");

ALWAYS_INLINE net_state *state_of(quern_net *net) { return (net_state *)net; }

ALWAYS_INLINE const net_kernel *kernel_for(const net_state *net, size_t n) {
    return n >= MIN_WIDE_BURST ? net->wide : net->narrow;
}

ALWAYS_INLINE const key_slot *begin_read(const net_state *net, uint32_t *version) {
    *version = load_acquire(&net->version);
    return (const key_slot *)((const uint8_t *)net->slots + load_acquire(&net->live_slot));
}

ALWAYS_INLINE bool read_is_stale(const net_state *net, uint32_t version) {
    shared_fence(__ATOMIC_ACQUIRE);
    return UNLIKELY(load_shared(&net->version) != version);
}

/* The halves can be torn, which moves a rekey by one call at most: the writer looks again under
 * the lock, and either half is non-zero only once the keys are published. */
ALWAYS_INLINE uint64_t rekey_due(const net_state *net) {
    return join_words(load_acquire(&net->rekey_due[0]), load_acquire(&net->rekey_due[1]));
}

/* The slow paths of the next two, in keys.c. */
int quern_net_draw_fixed_keys(net_state *net);
int quern_net_draw_due_keys(net_state *net, uint64_t now_ns);

ALWAYS_INLINE int need_fixed_keys(net_state *net) {
    return LIKELY(load_acquire(&net->has_fixed_keys)) ? 0 : quern_net_draw_fixed_keys(net);
}

ALWAYS_INLINE int need_current_keys(net_state *net, uint64_t now_ns) {
    return LIKELY(now_ns < rekey_due(net)) ? 0 : quern_net_draw_due_keys(net, now_ns);
}

/* Derives the cookie keys from the caller's secret. */
void quern_net_share_cookies(net_state *net, const uint8_t secret[32]);

#endif
