/* The way in to the TCP sequence number, which is in kernel_template.h. */
#include "net/sequence.h"

static NOINLINE int any_call(net_state *net, quern_tcp_seq *out, const void *in, size_t n,
                             uint64_t now_ns, size_t family) {
    int error = need_current_keys(net, now_ns);
    return error ? error
                 : kernel_for(net, n)->tcp_burst[net->isn_mode][family](
                       net, out, in, n, (uint32_t)clock_ticks(net, now_ns));
}

/* Only tail calls, so that this adds no stack frame. */
ALWAYS_INLINE int tcp_seq(net_state *net, quern_tcp_seq *out, const void *in, size_t n,
                          uint64_t now_ns, size_t family) {
#ifndef __OPTIMIZE_SIZE__
    if (LIKELY(now_ns < rekey_due(net))) {
        uint32_t clock = (uint32_t)clock_ticks(net, now_ns);
        if (LIKELY(n - 1 < net->few)) {
            return net->tcp_few[family][n - 1](net, out, in, clock);
        }
        return kernel_for(net, n)->tcp_burst[net->isn_mode][family](net, out, in, n, clock);
    }
#endif
    return any_call(net, out, in, n, now_ns, family);
}

int quern_tcp_seq4(quern_net *net, quern_tcp_seq *out, const quern_tuple4 *in, size_t n,
                   uint64_t now_ns) {
    return tcp_seq(state_of(net), out, in, n, now_ns, IPV4);
}

int quern_tcp_seq6(quern_net *net, quern_tcp_seq *out, const quern_tuple6 *in, size_t n,
                   uint64_t now_ns) {
    return tcp_seq(state_of(net), out, in, n, now_ns, IPV6);
}
