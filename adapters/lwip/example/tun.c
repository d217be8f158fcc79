#include "tun.h"

#include <err.h>
#include <fcntl.h>
#include <lwip/ip.h>
#include <lwip/tcpip.h>
#include <net/if.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include <linux/if_tun.h>

enum { MTU = 1500 };

static int tun;
static struct netif interface;

uint64_t tun_clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static err_t send_packet(struct pbuf *packet) {
    char bytes[MTU];
    u16_t len = pbuf_copy_partial(packet, bytes, sizeof bytes, 0);
    return write(tun, bytes, len) == len ? ERR_OK : ERR_IF;
}

static err_t send4(struct netif *netif, struct pbuf *packet, const ip4_addr_t *next_hop) {
    (void)netif, (void)next_hop;
    return send_packet(packet);
}

static err_t send6(struct netif *netif, struct pbuf *packet, const ip6_addr_t *next_hop) {
    (void)netif, (void)next_hop;
    return send_packet(packet);
}

static void receive_forever(void *unused) {
    (void)unused;
    char bytes[MTU];
    for (ssize_t len; (len = read(tun, bytes, sizeof bytes)) >= 0;) {
        LOCK_TCPIP_CORE();
        struct pbuf *packet = len > 0 ? pbuf_alloc(PBUF_RAW, (u16_t)len, PBUF_RAM) : NULL;
        if (packet &&
            (pbuf_take(packet, bytes, (u16_t)len) != ERR_OK || ip_input(packet, &interface))) {
            pbuf_free(packet);
        }
        UNLOCK_TCPIP_CORE();
    }
    err(1, "reading the device");
}

static err_t set_up(struct netif *netif) {
    netif->output = send4;
    netif->output_ip6 = send6;
    netif->mtu = MTU;
    return ERR_OK;
}

void tun_start(const char *device) {
    struct ifreq request = {.ifr_flags = IFF_TUN | IFF_NO_PI};
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", device);
    /* The request would otherwise make a new device, with no address to reach it from. */
    if (!if_nametoindex(device)) {
        err(1, "%s", device);
    }
    tun = open("/dev/net/tun", O_RDWR | O_CLOEXEC);
    if (tun < 0 || ioctl(tun, TUNSETIFF, &request) != 0) {
        err(1, "opening %s through /dev/net/tun", device);
    }

    ip4_addr_t address;
    ip4_addr_t mask;
    ip6_addr_t address6;
    ip4addr_aton("192.0.2.2", &address);
    ip4addr_aton("255.255.255.0", &mask);
    ip6addr_aton("2001:db8::2", &address6);

    tcpip_init(NULL, NULL);
    LOCK_TCPIP_CORE();
    netif_add(&interface, &address, &mask, NULL, NULL, set_up, ip_input);
    netif_ip6_addr_set(&interface, 1, &address6);
    netif_ip6_addr_set_state(&interface, 1, IP6_ADDR_PREFERRED);
    netif_set_default(&interface);
    netif_set_link_up(&interface);
    netif_set_up(&interface);
    UNLOCK_TCPIP_CORE();
    sys_thread_new("tun", receive_forever, NULL, 0, 0);
}
