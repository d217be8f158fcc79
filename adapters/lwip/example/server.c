/* A web server on lwIP whose one page shows the connection's initial sequence number.
 * docs/network-lwip.md shows how to run it. */
#include <err.h>
#include <lwip/tcp.h>
#include <lwip/tcpip.h>
#include <stdio.h>
#include <unistd.h>

#include "quern_lwip.h"
#include "tun.h"

/* Answers once, whatever was asked, and lets the client close first: lwIP cannot reopen a
 * connection from TIME-WAIT. */
static err_t on_data(void *unanswered, struct tcp_pcb *pcb, struct pbuf *data, err_t error) {
    (void)error;
    if (!data) {
        return tcp_close(pcb);
    }
    tcp_recved(pcb, data->tot_len);
    pbuf_free(data);
    if (unanswered) {
        char body[16];
        char reply[128];
        int body_len = snprintf(body, sizeof body, "ISN %" U32_F "\n", pcb->snd_nxt - 1);
        int len = snprintf(reply, sizeof reply,
                           "HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n"
                           "Content-Length: %d\r\n\r\n%s",
                           body_len, body);
        tcp_arg(pcb, NULL);
        if (tcp_write(pcb, reply, (u16_t)len, TCP_WRITE_FLAG_COPY) != ERR_OK) {
            tcp_abort(pcb);
            return ERR_ABRT;
        }
    }
    return ERR_OK;
}

static err_t on_accept(void *unused, struct tcp_pcb *pcb, err_t error) {
    (void)unused;
    if (error == ERR_OK) {
        tcp_arg(pcb, pcb);
        tcp_recv(pcb, on_data);
    }
    return error;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        errx(2, "usage: lwip-server TUN-DEVICE");
    }
    static quern_net net;
    int error = quern_net_init(&net, NULL);
    error = error ? error : quern_lwip_start(&net, tun_clock_ns);
    if (error) {
        errx(1, "%s", quern_strerror(error));
    }
    tun_start(argv[1]);

    LOCK_TCPIP_CORE();
    struct tcp_pcb *pcb = tcp_new_ip_type(IPADDR_TYPE_ANY);
    pcb = pcb && tcp_bind(pcb, IP_ANY_TYPE, 80) == ERR_OK ? tcp_listen(pcb) : NULL;
    if (!pcb) {
        errx(1, "cannot listen");
    }
    tcp_accept(pcb, on_accept);
    UNLOCK_TCPIP_CORE();

    puts("Serving http://192.0.2.2/ and http://[2001:db8::2]/");
    fflush(stdout);
    for (;;) {
        pause();
    }
}
