/* The way in to the TCP sequence number, which is in kernel_template.h. */
#include "net/sequence.h"

ALWAYS_INLINE int with_keys(net_state *net, quern_tcp_seq *out, const void *in, size_t n,
                            uint64_t now_ns, size_t family) {
    uint32_t clock = (uint32_t)clock_ticks(net, now_ns);
    if (n - 1 < net->narrow->few) {
        return net->narrow->tcp_few[net->isn_mode][family][n - 1](net, out, in, clock);
    }
    return kernel_for(net, n)->tcp_burst[net->isn_mode][family](net, out, in, n, clock);
}

static NOINLINE int any_call(net_state *net, quern_tcp_seq *out, const void *in, size_t n,
                             uint64_t now_ns, size_t family) {
    int error = need_current_keys(net, now_ns);
    return error ? error : with_keys(net, out, in, n, now_ns, family);
}

#ifdef __OPTIMIZE_SIZE__
#define tcp_seq any_call
#else

/* These two are shortcuts. They make only tail calls, and so need no stack frame. */
static NOINLINE int several(net_state *net, quern_tcp_seq *out, const void *in, size_t n,
                            uint64_t now_ns, size_t family) {
    return LIKELY(now_ns < rekey_due(net)) ? with_keys(net, out, in, n, now_ns, family)
                                           : any_call(net, out, in, n, now_ns, family);
}

ALWAYS_INLINE int tcp_seq(net_state *net, quern_tcp_seq *out, const void *in, size_t n,
                          uint64_t now_ns, size_t family) {
    if (LIKELY(n == 1 && net->tcp_one[family] && now_ns < rekey_due(net))) {
        return net->tcp_one[family](net, out, in, (uint32_t)clock_ticks(net, now_ns));
    }
    return several(net, out, in, n, now_ns, family);
}

#endif

int quern_tcp_seq4(quern_net *net, quern_tcp_seq *out, const quern_tuple4 *in, size_t n,
                   uint64_t now_ns) {
    return tcp_seq(state_of(net), out, in, n, now_ns, IPV4);
}

int quern_tcp_seq6(quern_net *net, quern_tcp_seq *out, const quern_tuple6 *in, size_t n,
                   uint64_t now_ns) {
    return tcp_seq(state_of(net), out, in, n, now_ns, IPV6);
}
