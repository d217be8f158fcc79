/* DCCP's 48-bit initial sequence numbers. */
#include "net/message.h"
#include "net/sequence.h"

#define SEQUENCE_MASK ((UINT64_C(1) << 48) - 1)

ALWAYS_INLINE void dccp_chunk(const net_state *net, uint64_t *out, const uint8_t *tuples, size_t n,
                              uint64_t now_ns, size_t family) {
    size_t len = tuple_len(family);
    mac_message messages[CHUNK];
    for (size_t i = 0; i < n; i++) {
        compose(&messages[i], tuples + i * len, len, NULL, 0);
    }
    mac_chunk(net, net->fixed[USE_DCCP], family, out, messages, len, n);

    bool two_secrets = net->isn_mode == QUERN_ISN_TWO_SECRETS;
    uint64_t g[CHUNK];
    uint64_t base;
    uint32_t version;
    do {
        const key_slot *slot = begin_read(net, &version);
        base = SEQUENCE_BASE(clock_ticks(net, now_ns), slot, DCCP_EPOCH_STEP);
        if (two_secrets) {
            mac_chunk(net, slot->dccp, family, g, messages, len, n);
        }
    } while (read_is_stale(net, version));

    for (size_t i = 0; i < n; i++) {
        out[i] = SEQUENCE(base, out[i], two_secrets ? g[i] : 0, DCCP_EPOCH_STEP) & SEQUENCE_MASK;
    }
}

ALWAYS_INLINE int dccp_seq(size_t n, net_state *net, uint64_t *out, const void *tuples,
                           uint64_t now_ns, size_t family) {
    int error = need_current_keys(net, now_ns);
    for (size_t i = 0; !error && i < n; i += CHUNK) {
        dccp_chunk(net, out + i, (const uint8_t *)tuples + i * tuple_len(family),
                   min_size(n - i, CHUNK), now_ns, family);
    }
    return error;
}

int quern_dccp_seq4(quern_net *net, uint64_t *out, const quern_tuple4 *in, size_t n,
                    uint64_t now_ns) {
    return FOR_ONE_OR_MANY(dccp_seq, n, state_of(net), out, in, now_ns, IPV4);
}

int quern_dccp_seq6(quern_net *net, uint64_t *out, const quern_tuple6 *in, size_t n,
                    uint64_t now_ns) {
    return FOR_ONE_OR_MANY(dccp_seq, n, state_of(net), out, in, now_ns, IPV6);
}
