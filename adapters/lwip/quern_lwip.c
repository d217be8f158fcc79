#include "quern_lwip.h"

#include <lwip/sys.h>
#include <string.h>

/* lwIP calls the hook under its core lock, which protects these too. */
static quern_net *context;
static uint64_t (*now_ns)(void);

/* sys_now() counts milliseconds in 32 bits, and so wraps every 49 days. */
static uint64_t widened_sys_now(void) {
    static uint64_t milliseconds;
    milliseconds += (u32_t)(sys_now() - (u32_t)milliseconds);
    return milliseconds * 1000000;
}

int quern_lwip_start(quern_net *net, uint64_t (*clock_ns)(void)) {
    now_ns = clock_ns ? clock_ns : widened_sys_now;
    int error = quern_tcp_seq4(net, NULL, NULL, 0, now_ns());
    context = error ? NULL : net;
    return error;
}

#define FILL_TUPLE(tuple, address_of)                                                              \
    do {                                                                                           \
        const u16_t ports[2] = {lwip_htons(local_port), lwip_htons(remote_port)};                  \
        SMEMCPY((tuple).laddr, &address_of(local_ip)->addr, sizeof(tuple).laddr);                  \
        SMEMCPY((tuple).raddr, &address_of(remote_ip)->addr, sizeof(tuple).raddr);                 \
        SMEMCPY((tuple).lport, &ports[0], sizeof ports[0]);                                        \
        SMEMCPY((tuple).rport, &ports[1], sizeof ports[1]);                                        \
    } while (0)

u32_t quern_lwip_tcp_isn(const ip_addr_t *local_ip, u16_t local_port, const ip_addr_t *remote_ip,
                         u16_t remote_port) {
    quern_tcp_seq seq;
    int error = QUERN_ERR_KEY;
#if LWIP_IPV4
    if (context && !IP_IS_V6(remote_ip)) {
        quern_tuple4 tuple;
        FILL_TUPLE(tuple, ip_2_ip4);
        error = quern_tcp_seq4(context, &seq, &tuple, 1, now_ns());
    }
#endif
#if LWIP_IPV6
    if (context && IP_IS_V6(remote_ip)) {
        quern_tuple6 tuple;
        FILL_TUPLE(tuple, ip_2_ip6);
        error = quern_tcp_seq6(context, &seq, &tuple, 1, now_ns());
    }
#endif
    if (error) {
        LWIP_PLATFORM_ASSERT("no key for the ISN: call quern_lwip_start first");
        /* A port's assertion may return, and any number from here could be guessed. */
        __builtin_trap();
    }
    return seq.isn;
}
