/* For a shared liblwip that was built without the hook, such as Debian's. It calls tcp_next_iss
 * through the dynamic linker, so a definition in the program replaces its own. */
#include <lwip/priv/tcp_priv.h>

#include "quern_lwip.h"

__attribute__((visibility("default"))) u32_t tcp_next_iss(struct tcp_pcb *pcb) {
    return LWIP_HOOK_TCP_ISN(&pcb->local_ip, pcb->local_port, &pcb->remote_ip, pcb->remote_port);
}
