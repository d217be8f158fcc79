/* Quern's initial sequence numbers for lwIP. Compile quern_lwip.c with the stack, and put this in
 * lwipopts.h:
 *
 *     #define LWIP_HOOK_FILENAME "quern_lwip.h"
 */
#ifndef QUERN_LWIP_H
#define QUERN_LWIP_H

#include <lwip/ip_addr.h>
#include <quern/net.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Call it before the stack opens a connection, and do not start the stack if it fails. It draws
 * the keys now, because the hook has no way to report an error. `net` is kept. `clock_ns` gives
 * monotonic nanoseconds; NULL means lwIP's sys_now(). */
int quern_lwip_start(quern_net *net, uint64_t (*clock_ns)(void));

/* Ports are in host order. Halts if quern_lwip_start has not succeeded. */
u32_t quern_lwip_tcp_isn(const ip_addr_t *local_ip, u16_t local_port, const ip_addr_t *remote_ip,
                         u16_t remote_port);

#define LWIP_HOOK_TCP_ISN quern_lwip_tcp_isn

#ifdef __cplusplus
}
#endif

#endif
