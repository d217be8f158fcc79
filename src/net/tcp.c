/* The way in to the TCP sequence number, which is in kernel_template.h. */
#include "net/state.h"

ALWAYS_INLINE int any_burst(net_state *net, quern_tcp_seq *out, const void *in, size_t n,
                            uint64_t now_ns, size_t family) {
    return kernel_for(net, n)->tcp_burst[net->isn_mode][family](net, out, in, n, now_ns);
}

static NOINLINE int after_drawing_keys(net_state *net, quern_tcp_seq *out, const void *in, size_t n,
                                       uint64_t now_ns, size_t family) {
    int error = quern_net_draw_due_keys(net, now_ns);
    return error ? error : any_burst(net, out, in, n, now_ns, family);
}

/* Only tail calls, so that this adds no stack frame. */
ALWAYS_INLINE int tcp_seq(net_state *net, quern_tcp_seq *out, const void *in, size_t n,
                          uint64_t now_ns, size_t family) {
    if (UNLIKELY(now_ns >= rekey_due(net))) {
        return after_drawing_keys(net, out, in, n, now_ns, family);
    }
    if (LIKELY(n == 1)) {
        return net->tcp_one[family](net, out, in, n, now_ns);
    }
    return any_burst(net, out, in, n, now_ns, family);
}

int quern_tcp_seq4(quern_net *net, quern_tcp_seq *out, const quern_tuple4 *in, size_t n,
                   uint64_t now_ns) {
    return tcp_seq(state_of(net), out, in, n, now_ns, IPV4);
}

int quern_tcp_seq6(quern_net *net, quern_tcp_seq *out, const quern_tuple6 *in, size_t n,
                   uint64_t now_ns) {
    return tcp_seq(state_of(net), out, in, n, now_ns, IPV6);
}
