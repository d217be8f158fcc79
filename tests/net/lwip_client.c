/* Connects from one fixed port through lwIP, as told by a character on standard input:
 *   4, 6   connect over that IP version, and print a line once the connection is gone
 *   k      rekey
 *   b      set the clock back, which is the fault that the test must be able to see */
#include <lwip/priv/tcp_priv.h>
#include <lwip/tcpip.h>
#include <stdio.h>
#include <unistd.h>

#include "example/tun.h"
#include "quern_lwip.h"
#include "support/check.h"

enum { LOCAL_PORT = 40000, SERVER_PORT = 8080 };

static uint64_t clock_offset = UINT64_C(1000000000000);

static uint64_t clock_ns(void) { return tun_clock_ns() + clock_offset; }

static bool has_connection(void) {
    LOCK_TCPIP_CORE();
    bool active = tcp_active_pcbs != NULL;
    UNLOCK_TCPIP_CORE();
    return active;
}

/* With no callback, lwIP answers the server's FIN with its own. */
static void connect_and_wait(const char *server) {
    ip_addr_t address;
    REQUIRE(ipaddr_aton(server, &address));
    LOCK_TCPIP_CORE();
    struct tcp_pcb *pcb = tcp_new_ip_type(IP_GET_TYPE(&address));
    REQUIRE(pcb &&
            tcp_bind(pcb, IP_IS_V6(&address) ? IP6_ADDR_ANY : IP4_ADDR_ANY, LOCAL_PORT) == 0);
    REQUIRE(tcp_connect(pcb, &address, SERVER_PORT, NULL) == ERR_OK);
    UNLOCK_TCPIP_CORE();
    while (has_connection()) {
        usleep(1000);
    }
    puts("closed");
}

int main(int argc, char **argv) {
    static quern_net net;
    REQUIRE(argc == 2 && quern_net_init(&net, NULL) == 0 && quern_lwip_start(&net, clock_ns) == 0);
    tun_start(argv[1]);
    setlinebuf(stdout);
    puts("ready");
    for (int command; (command = getchar()) != EOF;) {
        if (command == 'k') {
            REQUIRE(quern_net_rekey(&net, clock_ns()) == 0);
        } else if (command == 'b') {
            clock_offset -= UINT64_C(100000000000);
        } else {
            connect_and_wait(command == '4' ? "192.0.2.1" : "2001:db8::1");
        }
    }
    return 0;
}
